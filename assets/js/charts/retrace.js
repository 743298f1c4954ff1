// Redraws a plot's traces and little else. Most frames change only points and ranges, yet
// Plotly.react rebuilds every axis, label and drag layer, which is four fifths of its time.
// Plotly has no public call for this, so it uses the inner parts of the version in assets/vendor/.
// tests/browser/test_drawing.py checks that both ways draw the same picture.

const POINTS = ["x", "y", "z", "customdata"];
const pointKeys = (trace) => POINTS.filter((key) => key in trace);
const isSized = (trace) => Array.isArray(trace.marker?.size);

// Plotly drops a trace without points, so one that cannot be seen keeps its place.
export const keepPlace = (trace) => {
  if (trace.y?.length === 0) [trace.x, trace.y] = [[null], [null]];
};

// All of a figure that `retrace` cannot change.
export const outlineOf = ({ data, layout }) => {
  const styles = data.map((trace) => ({
    ...trace,
    ...Object.fromEntries(pointKeys(trace).map((key) => [key, []])),
    ...(isSized(trace) && { marker: { ...trace.marker, size: [] } }),
  }));
  return JSON.stringify([styles, layout], (key, value) => (key === "range" ? [] : value));
};

// Heat maps come as bytes (components/charts/maps.py).
const unpacked = (points) => {
  if (Array.isArray(points)) return points;
  const [rows, columns] = points.shape.split(",").map(Number);
  const text = atob(points.bdata);
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  const row = (_, place) => bytes.subarray(place * columns, (place + 1) * columns);
  return Array.from({ length: rows }, row);
};

// These need nothing from Plotly but their own type's `calc`.
const isPlain = (full) =>
  ["scatter", "heatmap"].includes(full.type) && !(full.error_x?.visible || full.error_y?.visible || full.stackgroup);

const replace = (plot, trace, place) => {
  const full = plot._fullData[place];
  plot.data[place] = trace;
  if (full.visible !== true) return;
  for (const key of pointKeys(trace)) full[key] = unpacked(trace[key]);
  if (isSized(trace)) full.marker.size = trace.marker.size;
  const lengths = [full.x, full.y].filter(Boolean).map(({ length }) => length);
  if (full.type === "scatter") full._length = Math.min(...lengths);
  const cells = full._module.calc(plot, full);
  Object.assign(cells[0], { t: cells[0].t ?? {}, trace: full });
  plot.calcdata[place] = cells;
};

const longestTick = (plot) => Math.max(...[...plot.querySelectorAll(".ytick")].map((tick) => tick.textContent.length));

// The figure must have the outline of what is drawn. Returns false if it needs Plotly.react.
export const retrace = (plot, { data, layout }) => {
  const { _subplots: subplots, _axisConstraintGroups: tied, _basePlotModules } = plot._fullLayout;
  const axes = [...subplots.xaxis, ...subplots.yaxis].map((id) => id.replace(/^./, "$&axis"));
  if (!axes.every((axis) => layout[axis]?.range)) return false;
  const moved = axes.filter((axis) => `${layout[axis].range}` !== `${plot.layout[axis].range}`);
  if ((moved.length && tied.length) || !plot._fullData.every(isPlain)) return false;
  data.forEach((trace, place) => replace(plot, trace, place));
  const ranges = moved.map((axis) => [`${axis}.range`, layout[axis].range]);
  const before = longestTick(plot);
  if (moved.length) Plotly.relayout(plot, Object.fromEntries(ranges));
  else for (const module of _basePlotModules) module.plot(plot);
  // A new range leaves the axis title where it was, and longer labels would run into it.
  const title = layout.yaxis.title?.text;
  if (title && longestTick(plot) !== before) Plotly.relayout(plot, "yaxis.title.text", title);
  return true;
};

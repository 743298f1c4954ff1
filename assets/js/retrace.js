// Redraws a plot's traces and nothing else. Most frames change only the points, yet Plotly.react
// rebuilds the axes, labels and drag layers too, which is four fifths of its time.
// Plotly has no public call for this, so it uses the inner parts of the version in assets/vendor/.
// tests/browser/test_drawing.py checks that both ways draw the same picture.
{
  const POINTS = ["x", "y", "z", "customdata"];

  // All of a figure but its points. Figures with one outline differ only in what `retrace` draws.
  Lab.outline = ({ data, layout }) => {
    // Plotly hides a trace without points, so having none is part of the outline.
    const bare = (trace) =>
      Object.entries(trace).map(([key, value]) => [
        key,
        POINTS.includes(key) ? value.length === 0 : value,
      ]);
    return JSON.stringify([data.map(bare), layout]);
  };

  // Heat maps come as bytes (components/figures/maps.py).
  const unpacked = (points) => {
    if (Array.isArray(points)) return points;
    const [rows, columns] = points.shape.split(",").map(Number);
    const text = atob(points.bdata);
    const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
    return Array.from({ length: rows }, (_, row) =>
      bytes.subarray(row * columns, (row + 1) * columns),
    );
  };

  const simple = (full, layout) =>
    ["scatter", "heatmap"].includes(full.type) &&
    !(full.error_x?.visible || full.error_y?.visible || full.stackgroup) &&
    [full.xaxis, full.yaxis].every((id) => !layout[id.replace(/^./, "$&axis")].autorange);

  // `data` must have the outline of what is drawn. Returns false if it needs Plotly.react anyway.
  Lab.retrace = (plot, data) => {
    const shown = plot._fullData.filter((full) => full.visible === true);
    if (!shown.every((full) => simple(full, plot._fullLayout))) return false;
    data.forEach((trace, place) => {
      const full = plot._fullData[place];
      for (const key of POINTS.filter((key) => key in trace)) {
        plot.data[place][key] = trace[key];
        full[key] = unpacked(trace[key]);
      }
      if (full.visible !== true) return;
      const lengths = [full.x, full.y].filter(Boolean).map(({ length }) => length);
      if (full.type === "scatter") full._length = Math.min(...lengths);
      const cells = full._module.calc(plot, full);
      Object.assign(cells[0], { t: cells[0].t ?? {}, trace: full });
      plot.calcdata[place] = cells;
    });
    for (const module of plot._fullLayout._basePlotModules) module.plot(plot);
    return true;
  };
}

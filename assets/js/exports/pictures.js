// A chart as a PNG or SVG file that stands alone, with its title, legend and caption.
import { applyZoom, groupOf } from "../charts/card.js";
import { plotlyLoaded } from "../charts/plotly.js";
import { download } from "../shell/files.js";
import { state } from "../shell/state.js";

const [WIDTH, PLOT, LINE, EDGE, LEGEND] = [1000, 420, 19, 28, 34];
// A file cannot load the page's font, and Plotly must measure the one that will be drawn.
const FONT = "Arial, Helvetica, sans-serif";

// Plotly reads tags, and TeX between dollar signs.
const plain = (text) => text.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const wrapped = (text, most) =>
  (text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "gu")) ?? []).map(plain);

// Up to 55 characters of a longer name, which is already in Plotly's markup.
const LETTER = "(?:&#?\\w+;|[^&])";
const LEGEND_LINE = new RegExp(`(?=${LETTER}{56})(?:${LETTER}{1,54} |${LETTER}{55})`, "gu");

const standalone = (chart, { heading, subtitle }, { hidden = new Set(), zoom = {} }) => {
  const { data, layout } = structuredClone(chart.figure);
  const template = structuredClone(state.site.templates[state.look.theme]);
  const shown = data.filter((trace) => !hidden.has(groupOf(trace)));
  for (const trace of shown) trace.showlegend = Boolean(trace.name) && trace.showlegend !== false;
  // Plotly would cut a legend that is taller than the plot, and squeeze the plot beside a wide one.
  const keys = shown.filter((trace) => trace.showlegend);
  for (const key of keys) key.name = key.name.replace(LEGEND_LINE, "$&<br>");
  const legendHeight = keys.reduce((sum, key) => sum + 6 + 17 * key.name.split("<br>").length, LEGEND);
  applyZoom(layout, zoom);

  const title = wrapped(heading, 72);
  const under = wrapped(subtitle, 125);
  const caption = [chart.reading, ...chart.notes].flatMap((line) => wrapped(line, 135));
  const inner = { ...template.layout.margin, ...layout.margin };
  const [above, below] = [EDGE + 26 * title.length + LINE * under.length, LINE * caption.length];
  const margin = { l: inner.l + EDGE, r: inner.r + EDGE, t: inner.t + above, b: inner.b + below + LEGEND };
  const ink = getComputedStyle(document.documentElement).getPropertyValue("--ink");
  const text = (lines, y, yshift, font) => ({
    ...{ text: lines.join("<br>"), align: "left", font, y, yshift, yanchor: "top" },
    ...{ xref: "paper", yref: "paper", x: 0, xanchor: "left", xshift: -inner.l },
  });
  Object.assign(layout, {
    template,
    margin,
    font: { family: FONT, size: 13 },
    width: WIDTH,
    height: Math.round(Math.max(PLOT * Math.max(chart.height, 1), legendHeight)) + margin.t + margin.b,
    showlegend: layout.showlegend ?? true,
    // Beyond the margin, where a second upright axis has its labels.
    legend: { orientation: "v", xref: "container", x: 0.99, xanchor: "right", y: 1, yanchor: "top", tracegroupgap: 0 },
    annotations: [
      ...(layout.annotations ?? []),
      text(title, 1, margin.t - 16, { size: 20, weight: 700, color: ink }),
      text(under, 1, margin.t - 18 - 26 * title.length, {}),
      text(caption, 0, -inner.b - 14, {}),
    ],
  });
  return { data: shown, layout, config: state.site.config };
};

// `card` is the chart's place on the page, if it has one, whose zoom and hidden curves are kept.
export const savePicture = async (chart, format, words, card = {}) => {
  const figure = standalone(chart, words, card);
  const { width, height } = figure.layout;
  const scale = format === "png" ? 2 : 1;
  await plotlyLoaded;
  const image = await Plotly.toImage(figure, { format, width, height, scale });
  download(`${words.stem}.${format}`, image);
};

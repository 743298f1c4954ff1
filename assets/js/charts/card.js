// One chart (components/charts/theme.py) as a card: its title, legend, plot and caption.
import { button, el, write } from "../shell/dom.js";
import { state } from "../shell/state.js";
import { keepPlace, outlineOf, retrace } from "./retrace.js";

/** The name under which a trace is hidden from the legend. */
export const groupOf = (trace) => trace.legendgroup ?? trace.name;

/**
 * Gives a layout the ranges that a person has zoomed to.
 * @param {Record<string, number[]>} zoom
 */
export function applyZoom(layout, zoom) {
  for (const [axis, range] of Object.entries(zoom)) {
    // Ticks at fixed steps or places may all fall outside a zoomed range.
    const ticks = { tickmode: "auto", dtick: undefined, tickvals: undefined, ticktext: undefined };
    layout[axis] = { ...layout[axis], range: [...range], autorange: false, ...ticks };
  }
}

function enlarge(layout, factor) {
  const { font, margin, xaxis, yaxis } = layout.template.layout;
  for (const each of [font, xaxis.title.font, yaxis.title.font]) each.size *= factor;
  const sides = Object.entries({ ...margin, ...layout.margin });
  layout.margin = Object.fromEntries(sides.map(([side, size]) => [side, size * factor]));
}

export class Card {
  title = el("h2");
  reset = button("Reset zoom", () => this.unzoom(), { class: "small", hidden: "" });
  legend = el("ul", { class: "legend" });
  plot = el("div", { class: "plot", role: "img" });
  reading = el("p", { class: "reading" });
  notes = el("p", { class: "notes" });
  /** @type {Set<string>} the groups of traces that the person has hidden */
  hidden = new Set();
  /** @type {Record<string, number[]>} */
  zoom = {};
  /** @type {{ width: number, height: number } | null} */
  size = null;
  /** @type {boolean | undefined} */
  visible;
  stale = true;
  names = "";
  outline = "";

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    const head = el("div", { class: "chart-head" }, this.title, this.legend, this.reset);
    const caption = el("figcaption", {}, this.reading, this.notes);
    this.element = el("figure", { class: "card chart", "data-chart": chart.name }, head, this.plot, caption);
  }

  /** @param {Chart} chart */
  show(chart) {
    this.chart = chart;
    this.stale = true;
    write(this.title, chart.title);
    write(this.reading, chart.reading);
    write(this.notes, chart.notes.join("\n"));
    this.plot.ariaLabel = `${chart.title}. ${chart.reading}`;
    this.element.style.setProperty("--height", chart.height);
    this.element.classList.toggle("wide", chart.wide);
    this.list(chart.figure.data.filter((trace) => trace.name && trace.showlegend !== false));
  }

  /** @param {DOMRectReadOnly} box */
  resize({ width, height }) {
    const near = (one, other = -1) => Math.abs(one - other) < 0.1;
    if (near(width, this.size?.width) && near(height, this.size?.height)) return;
    this.size = { width, height };
    this.stale = true;
  }

  // The legend is HTML: it wraps on a phone, takes the keyboard, and costs nothing to keep.
  list(traces) {
    const names = JSON.stringify(traces.map((trace) => trace.name));
    if (names === this.names) return;
    this.names = names;
    this.legend.replaceChildren(...traces.map((trace) => this.entry(trace)));
  }

  entry(trace) {
    const group = groupOf(trace);
    const marker = trace.mode === "markers" && (trace.marker.symbol ?? "circle");
    const area = trace.fill && trace.line?.width === 0;
    const shape = trace.coloraxis ?? (marker || (area ? "area" : (trace.line?.dash ?? "")));
    const swatch = el("span", { class: "swatch", "data-shape": shape });
    swatch.style.color = (marker ? trace.marker.color : area ? trace.fillcolor : trace.line?.color) ?? "";
    // Names are written in Plotly's markup; a parsed document runs nothing and loads nothing.
    const name = new DOMParser().parseFromString(trace.name, "text/html").body.textContent;
    const toggle = el("button", { "aria-pressed": !this.hidden.has(group) }, swatch, name);
    toggle.onclick = () => {
      if (!this.hidden.delete(group)) this.hidden.add(group);
      toggle.ariaPressed = !this.hidden.has(group);
      this.redraw();
    };
    return el("li", {}, toggle);
  }

  // Plotly's uirevision gives a zoom up whenever a frame brings a new range, so it is kept here.
  keepZoom(change) {
    const ends = Object.entries(change).filter(([path]) => /^[xy]axis\d*\.range\[\d\]$/.test(path));
    for (const [path, value] of ends) {
      const [axis] = path.split(".");
      (this.zoom[axis] ??= [...this.plot.layout[axis].range])[path.at(-2) ?? 0] = value;
    }
    if (!ends.length) return;
    this.reset.hidden = false;
    // Plotly has drawn the new range with the old ticks, and no other frame may come.
    setTimeout(() => this.element.isConnected && this.redraw());
  }

  unzoom() {
    this.zoom = {};
    this.reset.hidden = true;
    this.redraw();
  }

  redraw() {
    this.stale = true;
    this.draw();
  }

  draw() {
    // Replacing the plot in the middle of a drag would lose the drag.
    if (!this.stale || !this.size?.width || !window.Plotly || this.plot._dragging) return;
    this.stale = false;
    const { data, layout } = structuredClone(this.chart.figure);
    const template = structuredClone(state.site.templates[state.look.theme]);
    Object.assign(layout, this.size, { template, showlegend: false });
    if (state.look.mode === "present") enlarge(layout, Math.max(1, Math.min(innerWidth / 1120, innerHeight / 720)));
    // On a touch screen, a drag scrolls the page.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    applyZoom(layout, this.zoom);
    for (const trace of data) {
      if (this.hidden.has(groupOf(trace))) trace.visible = false;
      keepPlace(trace);
    }
    const drawn = this.outline;
    this.outline = outlineOf({ data, layout });
    if (this.outline === drawn && retrace(this.plot, { data, layout })) return;
    // Passing the configuration again would cost a tenth of the whole redraw.
    if (this.plot.data) return void Plotly.react(this.plot, data, layout);
    Plotly.newPlot(this.plot, data, layout, { ...state.site.config, doubleClick: false });
    this.plot.on("plotly_relayout", (change) => this.keepZoom(change));
    this.plot.on("plotly_doubleclick", () => this.unzoom());
  }
}

// A grid of charts. Only those that can be seen are drawn at once.
import { byId } from "../shell/dom.js";
import { receive } from "../shell/server.js";
import { state, watch } from "../shell/state.js";
import { Card } from "./card.js";
import { plotlyLoaded } from "./plotly.js";

/** @type {Map<Element, ChartGrid>} */
const grids = new Map();

export class ChartGrid {
  /** @type {Map<string, Card>} */
  cards = new Map();
  /** @type {Chart[]} */
  charts = [];
  /** @type {Map<string, Overlays | undefined>} by their owners */
  overlays = new Map();
  resting = 0;

  /**
   * The grid that draws into an element. Grids whose element has left the page are let go.
   * @param {string} id
   */
  static in(id) {
    for (const [old, grid] of grids) {
      if (old.isConnected) continue;
      grid.show([]);
      grids.delete(old);
    }
    const grid = grids.get(byId(id)) ?? new ChartGrid(byId(id));
    grids.set(grid.element, grid);
    return grid;
  }

  /** @param {Element} element */
  constructor(element) {
    this.element = element;
    const noting = (note) => (entries) => {
      for (const entry of entries) {
        const card = [...this.cards.values()].find(({ plot }) => plot === entry.target);
        if (card) note(card, entry);
      }
      this.draw();
    };
    this.observers = [
      new IntersectionObserver(noting((card, entry) => (card.visible = entry.isIntersecting))),
      new ResizeObserver(noting((card, entry) => card.resize(entry.contentRect))),
    ];
  }

  /**
   * Lays more traces and notes over the charts, for as long as frames come.
   * @param {string} owner
   * @param {Overlays} [overlays]
   */
  cover(owner, overlays) {
    if (overlays === this.overlays.get(owner)) return;
    this.overlays.set(owner, overlays);
    this.show(this.charts);
  }

  /** @param {Chart} chart */
  covered(chart) {
    return [...this.overlays.values()].reduce((below, overlays) => {
      const { data = [], layout, notes = [] } = overlays?.[chart.name] ?? {};
      const figure = { data: [...below.figure.data, ...data], layout: { ...below.figure.layout, ...layout } };
      return { ...below, figure, notes: [...below.notes, ...notes] };
    }, chart);
  }

  /** @param {Chart[]} charts */
  show(charts) {
    const reshaped = charts.some(({ name, height }) => height !== this.cards.get(name)?.chart.height);
    this.charts = charts;
    for (const [name, card] of this.cards) {
      if (charts.some((chart) => chart.name === name)) continue;
      for (const observer of this.observers) observer.unobserve(card.plot);
      window.Plotly?.purge(card.plot);
      card.element.remove();
      this.cards.delete(name);
    }
    charts.forEach((chart, place) => (this.cards.get(chart.name) ?? this.add(chart, place)).show(this.covered(chart)));
    // Its observer would report a new size only after the plot had been drawn at the old one.
    if (reshaped) for (const card of this.cards.values()) card.resize(card.plot.getBoundingClientRect());
    this.draw();
  }

  add(chart, place) {
    const card = new Card(chart);
    this.cards.set(chart.name, card);
    this.element.insertBefore(card.element, this.element.children[place] ?? null);
    for (const observer of this.observers) observer.observe(card.plot);
    return card;
  }

  unzoom() {
    for (const card of this.cards.values()) if (!card.reset.hidden) card.unzoom();
  }

  // Cards out of sight catch up once frames stop coming, ready for printing and for exports.
  draw() {
    for (const card of this.cards.values()) if (card.visible) card.draw();
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.cards.forEach((card) => card.draw()), 700);
  }
}

function redrawAll() {
  for (const grid of grids.values()) {
    for (const card of grid.cards.values()) card.stale = true;
    grid.draw();
  }
}

plotlyLoaded.then(redrawAll);
watch(() => `${state.look.theme} ${state.look.mode}`, redrawAll);
receive("board", (charts, name) => ChartGrid.in(`${name}-board`).show(charts));

// Draws charts (components/charts/theme.py) as cards, and only those that can be seen.

// Plotly is a deferred script, so it is there once the document has loaded.
Lab.plotly = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

Lab.Card = class {
  constructor(name) {
    this.element = Lab.element("figure", "card chart");
    this.element.dataset.chart = name;
    this.title = Lab.element("h2");
    this.reset = Lab.element("button", "small", "Reset zoom");
    this.legend = Lab.element("ul", "legend");
    this.plot = Lab.element("div", "plot");
    this.reading = Lab.element("p", "reading");
    this.notes = Lab.element("p", "notes");
    const [head, caption] = [Lab.element("div", "chart-head"), Lab.element("figcaption")];
    head.append(this.title, this.legend, this.reset);
    caption.append(this.reading, this.notes);
    this.element.append(head, this.plot, caption);
    this.plot.role = "img";
    this.hidden = new Set();
    this.reset.onclick = () => this.unzoom();
    this.unzoom();
  }

  show(chart) {
    this.chart = chart;
    this.stale = true;
    Lab.write(this.title, chart.title);
    Lab.write(this.reading, chart.reading);
    Lab.write(this.notes, chart.notes.join("\n"));
    this.plot.ariaLabel = `${chart.title}. ${chart.reading}`;
    this.element.style.setProperty("--height", chart.height);
    this.element.classList.toggle("wide", chart.wide);
    this.list(chart.figure.data.filter((trace) => trace.name && trace.showlegend !== false));
  }

  // The legend is HTML: it wraps on a phone, takes the keyboard, and costs nothing to keep.
  list(traces) {
    const names = JSON.stringify(traces.map((trace) => trace.name));
    if (names === this.names) return;
    this.names = names;
    this.legend.replaceChildren(...traces.map((trace) => this.entry(trace)));
  }

  entry(trace) {
    const [item, button, swatch] = ["li", "button", "span"].map((tag) => Lab.element(tag));
    const group = trace.legendgroup ?? trace.name;
    const marker = trace.mode === "markers" && (trace.marker.symbol ?? "circle");
    const area = trace.fill && trace.line?.width === 0;
    const colour = marker ? trace.marker.color : area ? trace.fillcolor : trace.line?.color;
    swatch.className = "swatch";
    swatch.dataset.shape = trace.coloraxis ?? (marker || (area ? "area" : trace.line?.dash ?? ""));
    if (colour) swatch.style.color = colour;
    // Names are written in Plotly's markup; a parsed document runs nothing and loads nothing.
    button.append(swatch, new DOMParser().parseFromString(trace.name, "text/html").body.textContent);
    button.ariaPressed = !this.hidden.has(group);
    button.onclick = () => {
      if (!this.hidden.delete(group)) this.hidden.add(group);
      button.ariaPressed = !this.hidden.has(group);
      this.redraw();
    };
    item.append(button);
    return item;
  }

  // Plotly's uirevision gives a zoom up whenever a frame brings a new range, so it is kept here.
  keepZoom(change) {
    for (const [path, value] of Object.entries(change)) {
      const [, axis, end] = path.match(/^([xy]axis\d*)\.range\[(\d)\]$/) ?? [];
      if (axis) (this.zoom[axis] ??= [...this.plot.layout[axis].range])[end] = value;
    }
    this.reset.hidden = !Object.keys(this.zoom).length;
  }

  unzoom() {
    this.zoom = {};
    this.reset.hidden = true;
    if (this.chart) this.redraw();
  }

  redraw() {
    this.stale = true;
    this.draw();
  }

  draw() {
    // Replacing the plot in the middle of a drag would lose the drag.
    if (!this.stale || !this.size?.width || !window.Plotly || this.plot._dragging) return;
    this.stale = false;
    const { theme, mode } = document.documentElement.dataset;
    const { data, layout } = structuredClone(this.chart.figure);
    const template = structuredClone(Lab.site.templates[theme]);
    Object.assign(layout, this.size, { template, showlegend: false });
    if (mode === "present") this.enlarge(layout, Math.max(1, innerWidth / 1120));
    // On a touch screen, a drag scrolls the page.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    for (const [axis, range] of Object.entries(this.zoom)) {
      // Ticks at fixed steps may all fall outside a zoomed range.
      layout[axis] = { ...layout[axis], range: [...range], autorange: false, dtick: undefined };
    }
    for (const trace of data) {
      if (this.hidden.has(trace.legendgroup ?? trace.name)) trace.visible = false;
      Lab.keepPlace(trace);
    }
    const [drawn, outline] = [this.outline, Lab.outline({ data, layout })];
    this.outline = outline;
    if (outline === drawn && Lab.retrace(this.plot, { data, layout })) return;
    // Passing the configuration again would cost a tenth of the whole redraw.
    if (this.plot.data) return void Plotly.react(this.plot, data, layout);
    Plotly.newPlot(this.plot, data, layout, { ...Lab.site.config, doubleClick: false });
    this.plot.on("plotly_relayout", (change) => this.keepZoom(change));
    this.plot.on("plotly_doubleclick", () => this.unzoom());
  }

  enlarge(layout, factor) {
    const { font, margin, xaxis, yaxis } = layout.template.layout;
    for (const each of [font, xaxis.title.font, yaxis.title.font]) each.size *= factor;
    const sides = Object.entries({ ...margin, ...layout.margin });
    layout.margin = Object.fromEntries(sides.map(([side, size]) => [side, size * factor]));
  }
};

Lab.Board = class {
  static all = new Map();

  // The board that draws into an element. Boards whose element has left the page are let go.
  static in(element) {
    for (const [old, board] of this.all) {
      if (old.isConnected) continue;
      board.show([]);
      this.all.delete(old);
    }
    if (!this.all.has(element)) this.all.set(element, new this(element));
    return this.all.get(element);
  }

  constructor(element) {
    this.element = element;
    this.cards = new Map();
    const watch = (note) => (entries) => {
      for (const entry of entries) {
        const card = [...this.cards.values()].find(({ plot }) => plot === entry.target);
        if (card) note(card, entry);
      }
      this.draw();
    };
    this.observers = [
      new IntersectionObserver(watch((card, entry) => (card.visible = entry.isIntersecting))),
      new ResizeObserver(
        watch((card, { contentRect: { width, height } }) => {
          Object.assign(card, { size: { width, height }, stale: true });
        }),
      ),
    ];
    Lab.plotly.then(() => this.draw());
  }

  // Lay more traces and notes over the charts, by their names, for as long as frames come.
  cover(overlays) {
    if (overlays === this.overlays) return;
    this.overlays = overlays;
    this.show(this.charts ?? []);
  }

  covered(chart) {
    const { data = [], layout, notes = [] } = this.overlays?.[chart.name] ?? {};
    const { figure } = chart;
    return {
      ...chart,
      figure: { data: [...figure.data, ...data], layout: { ...figure.layout, ...layout } },
      notes: [...chart.notes, ...notes],
    };
  }

  show(charts) {
    this.charts = charts;
    for (const [name, card] of this.cards) {
      if (charts.some((chart) => chart.name === name)) continue;
      for (const observer of this.observers) observer.unobserve(card.plot);
      window.Plotly?.purge(card.plot);
      card.element.remove();
      this.cards.delete(name);
    }
    charts.forEach((chart, place) => {
      if (!this.cards.has(chart.name)) {
        const card = new Lab.Card(chart.name);
        this.cards.set(chart.name, card);
        this.element.insertBefore(card.element, this.element.children[place] ?? null);
        for (const observer of this.observers) observer.observe(card.plot);
      }
      this.cards.get(chart.name).show(this.covered(chart));
    });
    this.draw();
  }

  unzoom() {
    for (const card of this.cards.values()) if (!card.reset.hidden) card.unzoom();
  }

  // Cards out of sight catch up once frames stop coming, ready for printing and for exports.
  draw() {
    for (const card of this.cards.values()) if (card.visible) card.draw();
    clearTimeout(this.rest);
    this.rest = setTimeout(() => this.cards.forEach((card) => card.draw()), 700);
  }
};

Lab.on("look", () => {
  for (const board of Lab.Board.all.values()) {
    for (const card of board.cards.values()) card.stale = true;
    board.draw();
  }
});

dash_clientside.board = {
  show(charts, { board }) {
    if (Lab.address.left()) return;
    Lab.whenShown(`${board}-board`, (element) => Lab.Board.in(element).show(charts ?? []));
  },
};

// A press on an orbit starts play there (components/charts/orbit_planes.py).
import { runDraft } from "../playback/launch.js";
import { listen } from "../shell/dom.js";
import { edit } from "../shell/form.js";
import { startAt } from "./starts.js";

listen("click", '#run-board [data-chart^="orbit"] .js-plotly-plot', (plot, event) => {
  const { left, top } = plot.getBoundingClientRect();
  const { xaxis, yaxis } = plot._fullLayout;
  const across = xaxis.p2d(event.clientX - left - xaxis._offset);
  const up = yaxis.p2d(event.clientY - top - yaxis._offset);
  const rules = Object.entries(plot.layout.meta.starts);
  edit(Object.fromEntries(rules.map(([field, rule]) => [field, startAt(rule, across, up)])));
  runDraft();
});

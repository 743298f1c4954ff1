// "Check my answer" (components/play/check.py).
import { ChartGrid } from "../charts/chart_grid.js";
import { actions, byId, el, listen, write } from "../shell/dom.js";
import { chooseFile } from "../shell/files.js";
import { report } from "../shell/problems.js";
import { render, state, update, watch } from "../shell/state.js";
import { recall, remember } from "../shell/storage.js";
import { sideJob } from "./side_job.js";

const PLAYERS = ["x", "y"];
const answerBox = (player) => byId(`answer-${player}`);
const typed = () => Object.fromEntries(PLAYERS.map((player) => [player, answerBox(player).value]));
const follow = sideJob("check", ({ problem }) => (report(problem), {}));
let [job, drawn] = /** @type {any[]} */ ([]);

function check() {
  job = follow({ question: { run: state.run?.key ?? "", ...typed() } });
  update({ problem: null });
}

// A verdict never stays beside other text, or another game, than it was given for.
function changed() {
  remember("sessionStorage", "answers", typed());
  job = follow(null);
  update({ problem: null });
}

watch(
  () => state.page,
  ({ kind }) => {
    job = null;
    const kept = recall("sessionStorage", "answers");
    if (kind === "play") for (const player of PLAYERS) answerBox(player).value = kept?.[player] ?? "";
  },
);

render(() => {
  if (state.page?.kind !== "play") return;
  if (job && job.question.run !== (state.run?.key ?? "")) job = follow(null);
  const waiting = state.offline ? "Waiting for the server…" : "Checking…";
  write(byId("check-summary"), job?.summary ?? (job && !job.done ? waiting : ""));
  if (job?.players === drawn) return;
  drawn = job?.players;
  for (const player of PLAYERS) {
    const { rows = [], charts = [], grade = "" } = drawn?.[player] ?? {};
    byId(`verdict-${player}`).replaceChildren(
      ...rows.flatMap(([name, text]) => [el("dt", {}, name), el("dd", {}, text)]),
    );
    byId(`verdict-${player}`).dataset.grade = grade;
    ChartGrid.in(`replies-${player}`).show(charts);
  }
});

listen("click", "[data-dialog=check]", () => answerBox("x").focus());
listen("input", "#check textarea", changed);
listen("keydown", "#check textarea", (_, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  check();
});

actions({
  check,
  openAnswer: ({ dataset: { player, limit } }) =>
    chooseFile(async (file) => {
      const text = file.size > limit ? "" : await file.text();
      if (!text || /[\0\ufffd]/.test(text)) {
        const message = `Open a CSV or JSON file in UTF-8, of at most ${Math.floor(limit / 1000)} kB.`;
        return report({ field: player, message });
      }
      answerBox(player).value = text;
      changed();
      check();
    }, ".csv,.tsv,.txt,.json"),
});

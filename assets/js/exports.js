// The Export dialog (components/exports/routes.py).
{
  const make = (...parts) => Lab.make(...parts);
  const line = (...parts) => make("li", {}, ...parts);
  const problemLine = () => make("p", { className: "message", role: "alert" });
  const reporting = (problem, work) => () => {
    problem.textContent = "";
    work().catch((error) => (problem.textContent = error.message));
  };

  const pictureLine = (chart, words, card, problem) => {
    const buttons = ["PNG", "SVG"].map((format) =>
      Lab.button(
        format,
        reporting(problem, () => Lab.savePicture(chart, format.toLowerCase(), words, card)),
        { className: "small", ariaLabel: `${chart.title} as ${format}` },
      ),
    );
    return line(make("span", {}, chart.title), ...buttons);
  };

  const fileLine = (key, [ending, label, hint]) => {
    const href = `${Lab.site.prefix}api/exports/${key}/${ending}`;
    return line(make("a", { href, download: "" }, label), make("span", { className: "hint" }, hint));
  };

  const commandField = (command) => {
    const box = make("textarea", { id: "sheet-command", readOnly: true, rows: 2, value: command });
    const said = make("p", { className: "hint", ariaLive: "polite" });
    const copy = () => Lab.copy(box, said);
    const button = Lab.button("Copy", copy, { ariaLabel: "Copy the command" });
    button.dataset.icon = "copy";
    const label = make("label", { htmlFor: box.id }, "Command that repeats the whole run");
    const row = make("div", { className: "copy-row" }, box, button);
    return make("div", { className: "field" }, label, row, said);
  };

  // `screen` is {round, charts, cards} on a playback page. Elsewhere the last frame is drawn.
  Lab.exportRun = (key, screen) => {
    const [extent, problem] = [make("p", { className: "aside-note" }, "Loading…"), problemLine()];
    const [plots, data, command] = [1, 2, 3].map(() => make("section", {}));
    const dialog = Lab.sheets.open("Export this run", problem, plots, data, command);
    data.append(make("h3", {}, "Data"), extent);

    const showPlots = ({ round, charts, cards }, about) => {
      const lines = charts.map((chart) => {
        const words = {
          heading: `${about.name} — ${chart.title}`,
          subtitle: `${about.summary} · round ${Lab.count(round)}`,
          stem: `${about.stem}-${chart.name}`,
        };
        return pictureLine(chart, words, cards?.get(chart.name), problem);
      });
      const title = `Plots ${screen ? "as on screen, " : ""}at round ${Lab.count(round)}`;
      plots.replaceChildren(make("h3", {}, title), make("ul", {}, ...lines));
    };

    Lab.api.poll(
      () => dialog.open,
      async () => {
        try {
          const about = await Lab.api.json(`exports/${key}`);
          const more = about.busy ? " The rest is being computed." : "";
          Lab.write(extent, about.extent + more);
          if (!command.firstChild) command.append(commandField(about.command));
          if (about.reached && !data.querySelector("ul")) {
            const files = about.files.map((file) => fileLine(key, file));
            data.append(make("ul", { className: "files" }, ...files));
          }
          // Drawn once at first and once at the end, so that no button is replaced under a finger.
          if (about.reached && (!plots.firstChild || (!screen && !about.busy))) {
            showPlots(screen ?? (await Lab.api.json(`exports/${key}/charts`)), about);
          }
          return about.busy && 700;
        } catch (error) {
          problem.textContent = error.message;
        }
      },
    );
  };

  Lab.exportOverlay = (card, choice) => {
    const problem = problemLine();
    const words = { heading: card.chart.title, subtitle: "", stem: "runs-regret" };
    const picture = pictureLine(card.chart, words, card, problem);
    const table = reporting(problem, async () => {
      const reply = await Lab.api.send("runs/overlay.csv", choice);
      Lab.downloadBlob(`${words.stem}.csv`, await reply.blob());
    });
    const ariaLabel = `${card.chart.title} as CSV`;
    picture.append(Lab.button("CSV", table, { className: "small", ariaLabel }));
    const note = make("p", { className: "hint" }, "It holds the rounds and seeds computed so far.");
    Lab.sheets.open("Export this plot", problem, make("ul", {}, picture), note);
  };

  Lab.actions.exportRun = () => {
    if (!Lab.player) return;
    const { run, index, shown, board } = Lab.player;
    const charts = (board.charts ?? []).map(({ name }) => board.cards.get(name).chart);
    const screen = { round: run.rounds[index], charts, cards: new Map(board.cards) };
    Lab.exportRun(run.key, shown ? screen : null);
  };
}

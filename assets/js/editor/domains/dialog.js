// The dialog in which any domain is chosen. It is built when it opens, and removed when it closes.
import { button, byId, el, message } from "../../shell/dom.js";
import { NumbersPanel } from "./numbers.js";
import { askEngine, tabs } from "./parts.js";
import { PointsPanel } from "./points.js";
import { PolygonPanel } from "./polygon.js";
import { shapes } from "./shapes.js";

const KINDS = {
  interval: "Interval",
  box: "Box",
  ball: "Ball",
  simplex: "Simplex",
  polygon: "Polygon",
  points: "Points",
};
const kindOf = (domain) => (shapes.isInterval(domain) ? "interval" : domain.kind);

// One player's choice. Each kind has its own panel, so trying another kind loses nothing.
// A panel has an `element`, `domain()`, `check()`, and perhaps `finish()` and `beside(domain)`.
class Choice {
  constructor(player, domain) {
    this.player = player;
    this.first = domain;
    this.kind = kindOf(domain);
    this.panels = {};
  }

  get panel() {
    const { kind, first, player } = this;
    const Panel = { polygon: PolygonPanel, points: PointsPanel }[kind] ?? NumbersPanel;
    return (this.panels[kind] ??= new Panel(kind === kindOf(first) ? first : null, player, kind));
  }
}

class Chooser {
  dialog = el("dialog", { id: "domain-dialog", "aria-labelledby": "domain-title" });
  kinds = tabs("Kind of domain", KINDS, (kind) => this.show({ kind }));
  players = tabs("Player", { x: "Player x", y: "Player y" }, (player) => this.show({ player }));
  link = button("Same for both players", () => this.toggleLink(), { role: "switch" });
  body = el("div");
  problem = message("domain-dialog-message");

  constructor({ domains, linked, player, blank }, resolve) {
    this.linked = linked || blank;
    this.player = player;
    this.resolve = resolve;
    this.choices = { x: new Choice("x", domains.x), y: new Choice("y", domains.y) };
    if (blank) {
      this.choices.x.kind = "polygon";
      this.choices.x.panel.startOver();
    }
    this.build();
    this.show();
    this.dialog.showModal();
    this.body.querySelector(".sketch, input, button").focus({ preventScroll: true });
  }

  build() {
    const { dialog } = this;
    const close = { class: "quiet icon", "data-icon": "close", title: "Close" };
    const foot = [
      this.problem,
      button("Cancel", () => dialog.close("cancel"), { class: "quiet" }),
      button("Done", () => this.accept()),
      button("Play hide and seek here", () => this.accept(true), { class: "primary", "data-icon": "run" }),
    ];
    const head = [
      el("h2", { id: "domain-title" }, "Domains"),
      this.link,
      this.players,
      button("Close", () => dialog.close(), close),
    ];
    dialog.append(
      el(
        "div",
        {},
        el("div", { class: "dialog-head" }, head),
        this.kinds,
        this.body,
        el("div", { class: "domain-foot" }, foot),
      ),
    );
    dialog.onclose = () => this.closed();
    dialog.onkeydown = (event) => {
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      event.preventDefault();
      this.accept();
    };
    byId("page").after(dialog);
  }

  show({ player = this.player, kind = "" } = {}) {
    this.player = this.linked ? "x" : player;
    const choice = this.choices[this.player];
    choice.kind = kind || choice.kind;
    this.kinds.show(choice.kind);
    this.players.show(this.player);
    this.players.hidden = this.linked;
    this.link.ariaChecked = this.linked;
    this.problem.textContent = "";
    this.body.dataset.player = this.player;
    this.body.replaceChildren(choice.panel.element);
    choice.panel.beside?.(this.linked ? null : this.domains()[this.player === "x" ? "y" : "x"]);
    choice.panel.check();
  }

  // The domain on view is the one that both players get.
  toggleLink() {
    const { player, choices } = this;
    const other = player === "x" ? "y" : "x";
    const domain = this.domains()[player];
    this.linked = !this.linked;
    if (!this.linked || player === "y") choices[other] = new Choice(other, domain);
    this.show();
  }

  // A polygon that was never drawn leaves the player's domain as it was.
  domains() {
    const [x, y] = Object.values(this.choices).map(({ panel, first }) => panel.domain() ?? first);
    const drawn = this.choices.x.panel.domain();
    return { x, y: this.linked && drawn ? x : y };
  }

  // The dialog stays open on a fault, and turns to the player whose domain has it.
  async accept(hideAndSeek = false) {
    for (const player of this.linked ? ["x"] : ["x", "y"]) {
      const { panel } = this.choices[player];
      await panel.finish?.();
      if (await panel.check(true)) continue;
      if (player !== this.player) {
        this.show({ player });
        await panel.check(true);
      }
      return panel.element.querySelector(".message:not(:empty)")?.scrollIntoView({ block: "nearest" });
    }
    if (hideAndSeek) {
      const { x, y } = this.domains();
      const answer = await askEngine("advice", { payoff: "0", domain_x: x, domain_y: y });
      this.problem.textContent = answer.problem?.message ?? "";
      if (answer.problem) return;
      this.offer = answer.offers[0];
    }
    this.dialog.close();
  }

  // Only Cancel throws work away: Escape and a slip onto the backdrop keep it.
  closed() {
    const domains = this.domains();
    const linked = this.linked && JSON.stringify(domains.x) === JSON.stringify(domains.y);
    this.dialog.remove();
    this.resolve(this.dialog.returnValue !== "cancel" && { domains, linked, offer: this.offer });
  }
}

// Resolves to the domains, whether they are linked and any game to play on them, or to false.
export const chooseDomains = (opening) => new Promise((resolve) => new Chooser(opening, resolve));

// The address bar and the pages. The server lays a page out from its whole address.
import { actions, byId, listen } from "./dom.js";
import { applyLook } from "./look.js";
import { receive, setStore } from "./server.js";
import { state, update } from "./state.js";
import { token } from "./storage.js";

const OPTIONS = ["embed", "present", "follow", "view"];
const current = () => location.pathname + location.search + location.hash;

/** How this tab shows a run. These fields are no part of the run itself. */
export const options = () =>
  Object.fromEntries([...new URLSearchParams(location.search)].filter(([key]) => OPTIONS.includes(key)));

/**
 * This page's address for a run's link, which may end in a fragment.
 * @param {string} link
 * @param {Record<string, any>} shown
 */
export function addressOf(link, shown = options()) {
  const [query, fragment] = link.split("#");
  const extra = new URLSearchParams(Object.entries(shown).filter(([, value]) => value));
  const search = [query, extra.toString()].filter(Boolean).join("&");
  return location.pathname + (search && `?${search}`) + (fragment ? `#${fragment}` : "");
}

/**
 * Puts a link in the address bar, without opening it.
 * @param {string} link
 * @param {{ push: boolean }} how
 */
export function hold(link, { push }) {
  const address = addressOf(link);
  if (address !== current()) history[push ? "pushState" : "replaceState"](null, "", address);
}

/** @param {string} name */
export function setOption(name, value) {
  const link = location.search.slice(1).replace(new RegExp(`(^|&)(${OPTIONS.join("|")})=[^&]*`, "g"), "");
  history.replaceState(null, "", addressOf(link + location.hash, { ...options(), [name]: value }));
  update({ look: applyLook(state.look.theme) });
}

/** @param {boolean} returning */
function beginVisit(returning) {
  const visit = { token: token(), number: state.visit.number + 1, returning };
  const look = applyLook(document.documentElement.dataset.theme);
  update({ visit, look, page: null, draft: {}, run: null, player: null, request: null, problem: null });
  // All who open one link get the same page, which the server then compresses only once.
  return { address: current(), visit: `${visit.number}` };
}

/** @param {boolean} returning */
function open(returning) {
  // Until the next layout comes, the last one is on screen, and nothing in it works.
  byId("page").ariaBusy = true;
  setStore("address", beginVisit(returning));
}

/**
 * Shows another address of this site without loading the scripts again.
 * @param {string} address
 */
export function go(address, { push = true } = {}) {
  history[push ? "pushState" : "replaceState"](null, "", address);
  if (push) scrollTo(0, 0);
  open(false);
}

dash_clientside.lab.begin = (site) => {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  update({ site });
  return beginVisit(["reload", "back_forward"].includes(arrival?.type));
};

receive("arrival", ({ name }) => {
  document.title = `${name} · Regret Lab`;
  byId("page").ariaBusy = false;
  const page = { ...(byId("opening") && dash_component_api.getLayout("opening-data").props.data), name };
  update({ page, draft: page.draft ?? {}, problem: page.problem ?? null });
});

addEventListener("popstate", () => open(true));

listen("click", "a[data-page]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});

// A link to a fragment would overwrite a long game, which lives there.
actions({ skip: () => byId("page").focus() });

// Dash asks for its layout, its callbacks and the page in turn, once its own scripts have run. These
// requests are made while those scripts still arrive, and their replies are handed over when it asks.
import { byId } from "./dom.js";
import { attempt } from "./network.js";

const prefix = JSON.parse(byId("_dash-config").textContent).requests_pathname_prefix;

// `show_page` of components/shell/layout.py, as Dash calls it on a first visit.
const outputs = [
  { id: "page", property: "children" },
  { id: "navigation", property: "children" },
  { id: "arrival", property: "data" },
];
const visit = { address: location.pathname + location.search + location.hash, visit: "1" };
const showPage = {
  output: `..${outputs.map(({ id, property }) => `${id}.${property}`).join("...")}..`,
  outputs,
  inputs: [{ id: "address", property: "data", value: visit }],
  changedPropIds: ["address.data"],
};

const nameOf = (address, { output = "", inputs = [] }) => JSON.stringify([address.split("?")[0], output, inputs]);

/** @returns {[string, Promise<Response | null>]} */
function start(path, call = {}) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(call) };
  return [nameOf(prefix + path, call), attempt(prefix + path, call.output ? post : {})];
}

const started = new Map([
  start("_dash-layout"),
  start("_dash-dependencies"),
  start("_dash-update-component", showPage),
]);

/**
 * Returns the reply to a request that was made ahead, once. It is null if that request failed.
 * @param {string} address
 * @param {any} call the request's body
 */
export function madeAhead(address, call) {
  const name = started.size ? nameOf(address, call) : "";
  const reply = started.get(name);
  started.delete(name);
  return reply;
}

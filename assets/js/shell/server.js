// Talking to the server: questions that Dash callbacks answer, Dash's stores, and plain routes.
import { madeAhead } from "./head_start.js";
import { persist } from "./network.js";
import { onLeave, state, update } from "./state.js";

/** What the server would not do. One that nothing catches is shown to the person (problems.js). */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** @param {Response} reply */
async function problemOf(reply) {
  const explained = reply.headers.get("Content-Type")?.startsWith("text/plain");
  return {
    message: explained ? await reply.text() : `The server failed with error ${reply.status}. Its log says why.`,
  };
}

/**
 * Writes to a dcc.Store, which calls the Dash callbacks that listen to it.
 * @param {string | object} id
 * @param {unknown} data
 */
export const setStore = (id, data) => dash_clientside.set_props(id, { data });

/** @type {Map<string, (data: any, name: string) => unknown>} */
const receivers = new Map();

/**
 * Hears a store that Python passed to `follow_store`, on arrival and after each change.
 * @param {string} store its id, or the key of an id such as {"board": NAME}
 * @param {(data: any, name: string) => unknown} use
 */
export const receive = (store, use) => void receivers.set(store, use);

/**
 * Calls back once this visit's layout is on the page: a store's callback can run before that.
 * @param {() => unknown} use
 */
function whenShown(use, visit = state.visit) {
  if (visit !== state.visit) return;
  if (document.querySelector(`[data-visit="${visit.number}"]`)) use();
  else setTimeout(() => whenShown(use, visit), 4);
}

/** @type {Map<string, { question: unknown, resolve: Function, reject: Function }[]>} */
const queues = new Map();
onLeave(() => queues.clear());

/**
 * Asks the Dash callback that `answer` (components/controls/questions.py) registered under a name.
 * Questions of one name go in turn. The promise never settles if the page is left first.
 * @param {string} name
 * @param {unknown} question
 * @returns {Promise<any>} the answer, or else a `Refusal`
 */
export const ask = (name, question = {}) =>
  new Promise((resolve, reject) => {
    const queue = queues.get(name) ?? [];
    queues.set(name, queue);
    if (queue.push({ question, resolve, reject }) === 1) setStore({ question: name }, question);
  });

function settle({ answer, problem }, name) {
  const queue = queues.get(name) ?? [];
  const asked = queue.shift();
  if (queue.length) setStore({ question: name }, queue[0].question);
  if (problem) asked?.reject(new Refusal(problem));
  else asked?.resolve(answer);
}

/**
 * Asks a plain route under /api/. A body makes it a POST: of form data, or else of JSON.
 * @param {string} path
 * @param {unknown} [body]
 * @param {number} longer milliseconds that a large file may take beyond the usual deadline
 * @returns {Promise<Response>} as `ask` does
 */
export async function fetchRoute(path, body, longer = 0) {
  const json = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const post = { method: "POST", ...(body instanceof FormData ? { body } : json) };
  const reply = await persist(`${state.site.prefix}api/${path}`, body == null ? { longer } : { ...post, longer });
  if (!reply) return new Promise(() => {});
  if (reply.ok || reply.headers.get("Content-Type") === "application/json") return reply;
  throw new Refusal(await problemOf(reply));
}

export const fetchJson = async (path, body, longer = 0) => (await fetchRoute(path, body, longer)).json();

// Dash neither repeats nor reports a callback that fails on the network, and has no hook for it.
// So its requests pass through here, and it hears "no update" for those that come to nothing.
const latestCalls = new Map();
const plainFetch = window.fetch.bind(window);
window.fetch = async (address, options = {}) => {
  if (!String(address).includes("/_dash-")) return plainFetch(address, options);
  const call = JSON.parse(String(options.body ?? "{}"));
  const outputs = JSON.stringify([call.output, call.outputs]);
  latestCalls.set(outputs, call);
  const wanted = () => !call.output || latestCalls.get(outputs) === call;
  const reply = await persist(String(address), { ...options, first: madeAhead(String(address), call) }, wanted);
  if (reply && (reply.ok || !call.output)) return reply;
  if (reply) {
    const [problem, name] = [await problemOf(reply), call.outputs?.id?.reply];
    if (name) settle({ answer: null, problem }, name);
    else update({ problem });
  }
  return new Response(null, { status: 204 });
};

window.dash_clientside ??= {};
dash_clientside.lab = {
  receive(data, id) {
    const [store, name] = typeof id === "string" ? [id, id] : Object.entries(id)[0];
    if (data == null) return;
    if (store === "reply") return settle(data, name);
    // The last visit's layout stays until the next one comes, and may still call.
    const shown = dash_component_api.getLayout("page").props.children?.props["data-visit"];
    if (Number(shown) === state.visit.number) whenShown(() => receivers.get(store)?.(data, name));
  },
};

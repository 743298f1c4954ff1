// Every request gets a deadline, and is tried again until it is answered or its page is left.
import { actions, all, byId } from "./dom.js";
import { onLeave, state, update } from "./state.js";

const plainFetch = window.fetch.bind(window);
const AWAY = [502, 503, 504]; // what a proxy says for the server
let patience = 8000;
/** @type {Set<() => void>} each ends one request's wait */
const waits = new Set();

const banner = byId("offline");

/** @param {boolean} yes */
function connected(yes) {
  // An open dialog lies over all else, and leaves nothing else to press.
  const host = (!yes && all("dialog[open]").at(-1)) || document.body;
  if (banner.parentNode !== host) host.append(banner);
  banner.hidden = yes;
  if (state.offline === yes) update({ offline: !yes });
}

/** @returns {Promise<Response | null>} null if the server was not reached in time */
export async function attempt(address, options) {
  const control = new AbortController();
  const deadline = setTimeout(
    () => {
      // On a crowded network every reply may be this slow, and must still arrive.
      patience = Math.min(2 * patience, 64000);
      control.abort();
    },
    patience + (options.longer ?? 0),
  );
  try {
    const reply = await plainFetch(address, { ...options, signal: control.signal });
    await reply.clone().arrayBuffer();
    return AWAY.includes(reply.status) ? null : reply;
  } catch {
    return null;
  } finally {
    clearTimeout(deadline);
  }
}

/** @param {number} milliseconds */
const rest = (milliseconds) =>
  new Promise((resolve) => {
    const end = () => resolve(waits.delete(end));
    waits.add(end);
    setTimeout(end, milliseconds);
  });

/**
 * @param {string} address
 * @param {RequestInit & { longer?: number, first?: Promise<Response | null> }} options `longer` is milliseconds to
 *   wait beyond the usual, and `first` an attempt that is already under way
 * @param {() => boolean} wanted
 * @returns {Promise<Response | null>} null once the reply is not wanted, or its page has been left
 */
export async function persist(address, { first, ...options }, wanted = () => true) {
  const { visit } = state;
  const current = () => visit === state.visit && wanted();
  for (let pause = 250; current(); pause = Math.min(2 * pause, 2000)) {
    const reply = await (first ?? attempt(address, options));
    first = undefined;
    if (!current()) break;
    connected(Boolean(reply));
    if (reply) return reply;
    await rest(pause);
  }
  return null;
}

const retry = () => waits.forEach((end) => end());
actions({ retry });
addEventListener("online", retry);
onLeave(() => connected(true));

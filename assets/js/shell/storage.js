// What a browser remembers. Storage throws when it is blocked, as in a course page's frame.

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 */
export function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(`regretlab.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 * @param {unknown} value null to forget it
 */
export function remember(storage, name, value) {
  try {
    if (value === null) window[storage].removeItem(`regretlab.${name}`);
    else window[storage].setItem(`regretlab.${name}`, JSON.stringify(value));
  } catch {
    // Nothing is remembered.
  }
}

/** crypto.randomUUID exists only on https. */
export const token = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

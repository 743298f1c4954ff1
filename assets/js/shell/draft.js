// Reading, changing and comparing drafts. A path is dotted, as in "game.parameters.pull".

/**
 * @param {Draft} draft
 * @param {string} path
 */
export const valueAt = (draft, path) => path.split(".").reduce((part, key) => part?.[key], draft);

/**
 * Returns a copy that shares every part that has not changed.
 * @param {Draft} draft
 * @param {string} path
 * @returns {Draft}
 */
export function withValue(draft, path, value) {
  const [key, ...rest] = path.split(".");
  const part = rest.length ? withValue(draft[key] ?? {}, rest.join("."), value) : value;
  return Object.assign(Array.isArray(draft) ? [...draft] : { ...draft }, { [key]: part });
}

/** Whether two values would be typed alike: 1 is "1", and what is missing is empty. */
export function same(one, other) {
  if (one === other) return true;
  if (!(one instanceof Object && other instanceof Object)) return `${one ?? ""}`.trim() === `${other ?? ""}`.trim();
  return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
}

// Rebuilds a frame from the one before it (components/playback/patches.py).

/** Adds two strings of bytes, both in Base64, byte by byte and modulo 256. */
function stepped(packed, steps) {
  const [bytes, changes] = [atob(packed), atob(steps)];
  let sums = "";
  for (let at = 0; at < bytes.length; at++)
    sums += String.fromCharCode((bytes.charCodeAt(at) + changes.charCodeAt(at)) & 255);
  return btoa(sums);
}

/** The result shares every part that has not changed. */
export function patched(before, patch) {
  if ("is" in patch) return patch.is;
  if ("steps" in patch) return { ...before, bdata: stepped(before.bdata, patch.steps) };
  if ("more" in patch) return [...before, ...patch.more];
  const after = Array.isArray(before) ? [...before] : { ...before };
  for (const [key, inner] of Object.entries(patch.parts)) after[key] = patched(before[key], inner);
  return after;
}

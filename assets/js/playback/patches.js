// Rebuilds a frame from the one before it (components/playback/patches.py).

const NO_STEP = "l".charCodeAt(0);

/** Adds a step to each of some bytes in Base64, modulo 256. */
function stepped(packed, steps) {
  const bytes = atob(packed);
  let sums = "";
  for (let at = 0; at < bytes.length; at++)
    sums += String.fromCharCode((bytes.charCodeAt(at) + steps.charCodeAt(at) - NO_STEP) & 255);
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

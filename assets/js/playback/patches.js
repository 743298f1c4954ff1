// Rebuilds a frame from the one before it (components/playback/patches.py).

/** The result shares every part that has not changed. */
export function patched(before, patch) {
  if ("is" in patch) return patch.is;
  if ("more" in patch) return [...before, ...patch.more];
  const after = Array.isArray(before) ? [...before] : { ...before };
  for (const [key, inner] of Object.entries(patch.parts)) after[key] = patched(before[key], inner);
  return after;
}

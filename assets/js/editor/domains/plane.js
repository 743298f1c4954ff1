// Points in the plane, and on the screen.

export const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
export const between = (start, end, share = 0.5) => start.map((at, k) => at + share * (end[k] - at));

/** The least and the greatest corner of the box around some points. */
export const extent = (points) =>
  [Math.min, Math.max].map((end) => [0, 1].map((k) => end(...points.map((point) => point[k]))));

/** Rounding the sum keeps 0.1 + 0.2 short, and a coordinate that does not move keeps its digits. */
export const shifted = (point, shift) =>
  point.map((at, k) => {
    const decimals = 14 - Math.floor(Math.log10(Math.max(Math.abs(at), Math.abs(shift[k]))));
    return shift[k] ? Number((at + shift[k]).toFixed(Math.min(Math.max(decimals, 0), 100))) : at;
  });

/** @type {(ring: any[], point: number[]) => boolean} */
export const encloses = (ring, [x, y]) =>
  ring.reduce((inside, [x1, y1], k) => {
    const [x0, y0] = ring.at(k - 1);
    return inside !== (y0 > y !== y1 > y && x - x0 < ((x1 - x0) * (y - y0)) / (y1 - y0));
  }, false);

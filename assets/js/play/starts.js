/**
 * Writes the start for a point of an orbit's plot, or for the nearest point that can be played.
 * @param {{ rows: number[][], shares?: boolean, least?: number, most?: number }} rule
 */
export function startAt({ rows, shares, least = 0, most = 1 }, across, up) {
  const numbers = rows.map(([a, b, c]) => Math.min(Math.max(a * across + b * up + c, least), most));
  const total = shares ? numbers.reduce((sum, number) => sum + number) : 1;
  const step = 10 ** (Math.floor(Math.log10(most - least)) - 3);
  const rounded = (number) => Number((Math.round(number / total / step) * step).toPrecision(15));
  return numbers.map((number) => Math.min(Math.max(rounded(number), least), most)).join(", ");
}

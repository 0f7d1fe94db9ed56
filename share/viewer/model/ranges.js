/** @typedef {{ from: number, to: number }} TimeRange nanoseconds from the start of the recording; `to` is not in it */

/**
 * Reads `FROM..TO`, in seconds. Either end may be left out.
 * @param {string} text
 * @param {number} end what an open end stands for
 * @returns {TimeRange | null} null unless the text is a range with some length
 */
export function readRange(text, end) {
  const ends = /^(\d*\.?\d+)?\.\.(\d*\.?\d+)?$/.exec(text);
  if (!ends) return null;
  const from = Math.round(Number(ends[1] ?? 0) * 1e9);
  const to = ends[2] ? Math.round(Number(ends[2]) * 1e9) : end;
  return from < to && to < Infinity ? { from, to } : null;
}

/**
 * A range as a Place holds it.
 * @param {TimeRange | null} range
 */
export function rangeText(range) {
  return range ? [range.from, range.to].map((time) => (Math.max(0, time) / 1e9).toFixed(9).replace(/\.?0+$/, '')).join('..') : '';
}

/** The room that an axis gives each label, and each of its characters, in pixels. */
const TICK_GAP = 36;
const TICK_CHARACTER = 7;

/**
 * Writes a time or a duration, such as `3.25 s` or `40 ms`, in the largest unit in which it is at least 1.
 * @param {number} ns
 * @param {number} precisionNs it gets enough decimals to show a difference of this much
 * @param {number} [unitOfNs] picks the unit in place of `ns`, so that several times can share one
 */
export function timeText(ns, precisionNs, unitOfNs = ns) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(Math.abs(unitOfNs) || 1e9) / 3)));
  const decimals = Math.max(0, 3 * power - Math.floor(Math.log10(Math.max(1, precisionNs))));
  return `${(ns / 1000 ** power).toFixed(ns ? decimals : 0)} ${['ns', '\u00b5s', 'ms', 's'][power]}`;
}

/**
 * The round times to mark on an axis: multiples of 1, 2 or 5 times a power of ten, as close as their labels allow.
 * @param {number} fromNs
 * @param {number} toNs
 * @param {number} pixels the length of the axis
 * @returns {{ ns: number, label: string }[]}
 */
export function timeTicks(fromNs, toNs, pixels) {
  if (!(toNs > fromNs && pixels > 0)) return [];
  let step = 1;
  const room = () => TICK_GAP + TICK_CHARACTER * timeText(toNs, step).length;
  for (let i = 1; (step * pixels) / (toNs - fromNs) < room(); i++) step = [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3);
  const ticks = [];
  for (let i = Math.ceil(fromNs / step); i * step <= toNs; i++) ticks.push({ ns: i * step, label: timeText(i * step, step, toNs) });
  return ticks;
}

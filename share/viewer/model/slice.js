/** @import { Samples } from '../data/samples.js' */
/** @import { TimeRange } from './ranges.js' */

/**
 * Adds up one metric's samples by stored node.
 * @param {Samples} samples
 * @param {number} nodeCount
 * @param {number} wanted the metric
 * @param {TimeRange | null} range
 * @param {boolean[] | null} chosen for each thread; null for all
 */
export function sliceWeights({ threads, time, length, node, metric, weight }, nodeCount, wanted, range, chosen) {
  const weights = new Float64Array(nodeCount);
  const { from, to } = range ?? { from: 0, to: Infinity };
  threads.forEach(({ first, end }, thread) => {
    if (chosen && !chosen[thread]) return;
    for (let at = first; at < end; at++) {
      if (metric[at] !== wanted) continue;
      const start = time[at];
      if (length[at]) {
        const inside = Math.min(to, start + length[at]) - Math.max(from, start);
        if (inside > 0) weights[node[at]] += Math.round(weight[at] * (inside / length[at]));
      } else if (start >= from && start < to) {
        weights[node[at]] += weight[at];
      }
    }
  });
  return weights;
}

/**
 * How much of a range the recording covers.
 * @param {Samples} samples
 * @param {TimeRange | null} range
 */
export function recordedLength({ duration, tick }, range) {
  const { from, to } = range ?? { from: 0, to: Infinity };
  return Math.max(Math.min(to, duration) - from, Math.min(tick, to - from));
}

/**
 * Scales Before, in place, to the rate that it would have over After's length. Weights are whole numbers, so both
 * sides get more decimals, and what is rounded off one node is carried to the next.
 * @param {Float64Array[]} sides before and after
 * @param {number} ratio After's length over Before's
 * @returns {number} how many decimals were added
 */
export function equaliseRates([before, after], ratio) {
  let heaviest = 1;
  for (let node = 0; node < before.length; node++) heaviest = Math.max(heaviest, before[node] * ratio, after[node]);
  const wanted = 3 + Math.max(0, Math.ceil(-Math.log10(ratio)));
  // A weight of nine digits is fine enough as it is.
  const decimals = Math.max(0, Math.min(wanted, 9 - Math.floor(Math.log10(heaviest))));
  const scale = 10 ** decimals;
  for (let node = 0, carried = 0; node < before.length; node++) {
    after[node] *= scale;
    if (!before[node]) continue;
    const exact = before[node] * ratio * scale + carried;
    before[node] = Math.round(exact);
    carried = exact - before[node];
  }
  return decimals;
}

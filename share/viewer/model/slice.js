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

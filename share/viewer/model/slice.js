/** @import { Samples } from '../data/samples.js' */
/** @import { TimeRange } from './ranges.js' */

/**
 * Adds up one metric's samples by node. A span is cut at the ends of the range.
 * @param {Samples} samples
 * @param {{ metricIndex: number, chosenThreads: boolean[] | null }} choice
 * @param {TimeRange | null} range
 * @param {Uint32Array | null} places the node of each stored node, or 0 to drop it; null for the stored nodes themselves
 * @param {number} nodeCount
 * @param {Float64Array} [spare] is overwritten and returned if it has the right length, since fresh memory is slow to touch
 * @returns {Float64Array} a node's self weight is at its number plus 1, so that `sumInPlace` needs no second array
 */
export function sliceWeights({ threads, tick, time, length, node, metric, weight }, { metricIndex, chosenThreads }, range, places, nodeCount, spare) {
  const weights = spare?.length === nodeCount + 1 ? spare.fill(0) : new Float64Array(nodeCount + 1);
  const { from, to } = range ?? { from: 0, to: Infinity };
  for (let thread = 0; thread < threads.length; thread++) {
    if (chosenThreads && !chosenThreads[thread]) continue;
    // A thread's samples are in the order of their ticks.
    for (let at = threads[thread].first, { end } = threads[thread]; at < end && time[at] <= to + tick; at++) {
      if (metric[at] !== metricIndex) continue;
      const start = time[at];
      let inside = start >= from && start < to ? weight[at] : 0;
      if (length[at]) inside = Math.round((Math.min(to, start + length[at]) - Math.max(from, start)) * (weight[at] / length[at]));
      if (inside > 0) weights[(places ? places[node[at]] : node[at]) + 1] += inside;
    }
  }
  weights[1] = 0;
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
 * Scales Before, in place, to what it would weigh if its range were as long as After's. Weights must stay whole
 * numbers, so both sides get more decimals, and each node's rounding error is carried to the next.
 * @param {Float64Array[]} sides before and after
 * @param {number} ratio After's length over Before's
 * @returns {number} how many decimals were added
 */
export function equaliseRates([before, after], ratio) {
  let heaviest = 1;
  for (let node = 0; node < before.length; node++) heaviest = Math.max(heaviest, before[node] * ratio, after[node]);
  const wanted = 3 + Math.max(0, Math.ceil(-Math.log10(ratio)));
  // Weights that already have about nine digits need no more.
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

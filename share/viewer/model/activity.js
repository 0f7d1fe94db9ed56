import { Search } from './search.js';
import { waitingColumn } from './waits.js';

/** @import { Model } from './model.js' */
/** @import { Samples, Thread } from '../data/samples.js' */

/** Each node belongs to one of four series, whose number is the sum of the flags that apply to it. */
const SERIES_WAITING = 1;
const SERIES_MARKED = 2;
const SERIES_COUNT = 4;

/**
 * The current metric's weight over time, for the timeline. It keeps running apart from waiting, and gives the part of
 * each that is in marked stacks: those that match the search, or that hold the selected function.
 */
export class Activity {
  /**
   * @param {Pick<Model, 'reshaped' | 'metricIndex'>} model
   * @param {Samples} samples
   * @param {Uint8Array} hits 1 for each name whose stacks are marked
   */
  constructor({ reshaped, metricIndex }, samples, hits) {
    this.samples = samples;
    this.metricIndex = metricIndex;
    this.places = reshaped.places;
    const series = (this.series = new Uint8Array(reshaped.name.length));
    const search = new Search(reshaped, hits);
    const { length } = series;
    for (let hit = search.next(1, length); hit < length; hit = search.next(reshaped.end[hit], length)) series.fill(SERIES_MARKED, hit, reshaped.end[hit]);
    for (const sums of waitingColumn(reshaped)) {
      for (let node = 0; node < length; node++) if (sums[node + 1] > sums[node]) series[node] |= SERIES_WAITING;
    }
  }

  /**
   * Adds up samples in bins of equal length. A span's weight is divided among the bins that it crosses.
   * @param {Thread[]} threads
   * @param {number} from the start of the first bin
   * @param {number} binNs
   * @param {number} binCount
   * @returns {Float64Array[]} the stored weight in each bin: running, waiting, and the marked part of each
   */
  bins(threads, from, binNs, binCount) {
    const { samples: { time, length, node, metric, weight }, metricIndex, places, series } = this;
    // A span may cover many bins. To avoid visiting them all, `steps` notes only where its weight per bin starts and
    // stops, and a running sum below fills in the rest.
    const [sums, steps] = [0, 1].map(() => Array.from({ length: SERIES_COUNT }, () => new Float64Array(binCount + 1)));
    for (const { first, end } of threads) {
      for (let at = first; at < end; at++) {
        if (metric[at] !== metricIndex) continue;
        const start = (time[at] - from) / binNs;
        const place = places[node[at]];
        // A stack that a filter dropped has no place.
        if (start >= binCount || (node[at] && !place)) continue;
        const kind = series[place];
        const width = length[at] && length[at] / binNs;
        if (!width) {
          if (start >= 0) sums[kind][Math.floor(start)] += weight[at];
        } else if (start + width > 0) {
          for (const [edge, rate] of [[Math.max(0, start), weight[at] / width], [Math.min(binCount, start + width), -weight[at] / width]]) {
            steps[kind][Math.floor(edge)] += rate;
            sums[kind][Math.floor(edge)] -= rate * (edge % 1);
          }
        }
      }
    }
    for (let kind = SERIES_COUNT; kind--; ) {
      for (let bin = 0, rate = 0; bin < binCount; bin++) {
        sums[kind][bin] += (rate += steps[kind][bin]) + (kind < SERIES_MARKED ? sums[kind + SERIES_MARKED][bin] : 0);
      }
    }
    // Rates that cancel leave a trace of rounding, which would be drawn as activity.
    return sums.map((each) => each.subarray(0, binCount).map((sum) => (sum > 1e-4 ? sum : 0)));
  }
}

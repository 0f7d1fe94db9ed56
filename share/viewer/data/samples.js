import { selfWeight } from './column.js';
import { SECTION, TIME_UNITS } from './unpack.js';

/** @import { Metric, PackedProfile } from './unpack.js' */

/**
 * A thread's name, id or process is empty if it is not known. Its samples have the indexes from `first` up to `end`,
 * and are in time order.
 * @typedef {{ name: string, id: string, process: string, input: number, first: number, end: number }} Thread
 */

/**
 * The samples of all metrics, thread after thread. Times are nanoseconds from the start of the recording.
 * @typedef {object} Samples
 * @property {boolean} hasTimes if not, every time is 0, and a thread's samples are in the order of the input
 * @property {number} tick times, other than a span's, were rounded down to a multiple of this
 * @property {number} duration of the recording
 * @property {Thread[]} threads
 * @property {Float64Array} time of each sample
 * @property {Float64Array} length of a span, such as a wait or a traced call; 0 for any other sample
 * @property {Uint32Array} node a stored node; a Tree's `places` gives its node there
 * @property {Uint8Array} metric
 * @property {Float64Array} weight as stored, like a Tree's; exact up to 2^53
 * @property {Uint32Array} count of the profiler's samples that it stands for; 0 if that is not known
 */

const SAMPLE_IS_SPAN = 1;
const SAMPLE_TAKES_THE_REST = 2;
const SAMPLE_COUNT_IS_WEIGHT = 4;
const SAMPLE_FLAG_BITS = 3;

/**
 * How many nanoseconds one unit of stored weight stands for, in a metric of time.
 * @param {Metric} metric
 */
export function spanNanoseconds({ unit, decimals, divisor }) {
  return Number(divisor) * 10 ** (3 * TIME_UNITS.indexOf(unit) - decimals);
}

/**
 * @param {PackedProfile} profile
 * @returns {Samples | null}
 */
export function readSamples(profile) {
  if (!profile.hasSamples) return null;
  const [clock, list, ticks, offsets, stacks, flags, changes, counts] = Array.from({ length: 8 }, (_, i) => profile.section(SECTION.clock + i));
  const [hasTimes, tick, grain, duration, threadCount, size] = Array.from({ length: 6 }, () => clock.number());
  if (Math.max(size, threadCount) > flags.bytes.length) throw new Error('the packed tree is cut off');
  const [time, length, weight] = [0, 1, 2].map(() => new Float64Array(size));
  const [node, count] = [0, 1].map(() => new Uint32Array(size));
  const metric = new Uint8Array(size);
  const { weighted } = profile.nodes;
  /** @type {number[]} */
  const stackNodes = [];
  for (let each = -1; (each = weighted.indexOf(1, each + 1)) >= 0; ) stackNodes.push(each);
  const spanScales = profile.metrics.map(spanNanoseconds);
  const factors = profile.metrics.map(({ factor }) => Number(factor));
  // For each metric and stack, the weight that its samples have not yet taken.
  const rests = profile.metrics.map((_, index) => {
    const [column] = profile.columns(index);
    return stackNodes.map((each) => selfWeight(column, each));
  });
  let at = 0;
  const threads = Array.from({ length: threadCount }, () => {
    const thread = { name: list.text(), id: list.text(), process: list.text(), input: list.number(), first: at, end: at + list.number() };
    const lastWeights = rests.map(() => 0);
    for (let tickStart = 0, stack = 0; at < thread.end; at++) {
      const bits = flags.number();
      const index = (metric[at] = bits >> SAMPLE_FLAG_BITS);
      stack += stacks.signed();
      node[at] = stackNodes[stack];
      weight[at] = lastWeights[index] = bits & SAMPLE_TAKES_THE_REST ? rests[index][stack] : lastWeights[index] + changes.signed() * factors[index];
      rests[index][stack] -= weight[at];
      count[at] = bits & SAMPLE_COUNT_IS_WEIGHT ? weight[at] / factors[index] : counts.number();
      time[at] = tickStart += ticks.number() * tick;
      if (bits & SAMPLE_IS_SPAN) {
        time[at] += offsets.number() * grain;
        length[at] = weight[at] * spanScales[index];
      }
    }
    return thread;
  });
  return { hasTimes: hasTimes > 0, tick, duration, threads, time, length, node, metric, weight, count };
}

import { spanNanoseconds } from '../data/samples.js';
import { TIME_UNITS } from '../data/unpack.js';

/** @import { Samples } from '../data/samples.js' */
/** @import { Metric } from '../data/unpack.js' */

/**
 * The times during which one thread had each stack. They are in order and never overlap.
 * @typedef {object} ChartLane
 * @property {number} thread its index
 * @property {number} weight
 * @property {number} running the part of that weight that is no wait
 * @property {number[]} starts in nanoseconds
 * @property {number[]} ends
 * @property {number[]} nodes stored nodes
 */

/**
 * Visits each span of a thread, and each group of its other samples that share a time.
 * @param {Samples} samples
 * @param {number[]} own the thread's samples in one metric
 * @param {(first: number, end: number, count: number, next: number) => void} visit is given the group's range in `own`, how
 *   many of the profiler's samples it stands for, and the time of the next group
 */
function eachSampleGroup({ time, length, count }, own, visit) {
  for (let first = 0, end = 0; first < own.length; first = end) {
    const head = own[first];
    let total = 0;
    do total += count[own[end++]] || 1;
    while (end < own.length && time[own[end]] === time[head] && !length[head] && !length[own[end]]);
    visit(first, end, total, end < own.length ? time[own[end]] : Infinity);
  }
}

/**
 * Estimates the time between two samples of a running thread. A sleep can only lengthen the time between samples, so
 * this takes the lower quartile and not the median.
 * @param {Samples} samples
 * @param {number[][]} byThread each thread's samples
 */
function samplingPeriod(samples, byThread) {
  /** @type {number[]} */
  const periods = [];
  for (const own of byThread) {
    eachSampleGroup(samples, own, (first, _, count, next) => {
      const period = (next - samples.time[own[first]]) / count;
      if (period > 0 && period < Infinity) periods.push(period);
    });
  }
  return Float64Array.from(periods).sort()[periods.length >> 2] ?? 1e6;
}

/**
 * Lays samples along time, by the same rules as profile/chart_times.c. A sample lasts until its thread's next one,
 * unless that is later than jitter and rounding explain: then the thread slept, and there is a gap.
 * @param {Samples} samples
 * @param {number} metricIndex
 * @param {Metric} metric
 * @param {(node: number) => boolean} isWait of a stored node
 * @returns {ChartLane[]} those that ran most first, and then those that waited most
 */
export function chartLanes(samples, metricIndex, metric, isWait) {
  const { time, length, weight, count, tick } = samples;
  const byThread = samples.threads.map(({ first, end }) => {
    const own = [];
    for (let at = first; at < end; at++) if (samples.metric[at] === metricIndex && weight[at]) own.push(at);
    return own;
  });
  const weighsTime = TIME_UNITS.includes(metric.unit);
  const scale = weighsTime ? spanNanoseconds(metric) : samplingPeriod(samples, byThread);
  /** @param {number} at */
  const ownLength = (at) => length[at] || scale * (weighsTime ? weight[at] : count[at] || 1);
  return byThread.map((own, thread) => {
    /** @type {ChartLane} */
    const lane = { thread, weight: 0, running: 0, starts: [], ends: [], nodes: [] };
    let now = 0;
    eachSampleGroup(samples, own, (first, end, total, next) => {
      const head = own[first];
      let sum = 0;
      for (let i = first; i < end; i++) sum += ownLength(own[i]);
      now = Math.max(now, time[head]);
      const each = sum / total;
      const staysAwake = next - now <= sum + each / 2 + Math.min(each, tick);
      const room = length[head] ? time[head] + sum - now : staysAwake ? next - now : sum;
      for (let i = first; i < end; i++) {
        lane.weight += weight[own[i]];
        if (!isWait(samples.node[own[i]])) lane.running += weight[own[i]];
        if (room <= 0) continue;
        lane.starts.push(now);
        lane.ends.push((now += (room * ownLength(own[i])) / sum));
        lane.nodes.push(samples.node[own[i]]);
      }
    });
    return lane;
  }).filter((lane) => lane.weight).sort((a, b) => b.running - a.running || b.weight - a.weight);
}

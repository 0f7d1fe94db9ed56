import { waitingColumn } from './waits.js';

/** @import { ChartLane } from './chart_times.js' */
/** @import { TimeRange } from './ranges.js' */
/** @import { Tree } from '../data/unpack.js' */

/**
 * @typedef {object} ChartBox neighbouring columns of pixels that one frame dominates
 * @property {ChartLane} lane
 * @property {number} node
 * @property {number} depth from 1
 * @property {number} x
 * @property {number} width
 * @property {number} filled the frame's own part of that width, without idle time and other frames
 * @property {number} waiting how many of its columns end in a wait
 */

/**
 * A frame continues across up to this many idle columns. Otherwise a thread that is often preempted would have no frame
 * wide enough for a label.
 */
const BRIDGED_COLUMNS = 3;

/** Decides what each column of pixels shows: the stack that dominates its time. */
export class ChartLayout {
  /** @param {Tree & { places: Uint32Array }} tree */
  constructor(tree) {
    const { length } = tree.name;
    this.tree = tree;
    this.depths = new Uint32Array(length);
    for (let node = 1; node < length; node++) this.depths[node] = this.depths[tree.parent[node]] + 1;
    this.waiting = waitingColumn(tree);
    // For each node, within one column: its time, its children's time, and the child that has the most.
    this.totals = new Float64Array(length);
    this.inChildren = new Float64Array(length);
    this.heaviest = new Uint32Array(length);
  }

  /** @param {number} node */
  isWait(node) {
    return this.waiting.some((sums) => sums[node + 1] > sums[node]);
  }

  /**
   * The number of frames in a lane's deepest stack.
   * @param {ChartLane} lane
   */
  depthOf(lane) {
    return lane.nodes.reduce((most, node) => Math.max(most, this.depths[this.tree.places[node]]), 0);
  }

  /**
   * Lays out one lane, by the same rules as flamegraph/chart_layout.c.
   * @param {ChartLane} lane
   * @param {TimeRange} shown
   * @param {number} width in pixels
   * @param {Uint8Array | undefined} hits for each name, whether the search matches it
   * @returns {{ boxes: ChartBox[], busy: number[], matches: number[] }} `busy` is the share of each column that samples
   *   cover, and `matches` lists the columns that hold a match, however brief
   */
  place(lane, { from, to }, width, hits) {
    const { starts, ends, nodes } = lane;
    const { totals, inChildren, heaviest } = this;
    const { places, parent, name } = this.tree;
    const pixel = (to - from) / width;
    /** @type {ChartBox[][]} */
    const [boxes, lastBoxes] = [[], []];
    const busy = [];
    const matches = [];
    const isListed = new Uint8Array(name.length);
    for (let x = 0, next = 0, busyEnd = 0; x < width; x++) {
      const left = from + x * pixel;
      const right = left + pixel;
      /** The column's nodes, each after its parent. */
      const listed = [];
      const chain = [];
      while (ends[next] <= left) next++;
      for (let i = next; starts[i] < right; i++) {
        let node = places[nodes[i]];
        if (node) totals[node] += Math.min(right, ends[i]) - Math.max(left, starts[i]);
        for (; node && !isListed[node]; node = parent[node]) {
          isListed[node] = 1;
          chain.push(node);
        }
        while (chain.length) listed.push(chain.pop() ?? 0);
      }
      for (let i = listed.length; i--; ) {
        const node = listed[i];
        const above = parent[node];
        totals[above] += totals[node];
        inChildren[above] += totals[node];
        if (!heaviest[above] || totals[node] >= totals[heaviest[above]]) heaviest[above] = node;
      }
      let depth = 0;
      let top = 0;
      // Follow the heaviest child for as long as at least half of a frame's time is in its children.
      while (heaviest[top] && 2 * inChildren[top] >= totals[top]) {
        top = heaviest[top];
        const last = lastBoxes[++depth];
        if (last?.node === top && last.x + last.width === busyEnd && x - busyEnd <= BRIDGED_COLUMNS) last.width = x + 1 - last.x;
        else boxes.push((lastBoxes[depth] = { lane, node: top, depth, x, width: 1, filled: 0, waiting: 0 }));
        lastBoxes[depth].filled += totals[top] / pixel;
      }
      if (top) busyEnd = x + 1;
      if (this.isWait(top)) for (; depth; depth--) lastBoxes[depth].waiting++;
      busy.push(totals[0] / pixel);
      if (hits && listed.some((node) => hits[name[node]])) matches.push(x);
      listed.push(0);
      for (const node of listed) totals[node] = inChildren[node] = heaviest[node] = isListed[node] = 0;
    }
    return { boxes, busy, matches };
  }

  /**
   * The longest time for which a node was on a thread's stack without a break.
   * @param {ChartLane[]} lanes
   * @param {number} node
   * @param {TimeRange | null} range only runs that reach into it count
   */
  longestRun(lanes, node, range) {
    const { places, end } = this.tree;
    let longest;
    for (const lane of lanes) {
      const { starts, ends, nodes } = lane;
      for (let i = 0, from = 0, to = -Infinity; i < nodes.length; i++) {
        if (places[nodes[i]] < node || places[nodes[i]] >= end[node]) continue;
        if (range && (ends[i] <= range.from || starts[i] >= range.to)) continue;
        if (starts[i] - to >= 1) from = starts[i];
        to = ends[i];
        if (!longest || to - from > longest.to - longest.from) longest = { lane, from, to };
      }
    }
    return longest;
  }

  /**
   * When a box's frame began and ended, even outside the window. If the box stands for several runs of the frame, with
   * others between them, the times are only as exact as its pixels.
   * @param {ChartBox} box
   * @param {number} from the time of the first column
   * @param {number} pixel nanoseconds in a column
   * @returns {TimeRange & { isExact: boolean }}
   */
  extent({ lane: { starts, ends, nodes }, node, x, width }, from, pixel) {
    const { places, end } = this.tree;
    /** @param {number} i */
    const isInside = (i) => places[nodes[i]] >= node && places[nodes[i]] < end[node];
    /** @param {number} i */
    const continues = (i) => isInside(i) && isInside(i + 1) && starts[i + 1] - ends[i] < 1;
    const left = from + x * pixel;
    const right = left + width * pixel;
    let first = ends.findIndex((time, i) => time > left && isInside(i));
    let last = first;
    while (continues(first - 1)) first--;
    while (continues(last)) last++;
    let isExact = true;
    for (let i = last + 1; starts[i] < right; i++) isExact &&= !isInside(i);
    return isExact ? { from: starts[first], to: ends[last], isExact } : { from: left, to: right, isExact };
  }
}

import { outermostCalls, runningNode } from './functions.js';

/** @import { Tree } from '../data/unpack.js' */
/** @import { Folding } from './view.js' */

/**
 * The views that go from callers to callees: top-down if `name` is 0, or else the merged callees of that function.
 * @param {Tree} tree
 * @param {number} name
 * @param {number} top only stacks through this node count
 * @returns {Folding}
 */
export function foldCallees(tree, name, top) {
  const { end } = tree;
  return {
    name,
    nodes: name ? outermostCalls(tree, name, top) : [top],
    split(frame, emit) {
      if (!name) {
        const [node] = frame.nodes;
        for (let child = node + 1; child < end[node]; child = end[child]) emit(tree.name[child], [child]);
        return;
      }
      /** @type {Map<number, number[]>} */
      const groups = new Map();
      for (const node of frame.nodes) {
        for (let child = node + 1; child < end[node]; child = end[child]) {
          const group = groups.get(tree.name[child]);
          if (group) group.push(child);
          else if (tree.name[child]) groups.set(tree.name[child], [child]);
        }
      }
      for (const [callee, nodes] of [...groups].sort((a, b) => a[0] - b[0])) emit(callee, nodes);
    },
    total: (nodes) => (sums) => {
      let weight = 0;
      for (const node of nodes) weight += sums[end[node]] - sums[node];
      return weight;
    },
    self: (frame) => (sums) => {
      let weight = 0;
      for (const node of frame.nodes) {
        weight += sums[end[node]] - sums[node];
        for (let child = node + 1; child < end[node]; child = end[child]) {
          if (tree.name[child]) weight -= sums[end[child]] - sums[child];
        }
      }
      return weight;
    },
    matched: (frame, search) => (sums) => {
      let weight = 0;
      for (const node of frame.nodes) {
        const stop = end[node];
        for (let hit = search.next(node, stop); hit < stop; hit = search.next(end[hit], stop)) weight += sums[end[hit]] - sums[hit];
      }
      return weight;
    },
  };
}

/**
 * @param {Tree} tree
 * @param {number} top
 */
function nodesWithSelfWeight(tree, top) {
  const nodes = new Uint32Array(tree.name.length);
  let count = 0;
  // Look at both columns, and not only the widths, because a differential's frames give figures for both.
  const planes = tree.columns.flat();
  for (let node = top; node < tree.end[top]; node++) {
    if (planes.some((sums) => sums[node + 1] > sums[node])) nodes[count++] = node;
  }
  return nodes.subarray(0, count);
}

/**
 * The views that go from callees to callers: bottom-up if `name` is 0, or else the merged callers of that function.
 *
 * A frame's nodes are the ones its stacks start from. Splitting a frame reorders them in place and hands each child
 * a part, so memory does not grow with depth.
 * @param {Tree} tree
 * @param {number} name
 * @param {number} top only stacks through this node count
 * @returns {Folding}
 */
export function foldCallers(tree, name, top) {
  const starts = name ? Uint32Array.from(outermostCalls(tree, name, top)) : nodesWithSelfWeight(tree, top);
  // For each start, the node on its way to the root that the next split will look at.
  const ahead = new Uint32Array(tree.name.length);
  for (const node of starts) ahead[node] = name ? tree.parent[node] : runningNode(tree, node);
  const places = new Uint32Array(tree.names.count);
  /** @type {(sums: Float64Array, node: number) => number} */
  const weightOf = (sums, node) => sums[name ? tree.end[node] : node + 1] - sums[node];
  return {
    name,
    nodes: starts,
    split(frame, emit) {
      const nodes = /** @type {Uint32Array} */ (frame.nodes);
      // This is a counting sort of the nodes by their next caller. `places` first holds counts, then positions, and is
      // all zeros again at the end.
      const callers = [];
      for (const node of nodes) {
        const caller = tree.name[ahead[node]];
        if (!places[caller]++) callers.push(caller);
      }
      callers.sort((a, b) => a - b);
      let from = 0;
      for (const caller of callers) {
        const count = places[caller];
        places[caller] = from;
        from += count;
      }
      for (const node of nodes.slice()) {
        nodes[places[tree.name[ahead[node]]]++] = node;
        ahead[node] = tree.parent[ahead[node]];
      }
      from = 0;
      for (const caller of callers) {
        if (caller) emit(caller, nodes.subarray(from, places[caller]));
        from = places[caller];
        places[caller] = 0;
      }
    },
    total: (nodes) => (sums) => {
      let weight = 0;
      for (const node of nodes) weight += weightOf(sums, node);
      return weight;
    },
    matched: (frame, search) => (sums) => {
      const reach = search.reach();
      const framesPassed = name ? frame.depth : Math.max(0, frame.depth - 1);
      let weight = 0;
      for (const node of frame.nodes) {
        if (reach[node] > framesPassed) weight += weightOf(sums, node);
      }
      return weight;
    },
  };
}

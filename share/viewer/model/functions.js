import { weigh, weighExactly } from '../data/column.js';

/** @import { Measure } from '../data/column.js' */
/** @import { Tree } from '../data/unpack.js' */

/**
 * The node whose function ran during a node's self weight: itself, or the parent of a flame chart's gap.
 * @param {Tree} tree
 * @param {number} node
 */
export function runningNode(tree, node) {
  return tree.name[node] ? node : tree.parent[node];
}

/**
 * The calls of a function that are not inside another call of it. Their totals count recursion once.
 * @param {Tree} tree
 * @param {number} name
 * @param {number} top the root of the subtree to look in
 */
export function outermostCalls(tree, name, top) {
  const names = tree.name.subarray(0, tree.end[top]);
  const calls = [];
  for (let node = names.indexOf(name, top); node >= 0; node = names.indexOf(name, tree.end[node])) calls.push(node);
  return calls;
}

/** Self and total weight of each function within one subtree, with recursion counted once. */
export class FunctionWeights {
  /**
   * @param {Tree} tree
   * @param {number} top the subtree's root
   */
  constructor(tree, top) {
    this.tree = tree;
    this.top = top;
    this.byPlane = new Map(tree.columns.flat().map((sums) => [sums, this.addUp(sums)]));
  }

  /** @param {Float64Array} sums */
  addUp(sums) {
    const { tree, top } = this;
    const self = new Float64Array(tree.names.count);
    const total = new Float64Array(tree.names.count);
    const countedUntil = new Uint32Array(tree.names.count);
    for (let node = top; node < tree.end[top]; node++) {
      const name = tree.name[node];
      self[tree.name[runningNode(tree, node)]] += sums[node + 1] - sums[node];
      if (node >= countedUntil[name]) {
        countedUntil[name] = tree.end[node];
        total[name] += sums[tree.end[node]] - sums[node];
      }
    }
    return { self, total };
  }

  /**
   * @param {'self' | 'total'} kind
   * @param {number} name
   * @returns {Measure}
   */
  measure(kind, name) {
    return (sums) => this.byPlane.get(sums)?.[kind][name] ?? 0;
  }

  /**
   * The functions that have any weight: by name, or with the largest figure first.
   * @param {'self' | 'total' | 'name'} kind
   * @param {number[]} factors one for each column; the figure is the absolute value of their weighted sum
   */
  ranked(kind, factors = [1, 1]) {
    const { names, columns } = this.tree;
    const keys = new Float64Array(names.count);
    const ranking = [];
    for (let name = 1; name < names.count; name++) {
      if (columns.some((column) => weigh(column, this.measure('total', name)))) ranking.push(name);
      if (kind === 'name') continue;
      // This must be exact, or a small change between two huge weights would be lost.
      const terms = columns.map((column, i) => BigInt(factors[i]) * weighExactly(column, this.measure(kind, name)));
      keys[name] = Math.abs(Number(terms.reduce((sum, term) => sum + term)));
    }
    return ranking.sort((a, b) => keys[b] - keys[a]);
  }
}

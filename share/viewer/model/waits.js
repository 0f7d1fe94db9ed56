/** @import { Column } from '../data/column.js' */
/** @import { Tree } from '../data/unpack.js' */

const WAIT_NAMES = ['[blocked]', '[preempted]'];

/**
 * The part of a tree's widths that is in stacks that end in a wait.
 * @param {Tree} tree
 * @returns {Column} without planes if no name is a wait
 */
export function waitingColumn(tree) {
  const names = WAIT_NAMES.map((name) => tree.names.find(name)).filter(Boolean);
  if (!names.length) return [];
  return tree.widths.map((sums) => {
    const waiting = new Float64Array(sums.length);
    for (let node = 0; node < tree.name.length; node++) {
      waiting[node + 1] = waiting[node] + (names.includes(tree.name[node]) ? sums[node + 1] - sums[node] : 0);
    }
    return waiting;
  });
}

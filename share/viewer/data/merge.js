/** @import { Column } from './column.js' */

/**
 * @param {Float64Array} sums one plane of a column of the stored tree
 * @param {Uint32Array} places
 * @param {number} count of merged nodes
 */
function mergeSums(sums, places, count) {
  const merged = new Float64Array(count + 1);
  for (let node = 0; node < places.length; node++) merged[places[node] + 1] += sums[node + 1] - sums[node];
  for (let node = 0; node < count; node++) merged[node + 1] += merged[node];
  return merged;
}

/**
 * Whether any siblings share a name. Those that do are neighbours.
 * @param {{ name: Uint32Array, parent: Uint32Array, end: Uint32Array }} stored
 */
export function hasNamesakes({ name, parent, end }) {
  for (let node = 1; node < name.length; node++) {
    if (end[node] < end[parent[node]] && name[end[node]] === name[node]) return true;
  }
  return false;
}

/**
 * Makes one node of the siblings that share a name, and leaves out the nodes that have no weight in the last column.
 * Both trees are in preorder, with siblings in name order.
 * @param {{ name: Uint32Array, parent: Uint32Array, end: Uint32Array, columns: Column[] }} stored
 */
export function mergeByName(stored) {
  const [places, name, parent] = [0, 1, 2].map(() => new Uint32Array(stored.name.length));
  const widths = stored.columns[stored.columns.length - 1];
  /** @type {(node: number) => boolean} */
  const hasWeight = (node) => widths.some((sums) => sums[stored.end[node]] > sums[node]);
  /** @type {(node: number) => number} */
  const callerOf = (node) => places[stored.parent[node]];
  // A stack of stored nodes. Those that will be one node lie together, and the next such group is on top.
  const pending = [0];
  /** @type {number[]} */
  const children = [];
  let count = 0;
  for (; pending.length; count++) {
    const top = pending[pending.length - 1];
    name[count] = stored.name[top];
    parent[count] = callerOf(top);
    let left = pending.length;
    do {
      const node = pending[--left];
      places[node] = count;
      for (let child = node + 1; child < stored.end[node]; child = stored.end[child]) {
        if (hasWeight(child)) children.push(child);
      }
    } while (left && stored.name[pending[left - 1]] === name[count] && callerOf(pending[left - 1]) === parent[count]);
    // One node's children are in name order already.
    if (pending.length - left > 1) children.sort((a, b) => stored.name[a] - stored.name[b]);
    while (pending.length > left) pending.pop();
    for (let child; (child = children.pop()); ) pending.push(child);
  }
  const end = new Uint32Array(count);
  for (let node = count; node--; ) {
    end[node] ||= node + 1;
    end[parent[node]] ||= end[node];
  }
  const columns = stored.columns.map((column) => column.map((sums) => mergeSums(sums, places, count)));
  return { name: name.slice(0, count), parent: parent.slice(0, count), end, columns, places };
}

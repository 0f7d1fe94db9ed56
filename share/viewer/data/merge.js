/**
 * Nodes in preorder, without weights.
 * @typedef {{ name: Uint32Array, parent: Uint32Array, end: Uint32Array }} Nodes
 */

/**
 * The first node after each node's subtree.
 * @param {Uint32Array} parent
 */
export function subtreeEnds(parent) {
  const end = new Uint32Array(parent.length);
  for (let node = parent.length; node--; ) {
    end[node] ||= node + 1;
    end[parent[node]] ||= end[node];
  }
  return end;
}

/**
 * Whether any siblings share a name. Siblings are sorted by name, so only neighbours need comparing.
 * @param {Nodes} stored
 */
export function hasNamesakes({ name, parent, end }) {
  for (let node = 1; node < name.length; node++) {
    if (end[node] < end[parent[node]] && name[end[node]] === name[node]) return true;
  }
  return false;
}

/**
 * Builds a new tree in which siblings that share a name are one node. Its `places` gives the new node of each old one.
 * @param {Nodes} stored
 * @param {boolean} inTimeOrder whether only neighbours are merged; otherwise siblings are put in name order
 */
export function mergeByName(stored, inTimeOrder) {
  const [places, name, parent] = [0, 1, 2].map(() => new Uint32Array(stored.name.length));
  /** @type {(node: number) => number} */
  const callerOf = (node) => places[stored.parent[node]];
  // A stack of the old nodes still to be placed. Those that will merge lie together, and the next group is on top.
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
      for (let child = node + 1; child < stored.end[node]; child = stored.end[child]) children.push(child);
    } while (left && stored.name[pending[left - 1]] === name[count] && callerOf(pending[left - 1]) === parent[count]);
    if (!inTimeOrder && children.length > 1) children.sort((a, b) => stored.name[a] - stored.name[b]);
    while (pending.length > left) pending.pop();
    for (let child; (child = children.pop()); ) pending.push(child);
  }
  return { name: name.slice(0, count), parent: parent.slice(0, count), end: subtreeEnds(parent.subarray(0, count)), places };
}

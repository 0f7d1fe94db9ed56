/** @import { Tree } from '../data/unpack.js' */

/**
 * Finds the frames beyond a `--`, which are those of the task that woke a sleeper.
 * @param {Tree} tree
 * @returns {{ byNode: Uint8Array, byName: Uint8Array }} 1 for a waker, and for a name that only wakers have
 */
export function findWakers(tree) {
  const separator = tree.names.find('--');
  const byNode = new Uint8Array(tree.name.length);
  const byName = new Uint8Array(tree.names.count).fill(1, 1);
  for (let node = 1; node < byNode.length; node++) {
    const parent = tree.parent[node];
    if (byNode[parent] || (separator && tree.name[parent] === separator)) byNode[node] = 1;
    else byName[tree.name[node]] = 0;
  }
  return { byNode, byName };
}

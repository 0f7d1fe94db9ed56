/** @import { Tree } from '../data/unpack.js' */

/**
 * Follows each name's chain of nodes, so that a search costs what it finds and not the size of the tree.
 * @param {Tree} tree
 * @param {Uint8Array} hits
 * @returns {Int32Array} a bit for each node, highest first, set if it matches
 */
function matchNodes({ name, lastOfName, earlier }, hits) {
  const bits = new Int32Array((name.length >> 5) + 1);
  for (let hit = hits.indexOf(1); hit >= 0; hit = hits.indexOf(1, hit + 1)) {
    for (let node = lastOfName[hit]; node; node = earlier[node]) bits[node >> 5] |= 1 << (31 - (node & 31));
  }
  return bits;
}

/** Where some names are in the tree. */
export class Search {
  /**
   * @param {Tree} tree
   * @param {Uint8Array} hits 1 for each name that is looked for
   */
  constructor(tree, hits) {
    this.tree = tree;
    this.hits = hits;
    this.bits = matchNodes(tree, hits);
    /** @type {Uint32Array | undefined} */
    this.reaches = undefined;
  }

  /**
   * The first match at or after a node, in preorder; `end` or more if there is none before `end`.
   * @param {number} from
   * @param {number} end
   */
  next(from, end) {
    for (let node = from; node < end; node = (node | 31) + 1) {
      const rest = this.bits[node >> 5] << (node & 31);
      if (rest) return node + Math.clz32(rest);
    }
    return end;
  }

  /** For each node, how many frames its stack has from the outermost match on; 0 without a match. */
  reach() {
    if (!this.reaches) {
      const { name, parent } = this.tree;
      const reaches = (this.reaches = new Uint32Array(name.length));
      for (let node = 1; node < name.length; node++) {
        const before = reaches[parent[node]];
        reaches[node] = before ? before + Math.sign(name[node]) : this.hits[name[node]];
      }
    }
    return this.reaches;
  }
}

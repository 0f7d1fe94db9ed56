/** @import { Tree } from '../data/unpack.js' */

/** A step along a chain of nodes tends to miss the cache, so it costs about as much as scanning this many nodes. */
const NODES_PER_CHAIN_STEP = 32;

/**
 * Sets the bit of each matching node by looking at every node.
 * @param {Uint32Array} name of each node
 * @param {Uint8Array} hits
 * @param {Int32Array} bits
 */
function scanNodes(name, hits, bits) {
  for (let node = 1; node < name.length; node++) bits[node >> 5] |= hits[name[node]] << (31 - (node & 31));
  return bits;
}

/**
 * Finds the nodes of some names by following each name's chain, so that a search for a rare name does not depend on
 * the size of the tree. If the names turn out to be common, it scans the tree instead.
 * @param {Tree} tree
 * @param {Uint8Array} hits
 * @returns {Int32Array} a bit for each node, highest first, set if it matches
 */
function matchNodes({ name, lastOfName, earlier }, hits) {
  const bits = new Int32Array((name.length >> 5) + 1);
  let stepsLeft = Math.floor(name.length / NODES_PER_CHAIN_STEP);
  for (let hit = hits.indexOf(1); hit >= 0; hit = hits.indexOf(1, hit + 1)) {
    for (let node = lastOfName[hit]; node; node = earlier[node]) {
      if (--stepsLeft < 0) return scanNodes(name, hits, bits);
      bits[node >> 5] |= 1 << (31 - (node & 31));
    }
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

  /**
   * For each node, the number of frames from its stack's outermost match down to the node itself; 0 if nothing matches.
   */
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

/** @import { Names } from '../data/names.js' */
/** @import { Tree } from '../data/unpack.js' */

/**
 * A pattern that matches the text and gives no character a special meaning.
 * @param {string} text
 */
export function literalPattern(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/**
 * @param {Names} names
 * @param {string} pattern
 * @param {boolean} ignoreCase
 * @returns {Uint8Array} 1 for each name that matches; none does if the pattern is invalid
 */
function matchNames(names, pattern, ignoreCase) {
  const hits = new Uint8Array(names.count);
  try {
    const regex = new RegExp(pattern, ignoreCase ? 'i' : '');
    for (let name = 1; name < names.count; name++) hits[name] = +regex.test(names.unmarked(name));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  return hits;
}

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

/** The names that match a query, and where in the tree they are. */
export class Search {
  /**
   * @param {Tree} tree
   * @param {string} query a regular expression; taken literally if it is invalid or finds nothing
   * @param {boolean} ignoreCase
   */
  constructor(tree, query, ignoreCase) {
    const literal = literalPattern(query);
    let hits = matchNames(tree.names, query, ignoreCase);
    if (literal !== query && !hits.includes(1)) hits = matchNames(tree.names, literal, ignoreCase);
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

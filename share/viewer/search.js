/** @import { Names } from './names.js' */
/** @import { Tree } from './unpack.js' */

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
    const { name } = tree;
    const next = new Uint32Array(name.length + 1);
    next[name.length] = name.length;
    for (let node = name.length; node--; ) next[node] = hits[name[node]] ? node : next[node + 1];
    this.tree = tree;
    this.hits = hits;
    /** The first match at or after each node, in preorder. */
    this.next = next;
    /** @type {Uint32Array | undefined} */
    this.reaches = undefined;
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

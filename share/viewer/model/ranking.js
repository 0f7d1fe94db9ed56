import { weighExactly } from '../data/column.js';

/** @import { FunctionWeights } from './functions.js' */

/**
 * The order of the table. A link spells it `[-]BY[.total]`, as in `growth.total` or `-name`.
 * @typedef {object} Sort
 * @property {string} by one of the keys of SORT_FACTORS, or for a plain profile `self`, `total` or `name`
 * @property {'self' | 'total'} kind the weight that is ranked, and that a differential lists
 * @property {boolean} reversed
 */

/**
 * For each order of a differential, the factors that Before and After are multiplied by to get the key.
 * @type {Map<string, number[]>}
 */
const SORT_FACTORS = new Map([['change', [-1, 1]], ['growth', [-1, 1]], ['fall', [1, -1]], ['before', [1, 0]], ['after', [0, 1]], ['name', []]]);

/**
 * @param {string} text from a link; an order that does not apply to this profile gives the default
 * @param {boolean} isDifferential
 * @returns {Sort}
 */
export function readSort(text, isDifferential) {
  const [wanted, kind] = text.replace(/^-/, '').split('.');
  const known = isDifferential ? [...SORT_FACTORS.keys()] : ['self', 'total', 'name'];
  const by = known.includes(wanted) ? wanted : known[0];
  return { by, kind: (isDifferential ? kind : by) === 'total' ? 'total' : 'self', reversed: text === `-${by}` || text === `-${by}.total` };
}

/**
 * @param {Sort} sort
 * @param {boolean} isDifferential
 */
export function sortText({ by, kind, reversed }, isDifferential) {
  const text = (reversed ? '-' : '') + by + (isDifferential && kind === 'total' ? '.total' : '');
  return text === readSort('', isDifferential).by ? '' : text;
}

/**
 * @param {FunctionWeights} weights
 * @param {Sort} sort
 */
export function rankFunctions(weights, { by, kind, reversed }) {
  const factors = SORT_FACTORS.get(by);
  let ranking = weights.ranked(by === 'name' ? by : kind, factors);
  if (by === 'growth' || by === 'fall') {
    // `ranked` goes by the size of a change. What went the other way belongs at the end, with the largest last.
    const opposed = new Set(ranking.filter((name) => {
      const [before, after] = weights.tree.columns.map((column) => weighExactly(column, weights.measure(kind, name)));
      return by === 'growth' ? after < before : after > before;
    }));
    ranking = [...ranking.filter((name) => !opposed.has(name)), ...[...opposed].reverse()];
  }
  return reversed ? ranking.reverse() : ranking;
}

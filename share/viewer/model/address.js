/**
 * A place is the state of the viewer that a link holds. It gives frames by name and not by number, so that the link
 * also works on another profile.
 * @typedef {object} Place
 * @property {string} view one of VIEW_KINDS
 * @property {string} subject raw name of the function whose callers or callees are shown
 * @property {string[]} zoom raw names from the root
 * @property {string[]} within in the other views, the top-down zoom that they cover
 * @property {string} nth in a chart, which sibling of that name each step of the top-down zoom is: numbers from 1, joined by dots
 * @property {string} widths one of WIDTH_KINDS
 * @property {string} query
 * @property {string} reading how the query is read: `text`, `regex`, or empty to try text first and then regex
 * @property {boolean} ignoreCase
 * @property {boolean} icicle
 * @property {boolean} byWidth
 * @property {boolean} table
 * @property {string} sort the order of the table, which interprets it; empty for its default
 * @property {string} metric its name
 * @property {string} range the time that counts, as `FROM..TO` in seconds; empty for all
 * @property {string} baseline a second range, which is the Before of a differential whose After is `range`
 * @property {string} window the stretch of time that the timeline and the chart show
 * @property {string} threads those that count, as ThreadNames writes them; empty for all
 * @property {boolean} lanes whether each thread has a lane of its own
 * @property {string} colourBy empty for the graph's own colours
 * @property {string} groupBy what a row of the table stands for; empty for a function
 * @property {string[]} hide whole names, for --hide
 * @property {string[]} ignore whole names, for --ignore
 * @property {string[]} focus whole names, for --focus
 * @property {boolean} mergeRecursion
 * @property {boolean} mergeThreads as --no-comm does
 */

export const VIEW_KINDS = ['top-down', 'bottom-up', 'callers', 'callees', 'chart'];
export const WIDTH_KINDS = ['before', 'after', 'both'];
const TEXT_FIELDS = /** @type {const} */ ([
  ['view', 'view'], ['f', 'subject'], ['s', 'query'], ['as', 'reading'], ['show', 'widths'], ['nth', 'nth'], ['sort', 'sort'],
  ['metric', 'metric'], ['t', 'range'], ['t0', 'baseline'], ['window', 'window'], ['thread', 'threads'], ['colour', 'colourBy'], ['group', 'groupBy'],
]);
const PATH_FIELDS = /** @type {const} */ ([['in', 'within'], ['z', 'zoom'], ['hide', 'hide'], ['ignore', 'ignore'], ['focus', 'focus']]);
const SWITCH_FIELDS = /** @type {const} */ ([
  ['i', 'ignoreCase'], ['icicle', 'icicle'], ['width', 'byWidth'], ['table', 'table'], ['lanes', 'lanes'],
  ['merge-recursion', 'mergeRecursion'], ['no-comm', 'mergeThreads'],
]);

/**
 * Unlike URLSearchParams this keeps `+`, which a regular expression needs.
 * @param {string} text
 */
function percentDecode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * @param {{ search: string, hash: string }} url the fragment overrules the query
 * @param {Place} home the defaults for fields that the URL lacks
 * @returns {Place}
 */
export function readPlace({ search, hash }, home) {
  const place = { ...home };
  for (const field of `${search.slice(1)}&${hash.slice(1)}`.split('&')) {
    const [key] = field.split('=');
    const value = field.slice(key.length + 1);
    for (const [known, property] of PATH_FIELDS) if (key === known) place[property] = value.split(';').map(percentDecode);
    for (const [known, property] of TEXT_FIELDS) if (key === known) place[property] = percentDecode(value);
    for (const [known, property] of SWITCH_FIELDS) if (key === known) place[property] = value !== '0';
  }
  if (!VIEW_KINDS.includes(place.view)) place.view = home.view;
  return place;
}

/**
 * Returns the URL of a place. The fields go in the fragment, because a server could refuse the long query of a deep
 * zoom.
 * @param {string} current the document's URL; query fields that are not ours are kept
 * @param {Place} place
 * @param {Place} home
 */
export function placeUrl(current, place, home) {
  const url = new URL(current);
  const fields = [];
  for (const [key, property] of TEXT_FIELDS) {
    if (place[property] !== home[property]) fields.push(`${key}=${encodeURIComponent(place[property])}`);
  }
  for (const [key, property] of SWITCH_FIELDS) {
    if (place[property] !== home[property]) fields.push(`${key}=${+place[property]}`);
  }
  for (const [key, property] of PATH_FIELDS) {
    if (place[property].length) fields.push(`${key}=${place[property].map(encodeURIComponent).join(';')}`);
  }
  /** @type {string[]} */
  const ours = [...TEXT_FIELDS, ...SWITCH_FIELDS, ...PATH_FIELDS].map(([key]) => key);
  url.search = url.search.slice(1).split('&').filter((field) => !ours.includes(field.split('=')[0])).join('&');
  url.hash = fields.join('&');
  return url.href;
}

/**
 * Whether a link from `--nameattr` may be followed: http, https, mailto or relative.
 * @param {string} href
 */
export function isSafeLink(href) {
  try {
    return href !== '' && /^(https?|mailto):$/.test(new URL(href, 'https://relative.invalid').protocol);
  } catch {
    return false;
  }
}

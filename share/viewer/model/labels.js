// The rules are in docs/svg-format.md. The static picture follows them too, and tests/vectors.tsv holds the two together.

const ELLIPSIS = '\u2026';
const SEPARATORS = '/.:`';
const SUFFIX = /^(cold|constprop|isra|llvm|lto_priv|part|so|(func)?\d+)$/;
const MIN_COLUMNS = 3;
export const LABEL_PADDING = 3;

/**
 * The longest start of a text that fits, cut between characters.
 * @param {string} text
 * @param {number} columns
 */
function fittingStart(text, columns) {
  let length = 0;
  let room = columns;
  while (length < text.length) {
    const code = text.codePointAt(length) ?? 0;
    room -= code < 0x1100 || (code >= 0x2000 && code <= 0x2dff) ? 1 : 2;
    if (room < 0) break;
    length += code > 0xffff ? 2 : 1;
  }
  return text.slice(0, length);
}

/**
 * A name without its source location and its generic arguments.
 * @param {string} name
 */
function shortName(name) {
  let short = '';
  let copied = 0;
  let opened = 0;
  let depth = 0;
  let parentheses = 0;
  let at = 0;
  for (; at < name.length; at++) {
    const character = name[at];
    if (character === '<') {
      if (!depth++) opened = at;
    } else if (character === '>' && depth && name[at - 1] !== '-') {
      if (!--depth && /[\w:]/.test(name.charAt(opened - 1))) {
        short += name.slice(copied, opened + 1) + ELLIPSIS;
        copied = at;
      }
    } else if (character === '(') {
      parentheses++;
    } else if (character === ')' && parentheses) {
      parentheses--;
    } else if (character === ' ' && !depth && !parentheses && /^[^ ]*[/:]/.test(name.slice(at + 1))) {
      break;
    }
  }
  return short + name.slice(copied, at);
}

/**
 * The length of a name without what compilers and linkers add to it.
 * @param {string} name
 */
function stemLength(name) {
  const words = name.replace(/\]$/, '').split('.');
  while (words.length > 1 && SUFFIX.test(words[words.length - 1])) words.pop();
  return words.join('.').length;
}

/**
 * @param {number} width of a frame, in pixels
 * @param {number} columnWidth
 */
export function labelColumns(width, columnWidth) {
  return Math.floor((width - 2 * LABEL_PADDING) / columnWidth);
}

/**
 * @param {string} name
 * @param {number} columns
 * @param {boolean} keepStart cut at the right, whatever that loses
 */
export function fitLabel(name, columns, keepStart) {
  if (columns < MIN_COLUMNS) return '';
  /** @type {(text: string) => boolean} */
  const fits = (text) => fittingStart(text, columns).length === text.length;
  if (fits(name)) return name;
  let shortest = name;
  if (!keepStart) {
    const short = (shortest = shortName(name));
    if (fits(short)) return short;
    for (let at = 1, end = stemLength(short); at < end; at++) {
      if (!SEPARATORS.includes(short[at - 1]) || SEPARATORS.includes(short[at])) continue;
      const ending = short.slice(at);
      if (fits(ending)) return ending;
      if ([...ending.slice(0, 2 * MIN_COLUMNS)].length >= MIN_COLUMNS) shortest = ending;
    }
  }
  return fittingStart(shortest, columns - 1) + ELLIPSIS;
}

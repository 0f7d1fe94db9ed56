// Fits names into frames, by the rules in docs/svg-format.md. flamegraph/label.c follows them too, and both are tested
// against tests/vectors.tsv.

const ELLIPSIS = '\u2026';
const SEPARATORS = '/.:` ';
const SUFFIX = /^(cold|const|constprop|isra|llvm|lto_priv|part|so|(func|gowrap|deferwrap)?\d+)$/;
/** V8 writes only a kind and a tier, such as `JS:~`, for a function that has no name. */
const NAMELESS = /^$|:[~^*+]?$/;
/** The start of a source location, as in `f /src/a.js:3`. Neither C++'s `a::b` nor Java's `Lambda/0x7f00` is one. */
const LOCATION = /:\/(?!\/)| [^ ]*?(\/(?!\d)|(?<!:):(?!:))/y;
/** As --group-by line spells it: `function:file.c:12`. The colon of a URL or a drive letter is not that one. */
const FILE_AND_LINE = /(?<=\w):(?!\/\/|\\)[^:. ]*\.[^: ]*:\d+$/;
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
 * Returns 1 if a bracket opens here, -1 if one closes, or else 0. The signs in `->` and `operator<<` are not brackets.
 * @param {string} name
 * @param {number} at
 */
function bracketAt(name, at) {
  switch (name[at]) {
    case '(': case '[': case '{': return 1;
    case ')': case ']': case '}': return -1;
    case '<': case '>':
      if (['-', 'operator', 'operator<', 'operator>', 'operator<='].some((text) => name.endsWith(text, at))) return 0;
      return name[at] === '<' ? 1 : -1;
    default: return 0;
  }
}

/**
 * Where the bracket that opens here is closed, or the name's length if it never is.
 * @param {string} name
 * @param {number} opening
 */
function closingOf(name, opening) {
  let at = opening;
  for (let depth = 0; at < name.length; at++) {
    depth += bracketAt(name, at);
    if (!depth) break;
  }
  return at;
}

/**
 * Whether the bracket that opens here holds the parameters or generic arguments of what precedes it.
 * @param {string} name
 * @param {number} at
 */
function opensArguments(name, at) {
  return /[\w>)=]/.test(name.charAt(at - 1)) || (name[at] === '<' && name.endsWith('::', at));
}

/**
 * @param {string} name
 * @param {number} at
 */
function startsLocation(name, at) {
  LOCATION.lastIndex = at;
  return (name[at] === ' ' || name[at] === ':') && LOCATION.test(name);
}

/**
 * A name without its arguments and its source location.
 * @param {string} name
 */
function shortName(name) {
  let short = '';
  let copied = 0;
  let at = 0;
  for (let depth = 0; at < name.length && (depth || !startsLocation(name, at)); at++) {
    const bracket = bracketAt(name, at);
    if (bracket > 0 && opensArguments(name, at)) {
      const closing = closingOf(name, at);
      if (closing > at + 1 && closing < name.length) {
        short += name.slice(copied, at + 1) + ELLIPSIS;
        copied = closing;
      }
      at = closing;
    } else if (bracket > 0 || depth) {
      depth += bracket;
    }
  }
  return short + name.slice(copied, at);
}

/**
 * Whether this part of a short name could be the function's own name.
 * @param {string} part
 * @param {boolean} followsSpace
 */
function isOwnName(part, followsSpace) {
  return part !== '' && !SUFFIX.test(part) && !part.startsWith('<' + ELLIPSIS) && !(followsSpace ? '{<[(&-' : '{').includes(part[0]);
}

/**
 * Where the function's own name starts: at the last part that isOwnName accepts. Separators within brackets do not end
 * a part.
 * @param {string} name
 */
function startOfOwnName(name) {
  let own = 0;
  for (let start = 0, at = 0; start < name.length; start = ++at) {
    for (; at < name.length && !SEPARATORS.includes(name[at]); at++) {
      if (bracketAt(name, at) > 0) at = closingOf(name, at);
    }
    if (isOwnName(name.slice(start, at), name[start - 1] === ' ')) own = start;
  }
  return own;
}

/** @param {string} name */
function startOfFileName(name) {
  const start = Math.max(name.lastIndexOf('/'), name.lastIndexOf(' ')) + 1;
  return start < name.length ? start : 0;
}

/**
 * The longest end that fits and holds the function's own name, or else the end that starts with that name.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function tellingEnd(name, fits) {
  const short = shortName(name.replace(FILE_AND_LINE, ''));
  const [text, latest] = NAMELESS.test(short) ? [name, startOfFileName(name)] : [short, startOfOwnName(short)];
  let inParentheses = false;
  for (let at = 0; at < latest; at++) {
    const startsPart = !at || (SEPARATORS.includes(text[at - 1]) && !SEPARATORS.includes(text[at]));
    if (startsPart && !inParentheses && fits(text.slice(at))) return text.slice(at);
    inParentheses = text[at] === '(' || (inParentheses && text[at] !== ')');
  }
  return text.slice(latest);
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
 * @param {boolean} keepStart whether to cut only the end off, even if the function's own name is lost
 */
export function fitLabel(name, columns, keepStart) {
  if (columns < MIN_COLUMNS) return '';
  /** @type {(text: string) => boolean} */
  const fits = (text) => fittingStart(text, columns).length === text.length;
  if (fits(name)) return name;
  const text = keepStart ? name : tellingEnd(name, fits);
  return fits(text) ? text : fittingStart(text, columns - 1) + ELLIPSIS;
}

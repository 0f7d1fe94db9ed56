// Matches regular expressions in time that is linear in the text. The browser's own matcher backtracks and cannot be
// interrupted, so one pattern on one long name could freeze the page. Here it is used only to test single characters,
// and for patterns that cannot backtrack.

/**
 * A Step is a state of an automaton. It consumes a character that matches `takes`, or requires a `check` of the
 * position to hold, or leads straight to its `next` steps.
 * @typedef {{ id: number, takes?: RegExp, check?: number, next: Step[] }} Step
 * @typedef {(automaton: Automaton, next: Step) => Step} Part builds the steps of a piece of a pattern, ahead of `next`
 * @typedef {(text: string) => (at: number) => unknown} Check says where in a text an anchor or a lookaround holds
 * @typedef {{ steps: Step[], accepts: boolean, after: Map<number, StepSet> }} StepSet all the steps reached at once
 */

const MOST_STEPS = 1000;
const MOST_CHECKS = 30;
const MOST_CACHED_MOVES = 20000;
const PATTERN_TOKEN = /\(\?(?:<?[=!]|<[^>]*>|[^:]*:)|\[(?:\\.|[^\]\\])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[a-zA-Z]|.)|(?:[*+?]|\{\d+,?\d*\})\??|./gs;
/** @type {Record<string, string | undefined>} */
const COUNTED_FORMS = { '*': '{0,}', '+': '{1,}', '?': '{0,1}' };

/** @type {(text: string, at: number) => boolean} */
const isWordEdge = (text, at) => /\w/.test(text.charAt(at - 1)) !== /\w/.test(text.charAt(at));

/** @type {Record<string, Check | undefined>} */
const ANCHORS = {
  '^': () => (at) => at === 0,
  $: (text) => (at) => at === text.length,
  '\\b': (text) => (at) => isWordEdge(text, at),
  '\\B': (text) => (at) => !isWordEdge(text, at),
};

/** Follows every way through a pattern at once, and remembers each move so that most characters cost one lookup. */
class Automaton {
  /**
   * @param {Part} part
   * @param {boolean} backward whether it reads from the end of the text
   * @param {{ steps: number }} made counts the steps of the whole pattern, including its lookarounds
   */
  constructor(part, backward, made) {
    this.backward = backward;
    this.made = made;
    /** @type {Check[]} */
    this.checks = [];
    /** @type {Map<string, StepSet>} */
    this.sets = new Map();
    this.moves = 0;
    /** @type {StepSet} */
    this.empty = { steps: [], accepts: false, after: new Map() };
    this.last = this.step([]);
    this.first = part(this, this.last);
  }

  /**
   * @param {Step[]} next
   * @param {RegExp} [takes]
   * @param {Check} [check]
   * @returns {Step}
   */
  step(next, takes, check) {
    if (check && !this.checks.includes(check)) this.checks.push(check);
    if (this.made.steps > MOST_STEPS || this.checks.length > MOST_CHECKS) throw new SyntaxError('The pattern is too large');
    return { id: this.made.steps++, takes, check: check && 1 << this.checks.indexOf(check), next };
  }

  /**
   * @param {StepSet} from
   * @param {string} character
   * @param {number} passed a bit for each check that holds after the character
   */
  move(from, character, passed) {
    if (++this.moves % MOST_CACHED_MOVES === 0) {
      this.sets.clear();
      this.empty.after.clear();
    }
    // A match may start anywhere, so the first step is always among those reached.
    const reached = new Set([this.first]);
    for (const { takes, next } of from.steps) if (takes?.test(character)) reached.add(next[0]);
    for (const { takes, check, next } of reached) {
      if (!takes && (!check || check & passed)) for (const step of next) reached.add(step);
    }
    const steps = [...reached];
    const key = steps.map(({ id }) => id).join();
    const set = this.sets.get(key) ?? { steps, accepts: reached.has(this.last), after: new Map() };
    this.sets.set(key, set);
    return set;
  }

  /**
   * Whether the text has a match.
   * @param {string} text
   * @param {Uint8Array} [ends] if given, gets a 1 wherever a match ends, and the result is always false
   */
  test(text, ends) {
    const holds = this.checks.map((check) => check(text));
    let set = this.empty;
    for (let read = 0; read <= text.length; read++) {
      const at = this.backward ? text.length - read : read;
      const code = read && text.charCodeAt(this.backward ? at : at - 1);
      let passed = 0;
      for (let i = 0; i < holds.length; i++) if (holds[i](at)) passed |= 1 << i;
      const key = passed * 0x10000 + code;
      let next = set.after.get(key);
      if (!next) set.after.set(key, (next = this.move(set, String.fromCharCode(code), passed)));
      set = next;
      if (!set.accepts) continue;
      if (!ends) return true;
      ends[at] = 1;
    }
    return false;
  }
}

/**
 * @param {Part} part
 * @param {number} least
 * @param {number} most
 * @returns {Part}
 */
function repeatedPart(part, least, most) {
  return (automaton, next) => {
    let first = next;
    if (most === Infinity) {
      first = automaton.step([next]);
      first.next.push(part(automaton, first));
    } else {
      for (let i = least; i < most; i++) first = automaton.step([part(automaton, first), next]);
    }
    for (let i = 0; i < least; i++) first = part(automaton, first);
    return first;
  };
}

/**
 * Makes the check for a lookahead or a lookbehind. A lookbehind holds wherever a match of its pattern ends. So does a
 * lookahead, if the text is read backward. One pass over the text thus answers for every position.
 * @param {string} opening such as `(?!`
 * @param {Part} part
 * @param {{ steps: number }} made
 * @returns {Check}
 */
function lookaround(opening, part, made) {
  const automaton = new Automaton(part, !opening.includes('<'), made);
  const wanted = +opening.endsWith('=');
  return (text) => {
    const ends = new Uint8Array(text.length + 1);
    automaton.test(text, ends);
    return (at) => ends[at] === wanted;
  };
}

/**
 * @param {string} pattern in JavaScript's syntax
 * @param {string} flags `i` or none
 * @returns {{ test: (text: string) => boolean }}
 * @throws {SyntaxError} with a message for the reader
 */
export function compilePattern(pattern, flags) {
  let native;
  try {
    native = new RegExp(pattern, flags);
  } catch {
    throw new SyntaxError('Not a valid regular expression');
  }
  // Without groups and repeats there is nothing to backtrack over.
  if (!/[(*+?{]/.test(pattern)) return native;
  const tokens = [...(pattern.match(PATTERN_TOKEN) ?? [])].reverse();
  if (tokens.length > MOST_STEPS) throw new SyntaxError('The pattern is too large');
  const made = { steps: 0 };

  /** @type {(token: string) => Part} */
  const readAtom = (token) => {
    if (/^(\\[1-9k]|\\c$|\(\?[-a-z])/.test(token)) throw new SyntaxError(`${token} is not supported`);
    const group = token[0] === '(' ? readChoice() : undefined;
    const check = group && /[=!]$/.test(token) ? lookaround(token, group, made) : ANCHORS[token];
    if (group && !check) return group;
    const takes = check ? undefined : new RegExp(token, flags);
    return (automaton, next) => automaton.step([next], takes, check);
  };

  /** @type {() => Part} */
  const readChoice = () => {
    /** @type {Part[][]} */
    const branches = [[]];
    for (let token = tokens.pop(); token && token !== ')'; token = tokens.pop()) {
      const parts = branches[0];
      const counts = /^\{(\d+)(,?)(\d*)/.exec(COUNTED_FORMS[token[0]] ?? token);
      if (token === '|') branches.unshift([]);
      else if (!counts) parts.push(readAtom(token));
      else parts.push(repeatedPart(parts.splice(-1)[0], +counts[1], counts[2] ? +(counts[3] || Infinity) : +counts[1]));
    }
    return (automaton, next) => automaton.step(branches.map((parts) =>
      (automaton.backward ? parts : [...parts].reverse()).reduce((step, part) => part(automaton, step), next)));
  };

  return new Automaton(readChoice(), false, made);
}

import { compilePattern } from './pattern.js';

/** @import { Place } from './address.js' */
/** @import { Names } from '../data/names.js' */

/**
 * Finds the names that a query matches, a few at a time. It depends only on the names, so its result stays valid when
 * the tree changes. Unless told how to read the query, it tries plain text first, and then a regular expression.
 */
export class Query {
  /**
   * @param {Names} names
   * @param {Place} place
   */
  constructor(names, { query, ignoreCase, reading }) {
    const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    this.names = names;
    this.text = query;
    this.flags = ignoreCase ? 'i' : '';
    /** Whether it would mean something else as a regular expression than as text. */
    this.isAmbiguous = literal !== query;
    this.mayBeRegex = this.isAmbiguous && reading !== 'text';
    this.isRegex = false;
    /** Why it cannot be used as a regular expression, if that was tried. */
    this.problem = '';
    /** 1 for each name that matches. */
    this.hits = new Uint8Array(names.count);
    /** @type {{ test: (text: string) => boolean }} */
    this.matcher = new RegExp(literal, this.flags);
    this.nextName = 1;
    if (this.mayBeRegex && reading === 'regex') this.readAsRegex();
  }

  readAsRegex() {
    this.isRegex = true;
    try {
      this.matcher = compilePattern(this.text, this.flags);
      this.nextName = 1;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.problem = error.message;
      this.nextName = this.names.count;
    }
  }

  /**
   * @param {number} deadline by `performance.now`
   * @returns {boolean} whether all names have been tried
   */
  advance(deadline) {
    const { names, hits } = this;
    while (this.nextName < names.count) {
      const name = this.nextName++;
      hits[name] = +this.matcher.test(names.unmarked(name));
      // Reading the clock costs more than looking for plain text in one name.
      if ((this.isRegex || name % 256 === 0) && performance.now() > deadline) return false;
    }
    if (this.isRegex || !this.mayBeRegex || hits.includes(1)) return true;
    this.readAsRegex();
    return this.advance(deadline);
  }
}

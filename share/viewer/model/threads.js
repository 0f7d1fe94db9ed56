/** @import { Thread } from '../data/samples.js' */

/**
 * Reads and writes a choice of threads: a list with commas, such as `worker,4711`. A name or an id stands for all the
 * threads that have it, and `#3` for the thread with that index. The empty list stands for all threads.
 */
export class ThreadNames {
  /** @param {Thread[]} threads */
  constructor(threads) {
    /** The ways to name each thread, best first. */
    this.words = threads.map(({ name, id }, index) => [name, id, `#${index}`].filter((word) => word && !word.includes(',')));
  }

  /**
   * @param {string} text
   * @returns {boolean[]} for each thread, whether the text names it
   */
  read(text) {
    const listed = new Set(text.split(','));
    return this.words.map((words) => words.some((word) => listed.has(word)));
  }

  /** @param {number[]} indexes */
  write(indexes) {
    const chosen = new Set(indexes);
    if (chosen.size === this.words.length) return '';
    const ofOthers = new Set(this.words.filter((_, index) => !chosen.has(index)).flat());
    return [...new Set(indexes.map((index) => this.words[index].find((word) => !ofOthers.has(word))))].join();
  }
}

import { placeUrl } from '../model/address.js';

/** @import { Graph } from './graph.js' */
/** @import { Model } from '../model/model.js' */

/** Browsers limit how often the history may be written, so scrolling is noted once it has paused. */
const SCROLL_PAUSE_MS = 250;

/** Writes the place to the browser's history. Each entry's state holds how far the graph was scrolled. */
export class Trail {
  /**
   * @param {Model} model
   * @param {Graph} graph
   */
  constructor(model, graph) {
    this.model = model;
    /** The `run` of the change that made the newest entry. More changes of that run replace the entry. */
    this.run = '';
    let timer = 0;
    graph.element.addEventListener('scroll', () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => this.write('replaceState', graph.offset()), SCROLL_PAUSE_MS);
    });
    addEventListener('popstate', () => (this.run = ''));
  }

  /**
   * @param {'pushState' | 'replaceState'} method
   * @param {number} offset
   * @param {string} [url]
   */
  write(method, offset, url) {
    try {
      history[method]({ offset }, '', url);
    } catch (error) {
      // A sandbox may forbid it. The graph works without.
      console.warn('flashover: the URL was not updated:', error);
    }
  }

  /**
   * @param {number} offsetBefore the scroll position at the place that was left
   * @param {number} offset
   * @param {{ replace?: boolean, run?: string }} options
   */
  record(offsetBefore, offset, { replace, run = '' }) {
    const url = placeUrl(location.href, this.model.place, this.model.home);
    if (url === location.href) return;
    const isNewEntry = !replace && !(run && run === this.run);
    if (isNewEntry) {
      this.run = run;
      this.write('replaceState', offsetBefore);
    }
    this.write(isNewEntry ? 'pushState' : 'replaceState', offset, url);
  }
}

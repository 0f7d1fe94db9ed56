import { html } from './dom.js';

/** @import { App } from './app.js' */
/** @import { KeyLine } from './keys.js' */

/** The view that lays stacks out along time. The App shows it in place of the graph. */
export class Chart {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.element = html('div', { class: 'fo-chart', hidden: '' });
    /** @type {KeyLine[]} lines for the help, whose keys work anywhere in the viewer */
    this.keys = [];
  }

  /** Called while it is the view, after each change of place, theme or size. */
  render() {}

  /**
   * While the chart is the view, it is offered each key first.
   * @param {KeyboardEvent} event
   * @returns {boolean} whether it used the key
   */
  handleKey(event) {
    return !event;
  }
}

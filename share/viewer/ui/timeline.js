import { html } from './dom.js';

/** @import { App } from './app.js' */
/** @import { KeyLine } from './keys.js' */

/** The strip above the graph, which shows activity over time. The App shows it if the profile has samples. */
export class Timeline {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.element = html('div', { class: 'fo-timeline', hidden: '' });
    /** @type {KeyLine[]} lines for the help, whose keys work anywhere in the viewer */
    this.keys = [];
  }

  /** Called after each change of place, selection, theme or width, but not before the first picture is painted. */
  render() {}
}

import { html } from './dom.js';

/** @import { App } from './app.js' */
/** @import { KeyLine } from './keys.js' */

/** The panel about the selected function. It shows and hides itself. */
export class FunctionPanel {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.element = html('div', { class: 'fo-function-panel', hidden: '' });
    /** @type {KeyLine[]} lines for the help, whose keys work anywhere in the viewer */
    this.keys = [];
  }

  /** Called after each change of place or selection. */
  render() {}
}

import { button, html } from './dom.js';
import { keyBindings } from './keys.js';

/** @import { App } from './app.js' */
/** @import { KeyLine } from './keys.js' */

/** The list of keys, shown over the graph. */
export class Help {
  /** @param {App} app */
  constructor(app) {
    /** @param {KeyLine} line */
    const row = ([meaning, keys]) => html('div', {},
      html('span', {}, meaning),
      ...Object.keys(keys).map((key) => html('kbd', {}, key.replace('Arrow', ''))));
    /** @type {HTMLElement[]} */
    const lines = keyBindings(app).map(row);
    if (app.model.profile.hasTimes) lines.push(html('header', {}, html('b', {}, 'In the chart')), ...app.chart.keys.map(row));
    this.element = html('div', { class: 'fo-help', role: 'dialog', 'aria-label': 'Keys', hidden: '' },
      html('header', {}, html('b', {}, 'Keys'), button('\u00d7', 'Close help', app.commands.toggleHelp)), ...lines);
  }

  /**
   * A click outside the open help closes it, and does nothing else.
   * @param {MouseEvent} event
   */
  closeIfOutside(event) {
    if (this.element.hidden || event.composedPath().includes(this.element)) return;
    event.stopPropagation();
    this.element.hidden = true;
  }
}

import { html } from './dom.js';
import { keyBindings } from './keys.js';

/** @import { Commands } from './commands.js' */

/** The list of keys, shown over the graph. */
export class Help {
  /** @param {Commands} commands */
  constructor(commands) {
    const lines = keyBindings(commands).map(([meaning, keys]) => html('div', {},
      html('span', {}, meaning),
      ...Object.keys(keys).map((key) => html('kbd', {}, key.replace('Arrow', '')))));
    this.element = html('div', { class: 'fo-help', role: 'dialog', 'aria-label': 'Keys', hidden: '' }, ...lines);
    this.element.addEventListener('click', commands.toggleHelp);
  }
}

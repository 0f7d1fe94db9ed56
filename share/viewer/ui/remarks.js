import { button, html } from './dom.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */

/** A line under the controls. It appears only when the graph shows less than a reader might expect. */
export class Remarks {
  /**
   * @param {Model} model
   * @param {Commands} commands
   */
  constructor(model, commands) {
    this.model = model;
    this.text = html('span', { role: 'status' });
    this.widen = button('Show all', 'Use the whole profile (0)', commands.widen);
    this.element = html('div', { class: 'fo-remarks' }, this.text, this.widen);
  }

  render() {
    const { missing, scope, topDown, tree, view } = this.model;
    const isPart = view !== topDown && scope.parent;
    const isEmpty = !view.root.total;
    this.text.textContent = this.text.title = [
      missing && `Not found here: ${missing}`,
      isEmpty && 'No stacks are left to show',
      isPart && `Only the zoomed part: ${tree.names.shown(scope.name)}`,
    ].filter(Boolean).join(' \u00b7 ');
    this.widen.hidden = !isPart;
    this.element.hidden = !missing && !isPart && !isEmpty;
  }
}

import { button, html, setPressed } from './dom.js';
import { kindsWithThreads } from '../model/reshape.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */

/** The buttons that reshape the profile and save it. They are hidden until `opener` is pressed. */
export class ReshapeBar {
  /**
   * @param {Model} model
   * @param {Commands} commands
   */
  constructor(model, commands) {
    this.model = model;
    this.forFunction = [
      button('Hide function', 'Remove the selected function, and keep its weight (H)', commands.hideFunction),
      button('Drop its stacks', 'Drop the stacks through the selected function (X)', commands.ignoreFunction),
      button('Keep its stacks', 'Keep only the stacks through the selected function (F)', commands.focusFunction),
    ];
    this.recursion = button('Merge recursion', 'Merge a frame into a caller of the same name (R)', commands.toggleRecursion);
    this.threads = button('Merge threads', 'Leave out the frames that name threads (T)', commands.toggleThreads);
    this.element = html('div', { class: 'fo-reshape', hidden: '' },
      ...this.forFunction, this.recursion, this.threads, button('Save as folded text', 'Save the stacks in view (S)', commands.save));
    this.opener = button('\u22ef', 'Reshape or save', () => {
      this.element.hidden = !this.element.hidden;
      this.threads.hidden = !kindsWithThreads(model.profile);
      this.render();
    });
  }

  render() {
    const { picked, place } = this.model;
    setPressed(this.opener, !this.element.hidden);
    for (const each of this.forFunction) each.setAttribute('aria-disabled', String(!picked));
    setPressed(this.recursion, place.mergeRecursion);
    setPressed(this.threads, place.mergeThreads);
  }
}

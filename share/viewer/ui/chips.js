import { button, html } from './dom.js';
import { briefName } from '../model/brief.js';

/** @import { Place } from '../model/address.js' */
/** @import { App } from './app.js' */

const CHIP_COLUMNS = 36;

/** @param {string} range as a Place holds it */
const secondsLabel = (range) => `${range.replace(/^\.\./, '0..').replace('..', '\u2013')} s`;

/**
 * Returns a chip for each thing that narrows or reshapes the profile. A chip is a label, the command-line option that
 * does the same, and the change of place that undoes it.
 * @param {Place} place
 */
function chipsOf(place) {
  /** @type {[string, string, Partial<Place>][]} */
  const chips = [];
  if (place.baseline) chips.push([`Before: ${secondsLabel(place.baseline)}`, `--time ${place.baseline}`, { baseline: '' }]);
  if (place.range) chips.push([`${place.baseline ? 'After' : 'Time'}: ${secondsLabel(place.range)}`, `--time ${place.range}`, { range: '' }]);
  if (place.threads) chips.push([`Threads: ${briefName(place.threads, CHIP_COLUMNS)}`, `--thread ${place.threads}`, { threads: '' }]);
  if (place.mergeThreads) chips.push(['Threads merged', '--no-comm', { mergeThreads: false }]);
  for (const [field, label] of /** @type {const} */ ([['focus', 'Only through'], ['ignore', 'Not through'], ['hide', 'Hidden']])) {
    for (const name of place[field]) {
      chips.push([`${label}: ${briefName(name, CHIP_COLUMNS)}`, `--${field} ${name}`, { [field]: place[field].filter((each) => each !== name) }]);
    }
  }
  if (place.mergeRecursion) chips.push(['Recursion merged', '--merge-recursion', { mergeRecursion: false }]);
  return chips;
}

/** The row of chips. It lies under the timeline, so that the timeline does not move when a drag adds one. */
export class Chips {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.element = html('div', { class: 'fo-chips' });
    this.shown = '';
  }

  removeLast() {
    const last = chipsOf(this.app.model.place).pop();
    if (last) this.app.go(last[2]);
  }

  render() {
    const { app } = this;
    const { place, baseline, baselineScale } = app.model;
    const chips = chipsOf(place);
    const key = JSON.stringify(chips);
    if (key === this.shown) return;
    this.shown = key;
    this.element.hidden = !chips.length;
    const scaling = `Before is scaled \u00d7${Number(baselineScale.toPrecision(5))} to After's length, so changes are in rate.`;
    this.element.replaceChildren(
      ...chips.map(([label, option, undo]) => button(label, `Remove ${option}`, () => {
        app.go(undo);
        app.commands.focusGraph();
      })),
      html('span', {}, baseline && baselineScale !== 1 ? scaling : ''));
  }
}

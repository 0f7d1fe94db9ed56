import { percentText } from '../model/amounts.js';
import { button, html } from './dom.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */

/** @param {Model} model */
function matchedText(model) {
  const { search, topDown, view, whole, zoom } = model;
  if (!search) return '';
  if (model.isDifferential && search.hits.includes(1)) {
    const pair = model.weighColumns(view.folding.matched(zoom, search));
    return `Matched${model.isZoomed() ? ' in zoom' : ''}: ${model.amounts.comparison(pair, 'readable').join(' \u00b7 ')}`;
  }
  const matched = topDown.matched(topDown.root, search);
  if (!matched) return 'No matches';
  const ofZoom = model.isZoomed() ? `${percentText(view.matched(zoom, search), zoom.total)} of zoom, ` : '';
  return `Matched: ${ofZoom}${percentText(matched, whole)} of all`;
}

/** The search field with its buttons, and the status that says what it found. The toolbar places both. */
export class SearchBox {
  /**
   * @param {Model} model
   * @param {Commands} commands
   */
  constructor(model, commands) {
    this.model = model;
    this.matchCase = button('Aa', 'Match case (a)', commands.toggleCase);
    this.input = html('input', { type: 'text', placeholder: 'Search  /', 'aria-label': 'Search names', spellcheck: 'false', autocapitalize: 'off' });
    this.input.addEventListener('input', () => commands.find(this.input.value));
    this.status = html('span', { class: 'fo-matched', role: 'status' });
    this.element = html('div', { class: 'fo-search' }, this.input, this.matchCase,
      button('\u2039', 'Previous match (N)', commands.previousMatch),
      button('\u203a', 'Next match (n)', commands.nextMatch));
  }

  render() {
    const { place } = this.model;
    this.matchCase.setAttribute('aria-pressed', String(!place.ignoreCase));
    if (this.input.value !== place.query) this.input.value = place.query;
    this.status.textContent = matchedText(this.model);
  }
}

import { percentText } from '../model/amounts.js';
import { button, html, setPressed } from './dom.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */

/** @param {Model} model */
function matchedText(model) {
  const { search, topDown, view, whole, zoom } = model;
  if (!search) return model.query ? 'Searching\u2026' : '';
  if (model.query?.problem) return `No matches. ${model.query.problem}`;
  if (model.isDifferential && search.hits.includes(1)) {
    const pair = model.weighColumns(view.folding.matched(zoom, search));
    return `Matched${model.isZoomed() ? ' in zoom' : ''}: ${model.amounts.comparison(pair, 'readable').join(' \u00b7 ')}`;
  }
  const matched = topDown.matched(topDown.root, search);
  if (!matched) return 'No matches';
  const ofZoom = model.isZoomed() ? `${percentText(view.matched(zoom, search), zoom.total)} of zoom, ` : '';
  return `Matched: ${ofZoom}${percentText(matched, whole)} of all`;
}

/** @param {Model} model */
function tourText({ tour, selected }) {
  if (!tour || tour.frames[tour.index] !== selected) return '';
  const [position, count] = [tour.index + 1, tour.frames.length].map((number) => number.toLocaleString('en-US'));
  return `${position} of ${count}${tour.isComplete ? '' : '+'}`;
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
    this.reading = button('Text', 'Read as text or as a regular expression (r)', commands.toggleReading);
    this.count = html('span', { class: 'fo-count', role: 'status' });
    this.input = html('input', { type: 'text', placeholder: 'Search  /', 'aria-label': 'Search names', spellcheck: 'false', autocapitalize: 'off' });
    this.input.addEventListener('input', () => commands.find(this.input.value));
    this.status = html('span', { class: 'fo-matched', role: 'status' });
    this.element = html('div', { class: 'fo-search' }, this.input, this.count, this.reading, this.matchCase,
      button('\u2039', 'Previous match (N)', commands.previousMatch),
      button('\u203a', 'Next match (n)', commands.nextMatch));
    // If a click moved the focus to a button, the next letters would run as shortcuts.
    this.element.addEventListener('mousedown', (event) => {
      if (event.target === this.matchCase || event.target === this.reading) this.input.focus();
      if (event.target !== this.input && document.activeElement === this.input) event.preventDefault();
    });
  }

  render() {
    const { place, query } = this.model;
    this.reading.hidden = !query?.isAmbiguous;
    this.reading.textContent = query?.isRegex ? 'Regex' : 'Text';
    setPressed(this.matchCase, !place.ignoreCase);
    if (this.input.value !== place.query) this.input.value = place.query;
    this.status.textContent = matchedText(this.model);
  }

  showCount() {
    this.count.textContent = tourText(this.model);
  }
}

import { percentText } from '../model/amounts.js';
import { briefAmount, briefChange, briefName, hasBriefUnit, selfChangeText } from '../model/brief.js';
import { weighExactly } from '../data/column.js';
import { button, html } from './dom.js';
import { FunctionWeights } from '../model/functions.js';
import { rankFunctions, readSort, sortText } from '../model/ranking.js';
import { NAME_COLUMN_PIXELS } from './room.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */
/** @import { Sort } from '../model/ranking.js' */

const PAGE_ROWS = 100;
const NAME_LINES = 2;
const NAME_PADDING_PIXELS = 18;
const PLAIN_HEADINGS = ['Self', 'Total', 'Function'];
const CHANGE_HEADINGS = ['Before', 'After', 'Change', 'Function'];

/** The panel that lists functions. It computes nothing until it is opened. */
export class FunctionTable {
  /**
   * @param {Model} model
   * @param {Commands} commands
   */
  constructor(model, commands) {
    this.model = model;
    this.commands = commands;
    this.element = html('div', { class: 'fo-functions' });
    this.sort = readSort('', model.isDifferential);
    this.limit = PAGE_ROWS;
    /** @type {FunctionWeights | undefined} */
    this.weights = undefined;
    /** @type {unknown[]} all that the rows depend on */
    this.inputs = [];
    /** @type {Map<number, HTMLElement>} */
    this.rowsByName = new Map();
    new ResizeObserver(() => this.fitNames()).observe(this.element);
  }

  render() {
    const { place, search, tree, scope, isDifferential } = this.model;
    this.element.hidden = !place.table;
    if (!place.table) return;
    const top = scope.nodes[0];
    if (top !== this.weights?.top || tree.columns !== this.weights.tree.columns) this.weights = new FunctionWeights(tree, top);
    const inputs = [this.weights, search?.hits, place.sort, tree.widths];
    if (inputs.some((input, i) => input !== this.inputs[i])) {
      this.inputs = inputs;
      this.sort = readSort(place.sort, isDifferential);
      this.limit = PAGE_ROWS;
      this.fill(this.weights);
      this.element.scrollTop = 0;
    }
    this.markPicked();
  }

  markPicked() {
    for (const [name, row] of this.rowsByName) row.classList.toggle('fo-picked', name === this.model.picked);
  }

  /** Moves the focus to the selected function's row, or else to the first. */
  focus() {
    (this.rowsByName.get(this.model.picked) ?? this.element.querySelector('tbody tr'))?.querySelector('button')?.focus();
  }

  /** @param {FunctionWeights} weights */
  fill(weights) {
    const { amounts, isDifferential, search } = this.model;
    const ranking = rankFunctions(weights, this.sort).filter((name) => search?.hits[name] ?? true);
    const listed = ranking.slice(0, this.limit);
    this.rowsByName = new Map(listed.map((name) => [name, this.row(weights, name)]));
    const more = button('Show more', 'List more functions', () => {
      this.limit *= 2;
      this.fill(weights);
      this.markPicked();
      this.rowsByName.get(ranking[listed.length])?.querySelector('button')?.focus();
    });
    more.hidden = ranking.length <= this.limit;
    const count = `${ranking.length.toLocaleString('en-US')} ${search ? 'matching ' : ''}function${ranking.length === 1 ? '' : 's'}`;
    const unit = amounts.unit && !hasBriefUnit(amounts) ? `, in ${amounts.unit}` : '';
    const caption = html('caption', {}, html('span', {}, `${count} in the ${weights.top ? 'zoom' : 'whole profile'}${unit}`));
    if (isDifferential) caption.append(this.choices());
    this.element.replaceChildren(html('table', {}, caption, html('thead', {}, this.headings()), html('tbody', {}, ...this.rowsByName.values())), more);
    this.fitNames();
  }

  fitNames() {
    const width = this.element.querySelector('th:last-child')?.clientWidth;
    if (!width) return;
    const columns = NAME_LINES * Math.floor((width - NAME_PADDING_PIXELS) / NAME_COLUMN_PIXELS);
    for (const name of this.element.querySelectorAll('td button')) name.textContent = briefName(name.getAttribute('title') ?? '', columns);
  }

  /**
   * @param {string} label
   * @param {string} hint
   * @param {Partial<Sort>} change
   */
  sortButton(label, hint, change) {
    return button(label, hint, () => {
      this.commands.sortTable(sortText({ ...this.sort, ...change }, this.model.isDifferential));
      // The button that had the focus has been replaced.
      [...this.element.querySelectorAll('button')].find((each) => each.title === hint)?.focus();
    });
  }

  /** The buttons that only a differential has. */
  choices() {
    const { by, kind } = this.sort;
    /** @type {(label: string, hint: string, change: Partial<Sort>) => HTMLElement} */
    const choice = (label, hint, change) => {
      const element = this.sortButton(label, hint, change);
      element.setAttribute('aria-pressed', String([by, kind].includes(label.toLowerCase())));
      return element;
    };
    return html('div', { class: 'fo-choices' },
      html('div', { class: 'fo-views' },
        choice('Self', 'Compare self weights', { kind: 'self' }),
        choice('Total', 'Compare total weights', { kind: 'total' })),
      choice('Growth', 'What grew most first', { by: 'growth', reversed: false }),
      choice('Fall', 'What shrank most first', { by: 'fall', reversed: false }));
  }

  headings() {
    const { sort } = this;
    return html('tr', {}, ...(this.model.isDifferential ? CHANGE_HEADINGS : PLAIN_HEADINGS).map((label) => {
      const by = label === 'Function' ? 'name' : label.toLowerCase();
      const heading = html('th', {}, this.sortButton(label, `Sort by ${by}`, { by, reversed: by === sort.by && !sort.reversed }));
      if (by === sort.by) heading.setAttribute('aria-sort', sort.reversed === (by === 'name') ? 'descending' : 'ascending');
      return heading;
    }));
  }

  /**
   * @param {FunctionWeights} weights
   * @param {number} name
   */
  changeCells(weights, name) {
    const { model } = this;
    const { amounts } = model;
    const pair = model.weighColumns(weights.measure(this.sort.kind, name));
    const [before, after] = pair;
    const change = after < before ? `\u2212${briefAmount(amounts, before - after)}` : (after > before ? '+' : '') + briefAmount(amounts, after - before);
    const relative = selfChangeText(briefChange(pair), model.weighColumns(weights.measure('total', name)));
    return [
      ...pair.map((weight) => html('td', { title: amounts.exact(weight) }, briefAmount(amounts, weight))),
      html('td', { title: amounts.change(pair, 'exact'), class: 'fo-change' }, html('span', {}, change), ' ', html('b', {}, relative)),
    ];
  }

  /**
   * @param {FunctionWeights} weights
   * @param {number} name
   */
  row(weights, name) {
    const { amounts, isDifferential, tree, whole, scope } = this.model;
    /** @param {'self' | 'total'} kind */
    const cell = (kind) => {
      const weight = weighExactly(tree.widths, weights.measure(kind, name));
      const share = percentText(Number(weight), weights.top ? scope.total : whole);
      const element = html('td', { title: amounts.exact(weight), class: 'fo-share' }, html('span', {}, briefAmount(amounts, weight)), ' ', html('b', {}, share));
      element.style.setProperty('--fo-share', share.replace('<', ''));
      return element;
    };
    const cells = isDifferential ? this.changeCells(weights, name) : [cell('self'), cell('total')];
    const row = html('tr', {}, ...cells, html('td', {}, html('button', { type: 'button', title: tree.names.shown(name) })));
    row.addEventListener('click', () => this.commands.pick(name));
    return row;
  }
}

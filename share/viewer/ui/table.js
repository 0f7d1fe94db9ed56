import { percentText, relativeText } from '../model/amounts.js';
import { weighExactly } from '../data/column.js';
import { button, html } from './dom.js';
import { FunctionWeights } from '../model/functions.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */

const PAGE_ROWS = 100;
const PLAIN_HEADINGS = ['Self', 'Total', 'Function'];
const CHANGE_HEADINGS = ['Before', 'After', 'Change', 'Function'];
/**
 * What each heading of a differential makes of the two columns.
 * @type {Record<string, number[] | undefined>}
 */
const FACTORS = { Before: [1, 0], After: [0, 1], Change: [-1, 1] };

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
    this.order = model.isDifferential ? 'Change' : 'Self';
    /** @type {'self' | 'total'} what is sorted by, and in a differential what is listed */
    this.kind = 'self';
    this.reversed = false;
    this.limit = PAGE_ROWS;
    /** @type {FunctionWeights | undefined} */
    this.weights = undefined;
    /** @type {Uint8Array | undefined} */
    this.filter = undefined;
    /** @type {Map<number, HTMLElement>} */
    this.rowsByName = new Map();
  }

  render() {
    const { place, search, tree, view, topDown, zoom } = this.model;
    this.element.hidden = !place.table;
    if (!place.table) return;
    const top = view === topDown ? zoom.nodes[0] : 0;
    const filter = search?.hits;
    if (top !== this.weights?.top || filter !== this.filter) {
      if (top !== this.weights?.top) this.weights = new FunctionWeights(tree, top);
      this.filter = filter;
      this.limit = PAGE_ROWS;
      this.fill(this.weights);
    }
    for (const [name, row] of this.rowsByName) row.classList.toggle('fo-picked', name === this.model.picked);
  }

  /** Moves the focus to the selected function's row, or else to the first. */
  focus() {
    (this.rowsByName.get(this.model.picked) ?? this.element.querySelector('tbody tr'))?.querySelector('button')?.focus();
  }

  /** @param {FunctionWeights} weights */
  fill(weights) {
    const ranking = weights.ranked(this.order === 'Function' ? 'name' : this.kind, FACTORS[this.order]).filter((name) => this.filter?.[name] ?? true);
    if (this.reversed) ranking.reverse();
    this.rowsByName.clear();
    const body = html('tbody');
    for (const name of ranking.slice(0, this.limit)) body.append(this.row(weights, name));
    const more = button('Show more', 'List more functions', () => {
      const firstNew = this.limit;
      this.limit *= 2;
      this.refill(weights, `tbody tr:nth-child(${firstNew + 1}) button`);
    });
    more.hidden = ranking.length <= this.limit;
    const count = `${ranking.length.toLocaleString('en-US')} ${this.filter ? 'matching ' : ''}function${ranking.length === 1 ? '' : 's'}`;
    const caption = html('caption', {}, `${count} in the ${weights.top ? 'zoom' : 'whole profile'}`);
    if (this.model.isDifferential) caption.append(this.kindButton(weights, 'self', 'Self'), this.kindButton(weights, 'total', 'Total'));
    this.element.replaceChildren(html('table', {}, caption, html('thead', {}, this.headings(weights)), body), more);
  }

  /**
   * @param {FunctionWeights} weights
   * @param {string} selector of the button that gets the focus, since the one that had it is replaced
   */
  refill(weights, selector) {
    this.fill(weights);
    this.render();
    const focused = /** @type {HTMLElement | null} */ (this.element.querySelector(selector));
    focused?.focus();
  }

  /**
   * @param {FunctionWeights} weights
   * @param {'self' | 'total'} kind
   * @param {string} label
   */
  kindButton(weights, kind, label) {
    const element = button(label, `Compare ${kind} weights`, () => {
      this.kind = kind;
      this.refill(weights, '[aria-pressed="true"]');
    });
    element.setAttribute('aria-pressed', String(kind === this.kind));
    return element;
  }

  /** @param {FunctionWeights} weights */
  headings(weights) {
    return html('tr', {}, ...(this.model.isDifferential ? CHANGE_HEADINGS : PLAIN_HEADINGS).map((order) => {
      const heading = html('th', {}, button(order, `Sort by ${order.toLowerCase()}`, () => {
        this.reversed = order === this.order && !this.reversed;
        this.order = order;
        if (!this.model.isDifferential) this.kind = order === 'Total' ? 'total' : 'self';
        this.refill(weights, '[aria-sort] button');
      }));
      if (order === this.order) heading.setAttribute('aria-sort', this.reversed === (order === 'Function') ? 'descending' : 'ascending');
      return heading;
    }));
  }

  /** @param {bigint[]} pair before and after */
  changeCells(pair) {
    const { amounts } = this.model;
    return [
      ...pair.map((weight) => html('td', { title: amounts.exact(weight) }, amounts.readable(weight))),
      html('td', { title: amounts.change(pair, 'exact'), class: 'fo-change' },
        html('span', {}, amounts.change(pair, 'readable')), ' ', html('b', {}, relativeText(pair[0], pair[1]))),
    ];
  }

  /**
   * @param {FunctionWeights} weights
   * @param {number} name
   */
  row(weights, name) {
    const { amounts, tree, whole, zoom } = this.model;
    /** @param {'self' | 'total'} kind */
    const cell = (kind) => {
      const weight = weighExactly(tree.widths, weights.measure(kind, name));
      const share = percentText(Number(weight), weights.top ? zoom.total : whole);
      const element = html('td', { title: amounts.exact(weight) }, html('span', {}, amounts.readable(weight)), ' ', html('b', {}, share));
      element.style.setProperty('--fo-share', share.replace('<', ''));
      return element;
    };
    const shown = tree.names.shown(name);
    const cells = this.model.isDifferential ? this.changeCells(this.model.weighColumns(weights.measure(this.kind, name))) : [cell('self'), cell('total')];
    const row = html('tr', {}, ...cells, html('td', {}, html('button', { type: 'button', title: shown }, shown)));
    row.addEventListener('click', () => this.commands.pick(name));
    this.rowsByName.set(name, row);
    return row;
  }
}

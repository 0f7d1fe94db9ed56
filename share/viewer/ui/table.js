import { percentText } from '../model/amounts.js';
import { briefAmount, briefChange, briefName, hasBriefUnit, selfChangeText } from '../model/brief.js';
import { weighExactly } from '../data/column.js';
import { button, capitalised, html, setPressed } from './dom.js';
import { FunctionWeights } from '../model/functions.js';
import { keptWhileSame } from '../model/kept.js';
import { heaviestFirst, originsOf } from '../model/origins.js';
import { rankFunctions, readSort, sortText } from '../model/ranking.js';
import { NAME_COLUMN_PIXELS } from './room.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */
/** @import { Sort } from '../model/ranking.js' */

const PAGE_ROWS = 100;
const NAME_LINES = 2;
const NAME_PADDING_PIXELS = 18;
const PLAIN_HEADINGS = ['Self', 'Total'];
const CHANGE_HEADINGS = ['Before', 'After', 'Change'];

/** The panel that lists functions, modules or files. It computes nothing until it is opened. */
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
    this.pickedGroup = 0;
    this.origins = originsOf(model);
    /** @type {(grouping: string) => void} changes what the rows stand for; OriginControls sets it */
    this.regroup = () => {};
    this.weights = keptWhileSame(() => [model.tree.columns, model.scope.nodes[0], this.grouping()], () =>
      (this.origins && this.grouping() ? new FunctionWeights(this.origins.groupedTree(this.grouping()), 0) : new FunctionWeights(model.tree, model.scope.nodes[0])));
    /** @type {unknown[]} all that the rows depend on */
    this.inputs = [];
    /** @type {Map<number, HTMLElement>} */
    this.rowsByName = new Map();
    new ResizeObserver(() => this.fitNames()).observe(this.element);
  }

  /** What rows can stand for besides functions. */
  groupings() {
    return this.origins?.groupings ?? [];
  }

  /** Empty if the rows are functions. */
  grouping() {
    return this.groupings().find((each) => each === this.model.place.groupBy) ?? '';
  }

  render() {
    const { place, search, tree, isDifferential } = this.model;
    this.element.hidden = !place.table;
    if (!place.table) return;
    const inputs = [this.weights(), search?.hits, place.sort, tree.widths];
    if (inputs.some((input, i) => input !== this.inputs[i])) {
      this.inputs = inputs;
      this.sort = readSort(place.sort, isDifferential);
      this.limit = PAGE_ROWS;
      this.pickedGroup = 0;
      this.fill(this.weights());
      this.element.scrollTop = 0;
    }
    this.markPicked();
  }

  pickedRow() {
    return this.grouping() ? this.pickedGroup : this.model.picked;
  }

  markPicked() {
    for (const [name, row] of this.rowsByName) row.classList.toggle('fo-picked', name === this.pickedRow());
  }

  /** Moves the focus to the selected function's row, or else to the first. */
  focus() {
    (this.rowsByName.get(this.pickedRow()) ?? this.element.querySelector('tbody tr'))?.querySelector('button')?.focus();
  }

  /** What the rows add up, for the caption. */
  coverage() {
    const { scope, range, baseline, chosenThreads, place } = this.model;
    const parts = [
      scope.nodes[0] && 'zoom',
      baseline ? 'two ranges' : range && 'time range',
      chosenThreads && 'chosen threads',
      place.focus.length + place.ignore.length && 'kept stacks',
    ];
    return new Intl.ListFormat('en').format(parts.filter(Boolean).map(String)) || 'whole profile';
  }

  /** @param {FunctionWeights} weights */
  fill(weights) {
    const { amounts, isDifferential } = this.model;
    const noun = this.grouping() || 'function';
    // A search matches functions, so it does not filter modules or files.
    const search = this.grouping() ? null : this.model.search;
    const ranking = rankFunctions(weights, this.sort).filter((name) => search?.hits[name] ?? true);
    const listed = ranking.slice(0, this.limit);
    this.rowsByName = new Map(listed.map((name) => [name, this.row(weights, name)]));
    const more = button('Show more', `List more ${noun}s`, () => {
      this.limit *= 2;
      this.fill(weights);
      this.markPicked();
      this.rowsByName.get(ranking[listed.length])?.querySelector('button')?.focus();
    });
    more.hidden = ranking.length <= this.limit;
    const count = `${ranking.length.toLocaleString('en-US')} ${search ? 'matching ' : ''}${noun}${ranking.length === 1 ? '' : 's'}`;
    const unit = amounts.unit && !hasBriefUnit(amounts) ? `, in ${amounts.unit}` : '';
    const caption = html('caption', {}, html('span', {}, `${count} in the ${this.coverage()}${unit}`));
    if (this.groupings().length) caption.append(this.groupChoices());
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
    return this.refillButton(label, hint, () => this.commands.sortTable(sortText({ ...this.sort, ...change }, this.model.isDifferential)));
  }

  /**
   * @param {string} label
   * @param {string} hint
   * @param {() => void} act fills the table anew
   */
  refillButton(label, hint, act) {
    return button(label, hint, () => {
      act();
      // The button that had the focus has been replaced.
      [...this.element.querySelectorAll('button')].find((each) => each.title === hint)?.focus();
    });
  }

  groupChoices() {
    return html('div', { class: 'fo-choices', role: 'group', 'aria-label': 'Group by' }, ...['', ...this.groupings()].map((grouping) => {
      const element = this.refillButton(capitalised(grouping || 'function'), `A row for each ${grouping || 'function'} (G)`, () => this.regroup(grouping));
      setPressed(element, grouping === this.grouping());
      return element;
    }));
  }

  /**
   * Selects a row's function. A module or a file has no frame in the graph, so its heaviest function is selected
   * instead.
   * @param {number} row
   */
  pick(row) {
    const { origins, model } = this;
    const grouping = this.grouping();
    if (!origins || !grouping) return this.commands.pick(row);
    const label = this.weights().tree.names.shown(row);
    const [hottest] = heaviestFirst(origins.addUp((origin) => origins.groupName(origin, grouping) === label && model.profile.frameNames[origin]));
    if (hottest) this.commands.pick(hottest[0]);
    this.pickedGroup = row;
    this.markPicked();
  }

  /** The buttons that only a differential has. */
  choices() {
    const { by, kind } = this.sort;
    /** @type {(label: string, hint: string, change: Partial<Sort>) => HTMLElement} */
    const choice = (label, hint, change) => {
      const element = this.sortButton(label, hint, change);
      setPressed(element, [by, kind].includes(label.toLowerCase()));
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
    const nameHeading = capitalised(this.grouping() || 'function');
    return html('tr', {}, ...[...(this.model.isDifferential ? CHANGE_HEADINGS : PLAIN_HEADINGS), nameHeading].map((label) => {
      const by = label === nameHeading ? 'name' : label.toLowerCase();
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
    const { amounts } = this.model;
    /** @param {'self' | 'total'} kind */
    const weighSides = (kind) => weights.tree.columns.map((column) => weighExactly(column, weights.measure(kind, name)));
    const pair = weighSides(this.sort.kind);
    const [before, after] = pair;
    const change = after < before ? `\u2212${briefAmount(amounts, before - after)}` : (after > before ? '+' : '') + briefAmount(amounts, after - before);
    const relative = selfChangeText(briefChange(pair), weighSides('total'));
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
    const { amounts, isDifferential, whole, scope } = this.model;
    const { tree } = weights;
    /** @param {'self' | 'total'} kind */
    const cell = (kind) => {
      const weight = weighExactly(tree.columns[0], weights.measure(kind, name));
      const share = percentText(Number(weight), scope.nodes[0] ? scope.total : whole);
      const element = html('td', { title: amounts.exact(weight), class: 'fo-share' }, html('span', {}, briefAmount(amounts, weight)), ' ', html('b', {}, share));
      element.style.setProperty('--fo-share', share.replace('<', ''));
      return element;
    };
    const cells = isDifferential ? this.changeCells(weights, name) : [cell('self'), cell('total')];
    const row = html('tr', {}, ...cells, html('td', {}, html('button', { type: 'button', title: tree.names.shown(name) })));
    row.addEventListener('click', () => this.pick(name));
    return row;
  }
}

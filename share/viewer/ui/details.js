import { isSafeLink } from '../model/address.js';
import { percentText } from '../model/amounts.js';
import { briefName, selfChangeText } from '../model/brief.js';
import { weigh, weighExactly } from '../data/column.js';
import { button, html } from './dom.js';
import { fitLabel } from '../model/labels.js';
import { originsOf } from '../model/origins.js';
import { NAME_COLUMN_PIXELS } from './room.js';

/** @import { Commands } from './commands.js' */
/** @import { Measure } from '../data/column.js' */
/** @import { Model } from '../model/model.js' */
/** @import { Frame } from '../model/view.js' */

const NAME_LINE_PIXELS = 16;
/** How much of a function's name goes into the label of a figure. */
const OWNER_COLUMNS = 16;

/** The bar under the graph, which describes one frame. */
export class Details {
  /**
   * @param {Model} model
   * @param {Commands} commands
   */
  constructor(model, commands) {
    this.model = model;
    this.nameType = html('span');
    this.nameText = html('b');
    this.origin = html('span', { class: 'fo-origin' });
    this.name = html('div', { class: 'fo-name' });
    this.nameColumns = Infinity;
    new ResizeObserver(([{ contentRect }]) => {
      const lines = Math.max(1, Math.floor(contentRect.height / NAME_LINE_PIXELS));
      this.nameColumns = lines * Math.floor(contentRect.width / NAME_COLUMN_PIXELS);
      this.fitName();
    }).observe(this.name);
    // A touch screen has no tooltip to give the whole name.
    this.nameText.addEventListener('click', () => {
      if (this.nameText.textContent !== this.nameText.title) this.nameText.textContent = this.nameText.title;
    });
    this.figures = html('div', { class: 'fo-figures' });
    this.notice = html('span', { class: 'fo-notice', role: 'status' });
    this.link = html('a', { rel: 'noopener' }, 'Open link');
    this.element = html('div', { class: 'fo-details' },
      html('div', { class: 'fo-described', 'aria-live': 'polite' }, this.name, this.figures),
      html('div', { class: 'fo-actions' }, this.notice, this.link,
        button('Copy name', 'Copy the name (c)', commands.copyName),
        button('Copy stack', 'Copy the stack (C)', commands.copyStack)));
  }

  fitName() {
    const { nameText, nameType, origin } = this;
    const columns = this.nameColumns - (nameType.textContent ?? '').length - 1;
    nameText.textContent = briefName(nameText.title, Math.max(Math.floor(columns / 2), columns - (origin.textContent ?? '').length));
  }

  /**
   * @param {Measure} measure
   * @param {boolean} inZoom
   */
  share(measure, inZoom) {
    const { amounts, tree, whole, zoom } = this.model;
    const weight = weighExactly(tree.widths, measure);
    const readable = amounts.readable(weight);
    const exact = amounts.exact(weight);
    const ofZoom = inZoom ? `, ${percentText(Number(weight), zoom.total)} of zoom` : '';
    return html('span', { title: exact },
      html('b', {}, readable),
      html('span', { class: 'fo-exact' }, exact === readable || !weight ? '' : ` (${exact})`),
      ` \u00b7 ${percentText(Number(weight), whole)} of all${ofZoom}`);
  }

  /**
   * @param {Measure} measure
   * @param {bigint[]} totals for each side, 0 only if the function certainly did not run there
   */
  comparison(measure, totals) {
    const { amounts } = this.model;
    const pair = this.model.weighColumns(measure);
    const [weights, change] = amounts.comparison(pair, 'readable');
    const exact = amounts.comparison(pair, 'exact');
    return html('span', { title: selfChangeText(exact.join(', '), totals) },
      `${weights} \u00b7 `, html('b', {}, selfChangeText(change, totals)),
      html('span', { class: 'fo-exact' }, exact[1] === change ? '' : ` \u00b7 ${amounts.change(pair, 'exact')}`));
  }

  /**
   * The label for what a frame's width measures. In the bottom-up and callers views that is not the frame's own total,
   * but the part of another function's weight that came through this frame.
   * @param {Frame} frame
   */
  widthLabel(frame) {
    const { place, tree } = this.model;
    const isBottomUp = place.view === 'bottom-up';
    if (!frame.parent || !(isBottomUp || place.view === 'callers')) return 'Total';
    const kind = isBottomUp ? 'Self' : 'Total';
    let owner = frame;
    while (owner.parent && owner.depth > Number(isBottomUp)) owner = owner.parent;
    return owner === frame ? kind : `${kind} of ${fitLabel(tree.names.shown(owner.name), OWNER_COLUMNS, false)} via here`;
  }

  /**
   * The table gives a whole function's figures, and the details give one frame's. While both are open, this explains
   * the difference, as in "one of its 12 frames".
   * @param {Frame} frame
   */
  amongNamesakes(frame) {
    const { place, scope, selected, topDown, tree, view } = this.model;
    if (!place.table || frame !== selected || !frame.name || view !== topDown) return '';
    const top = frame.nodes[0] >= scope.nodes[0] && frame.nodes[0] < tree.end[scope.nodes[0]] ? scope.nodes[0] : 0;
    let count = 0;
    let isHeaviest = true;
    for (let node = tree.lastOfName[frame.name]; node && node >= top; node = tree.earlier[node]) {
      const total = node < tree.end[top] ? weigh(tree.widths, view.folding.total([node])) : 0;
      if (total) count++;
      if (total > frame.total) isHeaviest = false;
    }
    return count > 1 ? `${isHeaviest ? 'the heaviest' : 'one'} of its ${count.toLocaleString('en-US')} frames` : '';
  }

  /** @param {Frame} frame */
  showFigures(frame) {
    const { model } = this;
    const { folding } = model.view;
    const inZoom = model.isZoomed() && frame.depth >= model.zoom.depth;
    const total = folding.total(frame.nodes);
    // Bottom-up has only self weights, which cannot tell whether a function ran.
    const totals = model.place.view === 'bottom-up' ? [1n, 1n] : model.weighColumns(total);
    /** @type {(className: string, label: string, measure: Measure) => HTMLElement} */
    const figure = (className, label, measure) => html('span', { class: className },
      `${label} `, model.isDifferential ? this.comparison(measure, totals) : this.share(measure, inZoom));
    this.figures.replaceChildren(figure('fo-total', this.widthLabel(frame), total), folding.self ? figure('fo-self', 'Self', folding.self(frame)) : '');
  }

  /** @param {Frame} frame */
  show(frame) {
    const { model, link } = this;
    const { title = '', href = '', target = '' } = model.settings.nameAttributes.get(frame.name) ?? {};
    this.nameType.textContent = frame.name ? model.settings.nameType : '';
    this.nameText.title = model.tree.names.shown(frame.name);
    this.origin.textContent = [this.amongNamesakes(frame), frame.name && originsOf(model)?.describe(frame)].filter(Boolean).map((part) => `\u00b7 ${part}`).join(' ');
    this.fitName();
    this.name.replaceChildren(this.nameType, ' ', this.nameText, ' ', html('span', {}, title), ' ', this.origin);
    this.showFigures(frame);
    this.notice.textContent = '';
    link.hidden = !isSafeLink(href);
    link.target = target || '_top';
    if (link.hidden) link.removeAttribute('href');
    else link.href = href;
  }
}

import { isSafeLink } from '../model/address.js';
import { percentText } from '../model/amounts.js';
import { weighExactly } from '../data/column.js';
import { button, html } from './dom.js';

/** @import { Commands } from './commands.js' */
/** @import { Measure } from '../data/column.js' */
/** @import { Model } from '../model/model.js' */
/** @import { Frame } from '../model/view.js' */

/** The bar under the graph, which describes one frame. */
export class Details {
  /**
   * @param {Model} model
   * @param {Commands} commands
   */
  constructor(model, commands) {
    this.model = model;
    this.name = html('div', { class: 'fo-name' });
    this.figures = html('div', { class: 'fo-figures' });
    this.notice = html('span', { class: 'fo-notice', role: 'status' });
    this.link = html('a', { rel: 'noopener' }, 'Open link');
    this.element = html('div', { class: 'fo-details' },
      html('div', { class: 'fo-described', 'aria-live': 'polite' }, this.name, this.figures),
      html('div', { class: 'fo-actions' }, this.notice, this.link,
        button('Copy name', 'Copy the name (c)', commands.copyName),
        button('Copy stack', 'Copy the stack (C)', commands.copyStack)));
  }

  /**
   * @param {string} label
   * @param {Measure} measure
   * @param {boolean} inZoom
   */
  figure(label, measure, inZoom) {
    const { amounts, tree, whole, zoom } = this.model;
    if (this.model.isDifferential) return this.comparison(label, measure);
    const weight = weighExactly(tree.widths, measure);
    const readable = amounts.readable(weight);
    const exact = amounts.exact(weight);
    const ofZoom = inZoom ? `, ${percentText(Number(weight), zoom.total)} of zoom` : '';
    return html('span', { class: `fo-${label.toLowerCase()}`, title: exact },
      `${label} `, html('b', {}, readable),
      html('span', { class: 'fo-exact' }, exact === readable || !weight ? '' : ` (${exact})`),
      ` \u00b7 ${percentText(Number(weight), whole)} of all${ofZoom}`);
  }

  /**
   * @param {string} label
   * @param {Measure} measure
   */
  comparison(label, measure) {
    const { amounts } = this.model;
    const pair = this.model.weighColumns(measure);
    const [weights, change] = amounts.comparison(pair, 'readable');
    const exact = amounts.comparison(pair, 'exact');
    return html('span', { class: `fo-${label.toLowerCase()}`, title: exact.join(', ') },
      `${label} ${weights} \u00b7 `, html('b', {}, change),
      html('span', { class: 'fo-exact' }, exact[1] === change ? '' : ` \u00b7 ${amounts.change(pair, 'exact')}`));
  }

  /** @param {Frame} frame */
  show(frame) {
    const { model, link } = this;
    const { folding } = model.view;
    const { title = '', href = '', target = '' } = model.settings.nameAttributes.get(frame.name) ?? {};
    const inZoom = model.isZoomed() && frame.depth >= model.zoom.depth;
    this.name.replaceChildren(
      html('span', {}, frame.name ? model.settings.nameType : ''), ' ',
      html('b', {}, model.tree.names.shown(frame.name)), ' ',
      html('span', {}, title));
    this.figures.replaceChildren(this.figure('Total', folding.total(frame.nodes), inZoom));
    if (folding.self) this.figures.append(this.figure('Self', folding.self(frame), inZoom));
    this.notice.textContent = '';
    link.hidden = !isSafeLink(href);
    link.target = target || '_top';
    if (link.hidden) link.removeAttribute('href');
    else link.href = href;
  }
}

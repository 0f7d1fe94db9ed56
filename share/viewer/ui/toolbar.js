import { VIEW_KINDS, WIDTH_KINDS } from '../model/address.js';
import { waitingFill } from './colours.js';
import { button, capitalised, html, setPressed } from './dom.js';
import { ReshapeBar } from './reshape_bar.js';

/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */
/** @import { SearchBox } from './search_box.js' */

const VIEW_HINTS = ['Stacks from their root', 'Stacks from their leaf', 'Who calls the selected function', 'What the selected function calls', 'Stacks along time'];
/** In the order of WIDTH_KINDS. */
const WIDTH_MEANINGS = ['before', 'after', 'before + after'];

/** @param {string[]} fills */
function waitingLegend(fills) {
  /** @param {string} fill */
  const swatch = (fill) => {
    const element = html('i', { class: 'fo-swatch' });
    element.style.background = fill;
    return element;
  };
  return html('span', { class: 'fo-legend' }, swatch(fills[0]), 'mostly running', swatch(waitingFill(fills, 0)), 'mostly waiting');
}

/**
 * The bar above the graph. The heading and the notes, which say how to read the graph, always show. Whatever is in
 * `controls` wraps onto more lines as needed, and in a small viewer is folded away behind one button.
 */
export class Toolbar {
  /**
   * @param {Model} model
   * @param {Commands} commands
   * @param {SearchBox} searchBox
   */
  constructor(model, commands, searchBox) {
    const { title } = model.settings;
    const { metrics, hasTimes } = model.profile;
    this.model = model;
    this.views = VIEW_KINDS.map((kind, i) =>
      button(capitalised(kind), `${VIEW_HINTS[i]} (${i + 1})`, () => commands.showView(kind)));
    this.views[VIEW_KINDS.indexOf('chart')].hidden = !hasTimes;
    this.widths = WIDTH_KINDS.map((kind) => button(capitalised(kind), `Widths from ${kind} (b)`, () => commands.showWidths(kind)));
    this.widthGroup = html('div', { class: 'fo-views', role: 'group', 'aria-label': 'Widths' }, ...this.widths);
    this.metrics = metrics.length > 1 ? metrics.map(({ name }) => button(name, `Weigh by ${name} (m)`, () => commands.showMetric(name))) : [];
    this.reshapeBar = new ReshapeBar(model, commands);
    this.about = html('span');
    this.title = html('div', { class: 'fo-title' }, html('b', {}, title), ' ', this.about);
    this.caveat = html('span', { class: 'fo-caveat' });
    this.waitingLegend = model.settings.waits ? waitingLegend(model.settings.fills) : html('span');
    this.scale = html('i');
    this.widthMeaning = html('span');
    const [fall, growth] = model.settings.negate ? ['red', 'blue'] : ['blue', 'red'];
    this.legend = html('span', { class: 'fo-legend', title: 'Colour is the change in total weight, from gone to new' },
      `${fall} shrank`, this.scale, `${growth} grew`, this.widthMeaning);
    this.inputOrder = html('span', { class: 'fo-legend' }, 'Input order \u2192 (not time)');
    this.table = button('Functions', 'Table of functions (t)', commands.toggleTable);
    this.icicle = button('Icicle', 'Root at the top (i)', commands.toggleIcicle);
    this.byWidth = button('By width', 'Widest frames first (w)', commands.toggleWidth);
    this.reset = button('Reset zoom', 'Back to the root (0)', commands.resetZoom);
    this.unfold = html('button', { type: 'button', class: 'fo-unfold', title: 'Show or hide the controls', 'aria-label': 'Controls', 'aria-expanded': 'false' });
    this.unfold.addEventListener('click', () => {
      this.unfold.setAttribute('aria-expanded', String(this.element.classList.toggle('fo-unfolded')));
    });
    this.controls = html('div', { class: 'fo-controls' },
      html('div', { class: 'fo-views' }, ...this.views),
      this.metrics.length ? html('div', { class: 'fo-views', role: 'group', 'aria-label': 'Metric' }, ...this.metrics) : '',
      hasTimes ? '' : this.widthGroup,
      this.table, this.icicle, this.byWidth, this.reset,
      html('div', { class: 'fo-extras' },
        this.reshapeBar.opener,
        button('\u25d0', 'Light or dark (d)', commands.toggleTheme),
        button('?', 'Help (?)', commands.toggleHelp)),
      this.reshapeBar.element);
    this.element = html('div', { class: 'fo-toolbar' },
      html('div', { class: 'fo-heading' },
        this.title,
        searchBox.status,
        searchBox.element,
        this.unfold),
      this.controls,
      html('div', { class: 'fo-notes' }, this.inputOrder, ...hasTimes ? [] : [this.legend, this.waitingLegend], this.caveat));
    // The controls that appear with a comparison go under the timeline, so that it does not move during a drag.
    /** @type {HTMLElement | ''} */
    this.footer = hasTimes ? html('div', { class: 'fo-notes fo-footer' }, this.widthGroup, this.legend, this.waitingLegend) : '';
  }

  /** @param {string[]} fills */
  showScale(fills) {
    this.scale.style.background = `linear-gradient(to ${this.model.settings.negate ? 'left' : 'right'}, ${fills})`;
  }

  render() {
    const { model } = this;
    const { place, settings, isDifferential } = model;
    const isChart = place.view === 'chart';
    this.views.forEach((element, i) => setPressed(element, VIEW_KINDS[i] === place.view));
    this.widths.forEach((element, i) => setPressed(element, WIDTH_KINDS[i] === place.widths));
    this.metrics.forEach((element, i) => setPressed(element, i === model.metricIndex));
    this.about.textContent = [settings.subtitle, model.metricIndex ? place.metric : settings.metric].filter(Boolean).join(' \u00b7 ');
    this.title.title = `${settings.title}\n${this.about.textContent}`;
    this.caveat.textContent = [settings.scalings.get(place.metric), settings.caveat].filter(Boolean).join(' ');
    // The chart draws what ran when, and no change.
    this.widthGroup.hidden = this.legend.hidden = !isDifferential || isChart;
    this.waitingLegend.hidden = !settings.waits || (isDifferential && !isChart) || place.colourBy !== '';
    this.unfold.textContent = capitalised(place.view);
    this.widthMeaning.textContent = `\u00b7 widths: ${WIDTH_MEANINGS[WIDTH_KINDS.indexOf(place.widths)]}`;
    setPressed(this.table, place.table);
    setPressed(this.icicle, place.icicle);
    setPressed(this.byWidth, model.view.byWidth);
    this.byWidth.hidden = model.view.inTimeOrder || isChart;
    this.inputOrder.hidden = !model.view.inTimeOrder;
    // This avoids the `disabled` attribute, because a disabled button that has the focus swallows keys.
    this.reset.setAttribute('aria-disabled', String(!model.zoom.parent && !(isChart && model.window)));
  }
}

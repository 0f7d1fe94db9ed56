import { readPlace } from '../model/address.js';
import { changeScale } from '../model/change_scale.js';
import { Chart } from './chart.js';
import { Chips } from './chips.js';
import { Copier } from './clipboard.js';
import { dimmedFills } from './colours.js';
import { commandsOf } from './commands.js';
import { Details } from './details.js';
import { html } from './dom.js';
import { FunctionPanel } from './function_panel.js';
import { Graph } from './graph.js';
import { Help } from './help.js';
import { listenToKeys } from './keys.js';
import { zoomShowing } from '../model/navigate.js';
import { OriginControls } from './origin_controls.js';
import { Pointer } from './pointer.js';
import { Remarks } from './remarks.js';
import { SearchBox } from './search_box.js';
import { FunctionTable } from './table.js';
import { Timeline } from './timeline.js';
import { Toolbar } from './toolbar.js';
import { Trail } from './trail.js';

/** @import { Place } from '../model/address.js' */
/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */
/** @import { Frame } from '../model/view.js' */

/**
 * @typedef {object} GoOptions
 * @property {Frame} [zoom]
 * @property {boolean} [replace] adds no step to the history
 * @property {string} [run] consecutive changes with the same `run`, such as those of one drag, share one step
 */

const DARK_BACKGROUND = '#1b1a19';
const SEARCH_SLICE_MS = 25;
/** A match that is stepped to is zoomed to if it has fewer pixels than this. */
const LEAST_MATCH_WIDTH = 24;

/** Joins the model to the parts on the screen. */
export class App {
  /**
   * @param {Model} model
   * @param {boolean} ownsHistory false if the graph is embedded in another page
   */
  constructor(model, ownsHistory) {
    this.model = model;
    this.ownsHistory = ownsHistory;
    this.dark = false;
    model.sliceMs = SEARCH_SLICE_MS;
    /** @type {Frame | undefined} the frame under the pointer; the details show it in place of the selection */
    this.hovered = undefined;
    /** @type {(() => void)[]} actions that wait for the search to finish */
    this.afterSearch = [];
    this.searchTimer = 0;
    /** @type {(() => void)[] | null} actions that wait for the rest of the profile to be inflated; null once it is */
    this.afterComplete = null;
    /**
     * Whether the first picture is on the screen. The timeline waits for that, because decoding the samples takes time.
     */
    this.isPainted = false;
    /** @type {{ change: Partial<Place>, options: GoOptions } | null} the changes that `goSoon` has gathered */
    this.pending = null;
    /** @type {Commands} */
    this.commands = commandsOf(this);
    this.searchBox = new SearchBox(model, this.commands);
    this.toolbar = new Toolbar(model, this.commands, this.searchBox);
    this.graph = new Graph(model);
    this.details = new Details(model, this.commands);
    this.table = new FunctionTable(model, this.commands);
    this.timeline = new Timeline(this);
    this.timeline.element.hidden = !model.profile.hasSamples;
    this.chips = new Chips(this);
    this.chart = new Chart(this);
    this.functionPanel = new FunctionPanel(this);
    this.originControls = new OriginControls(this);
    this.help = new Help(this);
    this.remarks = new Remarks(model, this.commands);
    this.toolbar.element.append(this.remarks.element);
    this.pointer = new Pointer(this);
    this.trail = ownsHistory ? new Trail(model, this.graph) : null;
    this.element = html('div', { class: 'fo-app', tabindex: -1 },
      html('div', { class: 'fo-top' }, this.toolbar.element, this.timeline.element, this.chips.element, this.toolbar.footer),
      html('div', { class: 'fo-body' }, this.graph.element, this.chart.element, this.functionPanel.element, this.table.element),
      this.details.element,
      this.help.element);
    this.copier = new Copier(this.element);
  }

  /**
   * Draws for the first time and starts to listen. The element must be in the document.
   * @param {boolean} ownsDocument whether the URL and all keys are meant for this graph
   * @param {(() => Promise<void>) | null} readRest inflates the rest of the profile, if only its start has been
   * @returns {Promise<void>} settles once the profile is complete. A failure of the first picture is thrown at once.
   */
  start(ownsDocument, readRest) {
    const { model, graph } = this;
    const { theme, searchColour, uiColour } = model.settings;
    const prefersDark = matchMedia('(prefers-color-scheme: dark)');
    const followUrl = () => {
      if (ownsDocument) model.go(readPlace(location, model.home));
      this.afterSearch = [];
      this.render(true);
      if (!this.trail || !history.state) return;
      graph.scrollTo(history.state.offset);
      graph.drawMissingRows();
    };
    this.element.style.setProperty('--fo-match', searchColour);
    this.element.style.setProperty('--fo-ui', uiColour);
    this.applyTheme(theme === 'auto' ? prefersDark.matches : theme === 'dark');
    followUrl();
    if (!model.picked) this.selectBestMatch();

    if (theme === 'auto') prefersDark.addEventListener('change', () => this.setDark(prefersDark.matches));
    if (ownsDocument) addEventListener('popstate', () => this.whenComplete(followUrl));
    listenToKeys(this, ownsDocument ? document.documentElement : this.element);
    this.element.addEventListener('click', (event) => this.help.closeIfOutside(event), { capture: true });
    new ResizeObserver(() => {
      if (graph.element.hidden) return;
      if (graph.availableWidth() === graph.width) graph.drawMissingRows();
      else this.render(false);
    }).observe(graph.element);
    new ResizeObserver(() => this.chart.element.hidden || this.render(false)).observe(this.chart.element);
    if (this.ownsHistory) this.picture().focus();
    if (readRest) this.afterComplete = [];
    return this.finishStarting(readRest);
  }

  /** @param {(() => Promise<void>) | null} readRest */
  async finishStarting(readRest) {
    // A task that is queued from a frame's callback runs once that frame is painted.
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    await readRest?.();
    const waiting = this.afterComplete ?? [];
    this.afterComplete = null;
    this.isPainted = true;
    this.renderTimeline();
    for (const act of waiting) act();
  }

  /** @param {() => void} act */
  whenComplete(act) {
    if (this.afterComplete) this.afterComplete.push(act);
    else act();
  }

  /** The element of the graph or of the chart, whichever is shown. */
  picture() {
    return (this.model.place.view === 'chart' ? this.chart : this.graph).element;
  }

  renderTimeline() {
    if (this.isPainted && this.model.profile.hasSamples) this.timeline.render();
  }

  /** Draws the parts that follow the selection. */
  renderSelection() {
    this.toolbar.reshapeBar.render();
    this.table.render();
    this.originControls.render();
    this.functionPanel.render();
    this.renderTimeline();
  }

  background() {
    return this.dark ? DARK_BACKGROUND : this.model.settings.background;
  }

  /** @param {boolean} moved whether the zoom or the view is new */
  render(moved) {
    this.pointer.park();
    this.searchBox.render();
    this.remarks.render();
    this.toolbar.render();
    this.chips.render();
    const isChart = this.model.place.view === 'chart';
    const hadFocus = document.activeElement === (isChart ? this.graph : this.chart).element;
    const wasChart = !this.chart.element.hidden;
    this.graph.element.hidden = isChart;
    this.chart.element.hidden = !isChart;
    if (hadFocus) this.commands.focusGraph();
    this.renderSelection();
    if (isChart) this.chart.render();
    else this.graph.render(this.background(), moved || wasChart);
    this.describe();
    clearTimeout(this.searchTimer);
    if (this.model.isSearching()) this.continueSearchSoon();
    else for (const act of this.afterSearch.splice(0)) act();
  }

  /** Between two slices of a search, the browser handles keys and paints. */
  continueSearchSoon() {
    this.searchTimer = window.setTimeout(() => {
      this.model.advanceSearch();
      if (this.model.isSearching()) this.continueSearchSoon();
      else this.render(false);
    });
  }

  /** @param {() => void} act */
  whenSearched(act) {
    if (this.model.isSearching()) this.afterSearch.push(act);
    else act();
  }

  selectBestMatch() {
    // What waited for an earlier query is no longer wanted.
    this.afterSearch = [];
    this.whenSearched(() => this.select(this.model.bestMatch()));
  }

  describe() {
    const { selected, tree, zoom } = this.model;
    const frame = this.hovered ?? selected;
    this.details.show(frame);
    if (!this.chart.element.hidden) this.details.figures.append(this.chart.timesOf(frame));
    this.searchBox.showCount();
    this.graph.markNamesakes();
    this.graph.outlineFrame(this.hovered ?? (frame === zoom ? undefined : frame));
    this.graph.element.title = this.hovered ? tree.names.shown(frame.name) : '';
  }

  /**
   * Changes the place, draws the result, and records it in the browser's history.
   * @param {Partial<Place>} change
   * @param {GoOptions} [options]
   */
  go(change, options = {}) {
    const { model, graph } = this;
    // A zoom or a search can do without the samples and the source text.
    if (this.afterComplete && Object.keys(change).some((field) => field !== 'query' && field !== 'reading')) {
      this.whenComplete(() => this.go(change, options));
      return;
    }
    const waiting = this.pending;
    this.pending = null;
    const before = model.zoom;
    const offset = graph.offset();
    model.go({ ...waiting?.change, ...change }, options.zoom);
    this.render(model.zoom !== before);
    this.trail?.record(offset, graph.offset(), options);
  }

  /**
   * Like `go`, for a drag or a wheel: the changes that come before the next frame are made as one.
   * @param {Partial<Place>} change
   * @param {GoOptions} [options]
   */
  goSoon(change, options = {}) {
    if (!this.pending) requestAnimationFrame(() => this.pending && this.go({}, this.pending.options));
    this.pending = { change: { ...this.pending?.change, ...change }, options };
  }

  /** @param {Frame} zoom */
  zoomTo(zoom) {
    this.go({}, { zoom });
  }

  /** @param {Frame | undefined} frame becomes the selection, which the details, the table and the commands act on */
  select(frame) {
    if (!frame) return;
    this.model.selected = frame;
    this.pointer.park();
    this.renderSelection();
    this.describe();
  }

  selectHovered() {
    if (!this.hovered || this.hovered === this.model.selected) return;
    this.model.selected = this.hovered;
    this.renderSelection();
    this.describe();
  }

  /**
   * Selects a frame and brings it into view.
   * @param {Frame | null | undefined} frame
   * @param {'matches' | 'arrows'} [run]
   */
  reveal(frame, run = 'arrows') {
    if (!frame) return;
    if (this.model.place.view === 'chart') {
      this.chart.reveal(frame, LEAST_MATCH_WIDTH);
      this.select(frame);
      return;
    }
    const width = this.graph.boxOf(frame)?.width ?? 0;
    const isAboveZoom = frame.depth < this.model.zoom.depth;
    if (run === 'matches' ? isAboveZoom || width < LEAST_MATCH_WIDTH : !width) this.go({}, { zoom: zoomShowing(frame), run });
    this.graph.scrollToShow(frame);
    this.select(frame);
  }

  /** @param {Frame | undefined} frame */
  hover(frame) {
    if (frame === this.hovered) return;
    this.hovered = frame;
    this.describe();
  }

  /** @param {boolean} dark */
  applyTheme(dark) {
    this.dark = dark;
    this.element.classList.toggle('fo-dark', dark);
    this.element.style.setProperty('--fo-paper', this.background());
    const { profile, settings } = this.model;
    const fills = profile.metrics[0].samples.length > 1 ? settings.fills : changeScale();
    this.graph.changeFills = dark ? dimmedFills(fills) : fills;
    this.toolbar.showScale(this.graph.changeFills);
  }

  /** @param {boolean} dark */
  setDark(dark) {
    this.applyTheme(dark);
    this.render(false);
  }

  /** @param {boolean} shown */
  showHelp(shown) {
    this.help.element.hidden = !shown;
    if (!shown) this.commands.focusGraph();
  }
}

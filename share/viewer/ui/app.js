import { placeUrl, readPlace } from '../model/address.js';
import { dimmedFills } from './colours.js';
import { commandsOf } from './commands.js';
import { Details } from './details.js';
import { html } from './dom.js';
import { Graph } from './graph.js';
import { Help } from './help.js';
import { keyAction } from './keys.js';
import { zoomShowing } from '../model/navigate.js';
import { SearchBox } from './search_box.js';
import { FunctionTable } from './table.js';
import { Toolbar } from './toolbar.js';

/** @import { Place } from '../model/address.js' */
/** @import { Commands } from './commands.js' */
/** @import { Model } from '../model/model.js' */
/** @import { Frame } from '../model/view.js' */

const DARK_BACKGROUND = '#1b1a19';

/** Joins the model to the parts on the screen, and keeps the selection. */
export class App {
  /**
   * @param {Model} model
   * @param {boolean} ownsHistory false if the graph is a guest in a page
   */
  constructor(model, ownsHistory) {
    this.model = model;
    this.ownsHistory = ownsHistory;
    this.dark = false;
    this.selected = model.zoom;
    /** @type {Frame | undefined} */
    this.hovered = undefined;
    /** The function last picked, in the graph or the table. */
    this.subject = 0;
    /** @type {Commands} */
    this.commands = commandsOf(this);
    this.searchBox = new SearchBox(model, this.commands);
    this.toolbar = new Toolbar(model, this.commands, this.searchBox);
    this.graph = new Graph(model);
    this.details = new Details(model, this.commands);
    this.table = new FunctionTable(model, this.commands);
    this.help = new Help(this.commands);
    this.element = html('div', { class: 'fo-app', tabindex: -1 },
      this.toolbar.element,
      html('div', { class: 'fo-body' }, this.graph.element, this.table.element),
      this.details.element,
      this.help.element);
  }

  /**
   * Draws for the first time and starts to listen. The element must be in the document.
   * @param {boolean} ownsDocument whether the URL and all keys are meant for this graph
   */
  start(ownsDocument) {
    const { model, graph } = this;
    const { theme, searchColour, uiColour } = model.settings;
    const prefersDark = matchMedia('(prefers-color-scheme: dark)');
    const followUrl = () => {
      if (ownsDocument) model.go(readPlace(location, model.home));
      this.render(true);
    };
    this.element.style.setProperty('--fo-match', searchColour);
    this.element.style.setProperty('--fo-ui', uiColour);
    this.applyTheme(theme === 'auto' ? prefersDark.matches : theme === 'dark');
    followUrl();

    if (theme === 'auto') prefersDark.addEventListener('change', () => this.setDark(prefersDark.matches));
    if (ownsDocument) addEventListener('popstate', followUrl);
    (ownsDocument ? document.documentElement : this.element).addEventListener('keydown', (event) => {
      const action = keyAction(this, event);
      if (!action) return;
      event.preventDefault();
      action();
    });
    graph.element.addEventListener('pointermove', (event) => {
      if (event.pointerType !== 'touch') this.hover(graph.frameAt(event));
    });
    graph.element.addEventListener('pointerleave', () => this.hover(undefined));
    graph.element.addEventListener('click', (event) => {
      const frame = graph.frameAt(event);
      if (frame) this.zoomTo(frame);
    });
    new ResizeObserver(() => {
      if (graph.availableWidth() === graph.width) graph.drawMissingRows();
      else this.render(false);
    }).observe(graph.element);
    if (this.ownsHistory) graph.element.focus();
  }

  /** The frame that the details describe and that commands act on. */
  current() {
    return this.hovered ?? this.selected;
  }

  background() {
    return this.dark ? DARK_BACKGROUND : this.model.settings.background;
  }

  /** @param {boolean} moved whether the zoom or the view is new */
  render(moved) {
    if (moved) {
      this.selected = this.model.zoom;
      this.subject = this.selected.name || this.subject;
    }
    this.hovered = undefined;
    this.searchBox.render();
    this.toolbar.render();
    this.table.render();
    this.graph.render(this.background(), moved);
    this.describe();
  }

  describe() {
    const frame = this.current();
    this.details.show(frame);
    this.graph.outlineFrame(this.hovered ?? (frame === this.model.zoom ? undefined : frame));
    this.graph.element.title = this.hovered ? this.model.tree.names.shown(frame.name) : '';
  }

  /**
   * @param {Partial<Place>} change
   * @param {{ zoom?: Frame, replace?: boolean }} [options] `replace` adds no step to the history
   */
  go(change, { zoom, replace } = {}) {
    const { model } = this;
    const before = model.zoom;
    model.go(change, zoom);
    this.render(model.zoom !== before);
    if (!this.ownsHistory) return;
    try {
      const url = placeUrl(location.href, model.place, model.home);
      if (url !== location.href) history[replace ? 'replaceState' : 'pushState'](null, '', url);
    } catch (error) {
      // A sandbox may forbid it, and browsers limit how often it is done. The graph works without.
      console.warn('flashover: the URL was not updated:', error);
    }
  }

  /** @param {Frame} zoom */
  zoomTo(zoom) {
    this.selected = zoom;
    this.subject = zoom.name || this.subject;
    this.go({}, { zoom });
  }

  /** @param {Frame | null | undefined} frame is brought into view */
  select(frame) {
    if (!frame) return;
    if (!this.graph.boxOf(frame)) this.zoomTo(zoomShowing(frame));
    this.selected = frame;
    this.subject = frame.name;
    this.hovered = undefined;
    this.graph.scrollToShow(frame);
    this.describe();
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
    if (!this.model.isDifferential) return;
    const { fills } = this.model.settings;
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
  }
}

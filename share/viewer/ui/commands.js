import { WIDTH_KINDS } from '../model/address.js';
import { html } from './dom.js';
import { foldedLines } from '../model/folded.js';
import { FunctionWeights, outermostCalls } from '../model/functions.js';
import { pickFocusedRow } from './keys.js';
import { kindsWithThreads } from '../model/reshape.js';
import { widestChild } from '../model/navigate.js';

/** @import { App } from './app.js' */
/** @import { Place } from '../model/address.js' */
/** @typedef {ReturnType<typeof commandsOf>} Commands */

/** A browser reads a download's bytes some time after the click, so its URL must stay valid for this long. */
const SAVE_MS = 60000;

/**
 * All that a reader can ask for, by button or by key.
 * @param {App} app
 */
export function commandsOf(app) {
  const { model } = app;
  const { names } = model.tree;
  /** @param {'icicle' | 'byWidth' | 'table'} property */
  const toggle = (property) => () => app.go({ [property]: !model.place[property] }, { replace: true });
  /** @param {boolean} backward */
  const stepMatch = (backward) => () => app.whenSearched(() => app.reveal(model.stepToMatch(backward), 'matches'));
  /** @param {string} text */
  const copy = async (text) => {
    const copied = await app.copier.copy(text);
    app.details.notice.textContent = copied ? 'Copied' : 'The browser refused to copy';
  };
  /** @type {(change: Partial<Place>, replace: boolean) => void} */
  const search = (change, replace) => {
    app.go(change, { replace });
    app.selectBestMatch();
  };
  const focusGraph = () => app.picture().focus({ preventScroll: true });
  const widen = () => app.go({ within: [], nth: '' });
  const resetZoom = () => {
    if (model.place.view === 'chart') app.go({ window: '' }, { zoom: model.view.root });
    else if (model.zoom.parent || !model.place.within.length) app.zoomTo(model.view.root);
    else widen();
  };
  /** @param {number} name */
  const isInScope = (name) => outermostCalls(model.tree, name, model.scope.nodes[0]).length > 0;
  /** @param {string} widths */
  const showWidths = (widths) => app.go({ widths });
  /** @param {string} metric */
  const showMetric = (metric) => app.go({ metric });
  /** @param {'hide' | 'ignore' | 'focus'} field */
  const addPicked = (field) => () => {
    const name = names.raw(model.picked);
    if (name && !model.place[field].includes(name)) app.go({ [field]: [...model.place[field], name] });
  };
  const { metrics } = model.profile;
  return {
    showMetric,
    nextMetric: () => showMetric(metrics[(model.metricIndex + 1) % metrics.length].name),
    hideFunction: addPicked('hide'),
    ignoreFunction: addPicked('ignore'),
    focusFunction: addPicked('focus'),
    toggleRecursion: () => app.go({ mergeRecursion: !model.place.mergeRecursion }),
    toggleThreads: () => kindsWithThreads(model.profile) && app.go({ mergeThreads: !model.place.mergeThreads }),
    removeChip: () => app.chips.removeLast(),
    showWidths,
    focusGraph,
    widen,
    resetZoom,
    nextWidths: () => showWidths(WIDTH_KINDS[(WIDTH_KINDS.indexOf(model.place.widths) + 1) % WIDTH_KINDS.length]),
    toggleCase: () => search({ ignoreCase: !model.place.ignoreCase }, true),
    toggleReading: () => model.query?.isAmbiguous && search({ reading: model.query.isRegex ? 'text' : 'regex' }, true),
    toggleIcicle: toggle('icicle'),
    toggleWidth: () => model.view.inTimeOrder || toggle('byWidth')(),
    toggleTable: toggle('table'),
    toggleTheme: () => app.setDark(!app.dark),
    toggleHelp: () => app.showHelp(Boolean(app.help.element.hidden)),
    nextMatch: stepMatch(false),
    previousMatch: stepMatch(true),
    copyName: () => copy(names.shown(model.selected.name)),
    copyStack: () => copy(model.stack(model.selected)),
    zoomIn: () => app.zoomTo(model.selected),
    zoomOut: () => app.zoomTo(model.zoom.parent ?? model.zoom),

    /** @param {string} query */
    find(query) {
      // One step of history for a search, not one for each letter.
      search({ query, reading: query && model.place.reading }, Boolean(query && model.place.query));
    },

    /** @param {number} name of the function to select */
    pick(name) {
      if (!isInScope(name) && model.view !== model.topDown) widen();
      if (model.place.subject) app.go({ subject: names.raw(name), zoom: [] }, { run: 'picks' });
      const find = () => model.frameOf(name, model.zoom) ?? model.frameOf(name, model.view.root);
      // A differential's table also lists functions that have no width on the side that is drawn.
      if (model.place.widths !== 'both' && !find()) showWidths('both');
      app.select(find());
    },

    /** @param {string} sort the table's order, as `sortText` writes it */
    sortTable: (sort) => app.go({ sort }, { replace: true }),

    save() {
      const href = URL.createObjectURL(new Blob(foldedLines(model), { type: 'text/plain' }));
      // Folded text cannot hold its metric, or say that a column is scaled, so the file's name does.
      const words = [model.place.metric || 'stacks', model.amounts.isBeforeScaled && 'before-scaled'];
      html('a', { href, download: `${words.filter(Boolean).join('-')}.folded` }).click();
      setTimeout(() => URL.revokeObjectURL(href), SAVE_MS);
    },

    visitTable() {
      const wasInTable = app.table.element.contains(document.activeElement);
      if (wasInTable || !model.place.table) toggle('table')();
      if (wasInTable) return focusGraph();
      app.table.focus();
      if (!model.picked) pickFocusedRow();
    },

    focusSearch() {
      app.searchBox.input.focus();
      app.searchBox.input.select();
    },

    /** @param {string} view */
    showView(view) {
      if (view === 'chart' && !model.profile.hasTimes) return;
      app.whenSearched(() => {
        const { picked, scope, topDown } = model;
        const needsSubject = view === 'callers' || view === 'callees';
        const name = needsSubject ? picked || new FunctionWeights(model.tree, scope.nodes[0]).ranked('self')[0] : 0;
        // If the function is not within the zoom, as a caller of the zoomed frame is not, the view covers the whole
        // profile.
        const path = name && !isInScope(name) ? [] : topDown.path(scope);
        app.go({ view, subject: name ? names.raw(name) : '', zoom: view === 'top-down' || view === 'chart' ? path : [], within: path });
        app.select(model.frameOf(picked, model.zoom));
      });
    },

    /** @param {boolean} up on the screen */
    moveVertically(up) {
      const frame = model.selected;
      app.reveal(up === model.place.icicle ? frame.parent : widestChild(model.view, frame));
    },

    /** @param {number} direction */
    moveSideways(direction) {
      app.reveal(app.graph.beside(model.selected, direction));
    },

    dismiss() {
      if (!app.help.element.hidden) app.showHelp(false);
      else if (model.place.query) app.go({ query: '', reading: '' });
      else resetZoom();
    },
  };
}

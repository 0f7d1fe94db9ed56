import { WIDTH_KINDS } from '../model/address.js';
import { copyText } from './dom.js';
import { FunctionWeights } from '../model/functions.js';
import { adjacentMatch, widestChild } from '../model/navigate.js';

/** @import { App } from './app.js' */
/** @typedef {ReturnType<typeof commandsOf>} Commands */

/**
 * All that a reader can ask for, by button or by key.
 * @param {App} app
 */
export function commandsOf(app) {
  const { model } = app;
  const { names } = model.tree;
  /** @param {'ignoreCase' | 'icicle' | 'byWidth' | 'table'} property */
  const toggle = (property) => () => app.go({ [property]: !model.place[property] }, { replace: true });
  /** @param {boolean} backward */
  const stepMatch = (backward) => () => {
    if (model.search) app.select(adjacentMatch(model.view, model.search, app.selected, backward));
  };
  /** @param {string} text */
  const copy = async (text) => {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const copied = await copyText(text, app.element);
    focused?.focus();
    app.details.notice.textContent = copied ? 'Copied' : 'The browser refused to copy';
  };
  /** @param {string} widths */
  const showWidths = (widths) => app.go({ widths });
  return {
    showWidths,
    nextWidths: () => showWidths(WIDTH_KINDS[(WIDTH_KINDS.indexOf(model.place.widths) + 1) % WIDTH_KINDS.length]),
    toggleCase: toggle('ignoreCase'),
    toggleIcicle: toggle('icicle'),
    toggleWidth: () => model.view.inTimeOrder || toggle('byWidth')(),
    toggleTable: toggle('table'),
    toggleTheme: () => app.setDark(!app.dark),
    toggleHelp: () => app.showHelp(Boolean(app.help.element.hidden)),
    nextMatch: stepMatch(false),
    previousMatch: stepMatch(true),
    copyName: () => copy(names.shown(app.current().name)),
    copyStack: () => copy(model.stack(app.current())),
    zoomIn: () => app.zoomTo(app.current()),
    zoomOut: () => app.zoomTo(model.zoom.parent ?? model.zoom),
    resetZoom: () => app.zoomTo(model.view.root),

    /** @param {string} query */
    find(query) {
      // One step of history for a search, not one for each letter.
      app.go({ query }, { replace: Boolean(query && model.place.query) });
    },

    /** @param {number} name of the function to select */
    pick(name) {
      model.picked = app.subject = name;
      app.render(false);
    },

    /** @param {string} sort the table's order, in its own words */
    sortTable: (sort) => app.go({ sort }, { replace: true }),

    focusSearch() {
      app.searchBox.input.focus();
      app.searchBox.input.select();
    },

    /** @param {string} view */
    showView(view) {
      let subject = '';
      if (view === 'callers' || view === 'callees') {
        const name = app.hovered?.name || app.subject || new FunctionWeights(model.tree, 0).ranked('self')[0];
        if (name) subject = names.raw(name);
      }
      app.go({ view, subject, zoom: [] });
    },

    /** @param {boolean} up on the screen */
    moveVertically(up) {
      const frame = app.current();
      app.select(up === model.place.icicle ? frame.parent : widestChild(model.view, frame));
    },

    /** @param {number} direction */
    moveSideways(direction) {
      app.select(app.graph.beside(app.current(), direction));
    },

    dismiss() {
      if (!app.help.element.hidden) app.showHelp(false);
      else if (model.place.query) app.go({ query: '' });
      else app.zoomTo(model.view.root);
    },
  };
}

import { VIEW_KINDS } from '../model/address.js';

/** @import { App } from './app.js' */
/** @typedef {[string, Record<string, () => void>]} KeyLine a line of the help, and the keys behind it */

const TABLE_ROW = '.fo-functions tbody tr';

/**
 * The viewer's own keys, and those that its parts add.
 * @param {App} app
 * @returns {KeyLine[]}
 */
export function keyBindings({ commands, model, timeline, originControls }) {
  const { hasSamples, hasTimes } = model.profile;
  const views = VIEW_KINDS.filter((kind) => hasTimes || kind !== 'chart');
  /** @type {KeyLine[]} */
  const metricKeys = model.profile.metrics.length > 1 ? [['Next metric', { m: commands.nextMetric }]] : [];
  return [
    ['Move between frames', {
      ArrowUp: () => commands.moveVertically(true),
      ArrowDown: () => commands.moveVertically(false),
      ArrowLeft: () => commands.moveSideways(-1),
      ArrowRight: () => commands.moveSideways(1),
    }],
    ['Zoom to the frame (or click it)', { Enter: commands.zoomIn }],
    ['Zoom out one level', { Backspace: commands.zoomOut }],
    ['Reset the zoom', { 0: commands.resetZoom }],
    ['Search (or Ctrl-F)', { '/': commands.focusSearch }],
    ['Next and previous match, heaviest first', { n: commands.nextMatch, N: commands.previousMatch }],
    ['Match or ignore case', { a: commands.toggleCase }],
    ['Read the search as text or as a regular expression', { r: commands.toggleReading }],
    ['Clear the search, then the zoom', { Escape: commands.dismiss }],
    [`Top-down, bottom-up, callers, callees${hasTimes ? ', chart' : ''}`, Object.fromEntries(views.map((kind, i) => [i + 1, () => commands.showView(kind)]))],
    ['Go to the table of functions, or close it', { t: commands.visitTable }],
    ['Go back to the graph', { g: commands.focusGraph }],
    ['Flame or icicle', { i: commands.toggleIcicle }],
    ['Sort by name or width', { w: commands.toggleWidth }],
    ['Widths of a differential: before, after, both', { b: commands.nextWidths }],
    ['Copy the name or the stack', { c: commands.copyName, C: commands.copyStack }],
    ...metricKeys,
    ['Hide the function; drop or keep its stacks', { H: commands.hideFunction, X: commands.ignoreFunction, F: commands.focusFunction }],
    ['Merge recursion, or threads', { R: commands.toggleRecursion, T: commands.toggleThreads }],
    ['Remove the last chip', { U: commands.removeChip }],
    ['Save as folded text', { S: commands.save }],
    ...(hasSamples ? timeline.keys : []),
    ...originControls.keys,
    ['Light or dark', { d: commands.toggleTheme }],
    ['This help', { '?': commands.toggleHelp }],
  ];
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined} what the key does, unless it is left to the browser
 */
function keyAction(app, event) {
  const { commands, help, searchBox, table } = app;
  const { key } = event;
  const target = /** @type {Element} */ (event.target);
  if (event.isComposing) return undefined;
  // AltGr, which some layouts need for / and ?, is reported as Ctrl with Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) return key === 'f' && !event.altKey ? commands.focusSearch : undefined;
  if (target === searchBox.input) {
    if (key === 'Enter') return event.shiftKey ? commands.previousMatch : commands.nextMatch;
    return key === 'Escape' ? commands.focusGraph : undefined;
  }
  if (key === 'Enter' && target.closest('button, a')) return undefined;
  if (key === 'Escape' && help.element.hidden && table.element.contains(target)) return commands.focusGraph;
  const row = target.closest(TABLE_ROW);
  if (row && (key === 'ArrowUp' || key === 'ArrowDown')) {
    return () => {
      const next = (key === 'ArrowUp' ? row.previousElementSibling : row.nextElementSibling)?.querySelector('button');
      next?.focus();
      next?.click();
    };
  }
  const lines = [...(app.chart.element.hidden ? [] : app.chart.keys), ...keyBindings(app)];
  const names = event.shiftKey ? [`Shift-${key}`, key] : [key];
  const action = names.flatMap((name) => lines.map(([, keys]) => keys[name])).find(Boolean);
  if (!action || !key.startsWith('Arrow')) return action;
  return () => {
    // Moving the focus makes a later Enter zoom, instead of pressing the button that was last used.
    commands.focusGraph();
    action();
  };
}

/** Selects the function whose row has the focus, if one has. */
export function pickFocusedRow() {
  document.activeElement?.closest(TABLE_ROW)?.querySelector('button')?.click();
}

/**
 * Handles the keys. Those that the viewer uses, and anything typed in its search box, do not reach the surrounding
 * page.
 * @param {App} app
 * @param {HTMLElement} element
 */
export function listenToKeys(app, element) {
  const used = new Set();
  element.addEventListener('keydown', (event) => {
    const action = keyAction(app, event);
    const isTyped = event.target === app.searchBox.input && event.key !== 'Tab';
    used.delete(event.code);
    if (!action && !isTyped) return;
    used.add(event.code);
    event.stopPropagation();
    if (!action) return;
    event.preventDefault();
    app.selectHovered();
    action();
  });
  for (const type of /** @type {const} */ (['keypress', 'keyup'])) {
    element.addEventListener(type, (event) => {
      if (used.has(event.code)) event.stopPropagation();
      if (event.key === 'Tab') pickFocusedRow();
    });
  }
}

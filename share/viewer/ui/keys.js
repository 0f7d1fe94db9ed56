import { VIEW_KINDS } from '../model/address.js';

/** @import { App } from './app.js' */
/** @import { Commands } from './commands.js' */

/**
 * Each entry is a line of the help, and the keys behind it.
 * @param {Commands} commands
 * @returns {[string, Record<string, () => void>][]}
 */
export function keyBindings(commands) {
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
    ['Search by regular expression (or Ctrl-F)', { '/': commands.focusSearch }],
    ['Next and previous match', { n: commands.nextMatch, N: commands.previousMatch }],
    ['Match or ignore case', { a: commands.toggleCase }],
    ['Clear the search, then the zoom', { Escape: commands.dismiss }],
    ['Top-down, bottom-up, callers, callees', Object.fromEntries(VIEW_KINDS.map((kind, i) => [i + 1, () => commands.showView(kind)]))],
    ['Table of functions', { t: commands.toggleTable }],
    ['Flame or icicle', { i: commands.toggleIcicle }],
    ['Sort by name or width', { w: commands.toggleWidth }],
    ['Widths of a differential: before, after, both', { b: commands.nextWidths }],
    ['Copy the name or the stack', { c: commands.copyName, C: commands.copyStack }],
    ['Light or dark', { d: commands.toggleTheme }],
    ['This help', { '?': commands.toggleHelp }],
  ];
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined} what the key does, unless it is left to the browser
 */
export function keyAction({ commands, graph, searchBox }, event) {
  const { key } = event;
  const target = /** @type {Element} */ (event.target);
  if (event.isComposing) return undefined;
  // AltGr, which some layouts need for / and ?, is reported as Ctrl with Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) return key === 'f' && !event.altKey ? commands.focusSearch : undefined;
  if (target === searchBox.input) {
    if (key === 'Enter') return event.shiftKey ? commands.previousMatch : commands.nextMatch;
    return key === 'Escape' ? () => graph.element.focus() : undefined;
  }
  if (key === 'Enter' && target.closest('button, a')) return undefined;
  const row = target.closest('.fo-functions tbody tr');
  if (row && (key === 'ArrowUp' || key === 'ArrowDown')) {
    return () => (key === 'ArrowUp' ? row.previousElementSibling : row.nextElementSibling)?.querySelector('button')?.focus();
  }
  const action = keyBindings(commands).find(([, keys]) => key in keys)?.[1][key];
  if (!action || !key.startsWith('Arrow')) return action;
  return () => {
    // So that Enter zooms, and does not press the button that was last used.
    graph.element.focus({ preventScroll: true });
    action();
  };
}

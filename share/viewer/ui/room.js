// What the viewer does about having too little room.

/** @import { App } from './app.js' */
/** @import { Graph } from './graph.js' */

/** The width of a character of names in the table and the details, in the widest of the fonts that they ask for. */
export const NAME_COLUMN_PIXELS = 7.3;
/**
 * The height that an embedded viewer asks for: up to GRAPH_PIXELS for the graph, and TABLE_PIXELS more for the table.
 */
const GRAPH_PIXELS = 200;
const TABLE_PIXELS = 180;
/** The static picture's title and footer, less the padding around the viewer's graph. */
const PICTURE_MARGIN_PIXELS = 62;

/**
 * Says at the graph's edges how many rows are scrolled out of sight. The style sheet draws the signs.
 * @param {Graph} graph
 */
export function signHiddenRows(graph) {
  const { element, model } = graph;
  const update = () => {
    const { from, to } = graph.rowsInView(0);
    const arrows = model.place.icicle ? '\u2191\u2193' : '\u2193\u2191';
    [from, graph.rows.length - to].forEach((count, side) => {
      element.setAttribute(side ? 'data-leafward' : 'data-rootward', count > 0 ? `${arrows[side]} ${count.toLocaleString('en-US')} more row${count > 1 ? 's' : ''}` : '');
    });
  };
  element.addEventListener('scroll', update);
  new MutationObserver(update).observe(graph.frames, { childList: true });
  new ResizeObserver(update).observe(element);
}

/**
 * Makes an embedded viewer tall enough for its bars and the graph, unless the page has fixed its height.
 * @param {SVGSVGElement} root
 * @param {App} app
 * @param {boolean} ownsDocument true in an `<object>`, and false inline
 */
export function askForHeight(root, app, ownsDocument) {
  const [width, height] = ['width', 'height'].map((name) => Number(root.getAttribute(name)));
  const bars = [app.toolbar.element, app.timeline.element, app.chips.element, app.toolbar.footer, app.details.element].filter((bar) => bar !== '');
  const ask = () => {
    let needed = Math.min(height - PICTURE_MARGIN_PIXELS, GRAPH_PIXELS) + (app.model.place.table ? TABLE_PIXELS : 0);
    for (const bar of bars) needed += bar.offsetHeight;
    root.style.setProperty('--fo-needed', `${needed}px`);
    if (!ownsDocument || !innerWidth) return;
    // An <object> that is given a width takes its height from the ratio of these two attributes.
    const [asked, hadWidth, hadHeight] = [root.getAttribute('height') ?? '', innerWidth, innerHeight];
    root.setAttribute('height', String(Math.max(height, Math.ceil((needed * width) / innerWidth))));
    // If the page fixed the <object>'s height instead, the new ratio only made it narrower, so undo the change.
    if (innerHeight === hadHeight && innerWidth !== hadWidth) root.setAttribute('height', asked);
  };
  // A change of size from within the observer would be reported as an error.
  const observer = new ResizeObserver(() => requestAnimationFrame(ask));
  for (const part of [...bars, app.table.element]) observer.observe(part);
  ask();
}

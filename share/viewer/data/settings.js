/** @typedef {ReturnType<typeof readSettings>} Settings */

/**
 * The options that the graph was drawn with (docs/svg-format.md).
 * @param {Element} profile
 */
export function readSettings(profile) {
  /** @type {(name: string, element?: Element) => string} */
  const text = (name, element = profile) => element.getAttribute(name) ?? '';
  /** @type {(name: string) => boolean} */
  const has = (name) => profile.hasAttribute(name);
  const fontSize = Number(text('fontsize'));
  /** For each metric whose Before was scaled, by name, the sentences that say so. */
  const scalings = new Map([...profile.querySelectorAll('scaled')].map((each) => [text('metric', each), text('note', each)]));
  return {
    title: text('title'),
    subtitle: text('subtitle'),
    caveat: text('caveat'),
    scalings,
    nameType: text('nametype'),
    metric: text('metric'),
    unit: text('unit'),
    countName: text('countname'),
    factor: text('factor') || '1',
    total: Number(text('total')),
    rowHeight: Number(text('rowheight')),
    fontSize,
    columnWidth: fontSize * Number(text('fontwidth')),
    fontFamily: text('fonttype'),
    chart: has('chart'),
    opensOnChart: has('opens-on-chart'),
    inverted: has('inverted'),
    negate: has('negate'),
    diffusion: has('diffusion'),
    wakers: has('wakers'),
    waits: has('waits'),
    truncateRight: has('truncate-right'),
    byWidth: text('sort') === 'width',
    theme: text('theme'),
    fills: text('fills').split(' '),
    background: text('background'),
    searchColour: text('search-color') || '#b326d1',
    uiColour: text('ui-color'),
    strokeColour: text('stroke-color'),
    nameAttributes: new Map([...profile.querySelectorAll('attributes')].map((each) => [
      Number(text('name', each)),
      { title: text('title', each), href: text('href', each), target: text('target', each), className: text('class', each) },
    ])),
  };
}

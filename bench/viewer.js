// Times the viewer in Chromium, beside inferno's if inferno-flamegraph is on PATH. docs/viewer.md has the method.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { FLAMEGRAPH, findProgram, launchChromium } from '../tests/browser/harness.js';
import { seededRandom } from '../tests/viewer/profiles.js';

const USAGE = 'usage: node bench/viewer.js [--runs N] [--search REGEX] [--extremes] [FOLDED_FILE...]';

// The functions of each tool run in the page. `zoom` returns the action, so that finding the frame is not timed.
const OURS = {
  name: 'flashover',
  program: FLAMEGRAPH,
  ready: () => document.querySelector('.fo-ready'),
  zoom(depth, share) {
    const canvas = document.querySelector('.fo-graph svg');
    const { left, width, bottom } = canvas.getBoundingClientRect();
    const at = { clientX: left + 10 + share * (width - 20), clientY: bottom - 16 * depth - 8, bubbles: true };
    return () => canvas.dispatchEvent(new MouseEvent('click', at));
  },
  isZoomed: () => location.hash.includes('z='),
  reset: () => document.documentElement.dispatchEvent(new KeyboardEvent('keydown', { key: '0' })),
  search(query) {
    Object.assign(document.querySelector('input'), { value: query }).dispatchEvent(new Event('input'));
  },
};

const INFERNO = {
  name: 'inferno',
  program: findProgram('inferno-flamegraph'),
  ready: () => document.readyState === 'complete',
  zoom(depth, share) {
    const rects = [...document.querySelectorAll('#frames rect')];
    const y = (rect) => Number(rect.getAttribute('y'));
    const shareOf = (rect, name) => parseFloat(rect.getAttribute(name)) / 100;
    const row = rects.reduce((lowest, rect) => Math.max(lowest, y(rect)), 0) - 16 * depth;
    const target = rects.find((rect) => y(rect) === row && shareOf(rect, 'x') + shareOf(rect, 'width') > share);
    return () => target.dispatchEvent(new MouseEvent('click', { bubbles: true }));
  },
  isZoomed: () => !document.querySelector('#unzoom.hide'),
  reset: () => window.unzoom(),
  search: (query) => window.search(query),
};

/** Runs in the page: resolves, to the time since navigation began, once the next frame has been painted. */
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));

/** Runs in the page before its own scripts. */
function watchForReady(ready, whenPainted) {
  window.interactive = new Promise((done) => {
    const poll = () => (ready() ? done(whenPainted()) : setTimeout(poll, 2));
    poll();
  });
}

/** Runs in the page. */
async function timeAction(action, whenPainted) {
  const start = await whenPainted();
  action();
  return (await whenPainted()) - start;
}

const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** The middles of the three widest frames two rows above the root, as shares of the width. */
function zoomTargets(folded) {
  const weights = new Map();
  for (let start = 0, end; (end = folded.indexOf(10, start)) >= 0; start = end + 1) {
    const line = folded.latin1Slice(start, end);
    const space = line.lastIndexOf(' ');
    const key = line.slice(0, space).split(';', 2).join('\0');
    weights.set(key, (weights.get(key) ?? 0) + Number(line.slice(space)));
  }
  let total = 0;
  const frames = [...weights.keys()].sort().map((key) => ({ key, weight: weights.get(key), end: (total += weights.get(key)) }));
  return frames.filter(({ key }) => key.includes('\0')).sort((a, b) => b.weight - a.weight).slice(0, 3)
    .map(({ weight, end }) => (end - weight / 2) / total);
}

async function measureOnce(browser, tool, url, targets, query) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  const source = (method) => String(method).replace(/^\w+\(/, 'function (');
  const time = (action) => page.evaluate(`(${timeAction})(${action}, ${painted})`);
  await page.addInitScript(`(${watchForReady})(${tool.ready}, ${painted})`);
  await page.goto(url, { timeout: 0 });
  const interactive = await page.evaluate('window.interactive');
  const zooms = [];
  for (const share of targets) {
    zooms.push(await time(`(${source(tool.zoom)})(2, ${share})`));
    if (!(await page.evaluate(tool.isZoomed))) throw new Error(`a click did not zoom ${tool.name}'s graph`);
    await time(tool.reset);
  }
  const search = await time(`() => (${source(tool.search)})(${JSON.stringify(query)})`);
  await page.close();
  return { interactive, zoom: median(zooms), search };
}

/** Stacks that part ways early: over 3 million nodes. */
function wideProfile() {
  const random = seededRandom(1);
  const stack = () => Array.from({ length: 15 }, (_, depth) => `module${depth}::alloc_or_call${random(1 + random(4 + 4 * depth))}`).join(';');
  return Buffer.from(Array.from({ length: 330_000 }, () => `${stack()} ${1 + random(9)}\n`).join(''));
}

function deepProfile() {
  const stack = Array.from({ length: 20_000 }, (_, depth) => `${depth % 7 ? 'visit' : 'alloc'}${depth % 100}`);
  return Buffer.from(Array.from({ length: 20 }, (_, i) => `${stack.slice(0, 1000 * (i + 1)).join(';')} 1\n`).join('') + 'idle;wait 5\n');
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, search: { type: 'string', default: 'alloc' }, extremes: { type: 'boolean' } },
});
const inputs = positionals.map((path) => ({ name: basename(path), read: () => readFileSync(path), tools: INFERNO.program ? [OURS, INFERNO] : [OURS] }));
if (values.extremes) inputs.push({ name: '3 million nodes', read: wideProfile, tools: [OURS] }, { name: '20,000 deep', read: deepProfile, tools: [OURS] });
if (!inputs.length || !(values.runs >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

const FIGURES = ['interactive', 'zoom', 'search'];
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const scratch = mkdtempSync(join(tmpdir(), 'flashover-bench-'));
const browser = await launchChromium();
try {
  printRow('Profile', 'Viewer', 'Size', 'Interactive', 'Zoom', 'Search');
  printRow(...Array(6).fill('---'));
  for (const { name, read, tools } of inputs) {
    const folded = read();
    const targets = zoomTargets(folded);
    const results = [];
    for (const tool of tools) {
      const graph = execFileSync(tool.program, { input: folded, maxBuffer: Infinity });
      const path = join(scratch, `${tool.name}.svg`);
      writeFileSync(path, graph);
      const runs = [];
      while (runs.length < values.runs) runs.push(await measureOnce(browser, tool, String(pathToFileURL(path)), targets, values.search));
      const times = FIGURES.map((figure) => median(runs.map((run) => run[figure])));
      printRow(name, tool.name, `${Math.round(graph.length / 1000)} kB`, ...times.map((time) => `${Math.round(time)} ms`));
      results.push([graph.length, ...times]);
    }
    if (results[1]) printRow(name, 'ratio', ...results[1].map((theirs, i) => `${(theirs / results[0][i]).toFixed(1)}x`));
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}

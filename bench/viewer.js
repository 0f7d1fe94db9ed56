// Times the viewer in Chromium, beside inferno's if inferno-flamegraph is on PATH. docs/performance.md has the method.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { readSamples } from '../share/viewer/data/samples.js';
import { PackedProfile, inflatePieces } from '../share/viewer/data/unpack.js';
import { FLAMEGRAPH, findProgram, launchChromium } from '../tests/browser/harness.js';
import { seededRandom } from '../tests/viewer/profiles.js';

const USAGE = 'usage: node bench/viewer.js [--runs N] [--search REGEX] [--extremes] [--timed RECORDING]... [--million] [FOLDED_FILE...]';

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
    // A long search goes on in slices.
    return new Promise((done) => {
      const poll = () => (document.querySelector('.fo-matched').textContent.startsWith('Searching') ? setTimeout(poll) : done());
      poll();
    });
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

/** Runs in the page before its own scripts, so it hears of the first picture before any work that waits for that. */
function watchForReady(ready) {
  window.interactive = new Promise((done) => {
    const poll = () => (ready() ? setTimeout(() => done(performance.now())) : requestAnimationFrame(poll));
    requestAnimationFrame(poll);
  });
}

/** Runs in the page. */
async function timeAction(action, whenPainted) {
  const start = await whenPainted();
  await action();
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

/** Opens a graph in a fresh page. `time` takes the source of a function, and times it there. */
async function openGraph(browser, tool, url) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  const time = (action) => page.evaluate(`(${timeAction})(${action}, ${painted})`);
  await page.addInitScript(`(${watchForReady})(${tool.ready})`);
  await page.goto(url, { timeout: 0 });
  return { page, time, interactive: await page.evaluate('window.interactive') };
}

async function measureOnce(browser, tool, url, targets, query) {
  const { page, time, interactive } = await openGraph(browser, tool, url);
  const source = (method) => String(method).replace(/^\w+\(/, 'function (');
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

/** Runs in the page. */
function followLink(fragment) {
  history.pushState(null, '', `#${fragment}`);
  dispatchEvent(new Event('popstate'));
}

/** Runs in the page. */
const timelineDrawn = () => new Promise((done) => {
  const poll = () => (document.querySelector('.fo-strip svg') ? done() : setTimeout(poll));
  poll();
});

/** A graph's number of samples, and lists of links that change its range, its thread and its metric. */
async function slicesOf(graph) {
  const profile = new PackedProfile(await inflatePieces([...String(graph).matchAll(/<piece>(.*)<\/piece>/g)].map((match) => match[1])));
  const samples = readSamples(profile);
  if (!samples?.hasTimes) throw new Error('--timed needs a recording with times');
  const seconds = (share) => ((share * samples.duration) / 1e9).toFixed(3);
  const busiest = [...samples.threads].sort((a, b) => b.end - b.first - (a.end - a.first)).slice(0, 3);
  const metrics = profile.metrics.length > 1 ? [1, 0, 1].map((index) => profile.metrics[index].name) : [];
  return {
    count: samples.time.length,
    links: [
      [0, 0.1, 0.2, 0.3, 0.4].map((from) => `t=${seconds(from)}..${seconds(from + 0.5)}`),
      busiest.map(({ id, name }) => `thread=${encodeURIComponent(id || name)}`),
      metrics.map((name) => `metric=${encodeURIComponent(name)}`),
    ],
  };
}

/** Times the first picture without the timeline and with it, then the timeline itself, and then each list of links by its median. */
async function measureSlices(browser, [plainUrl, timedUrl], links) {
  const plain = await openGraph(browser, OURS, plainUrl);
  await plain.page.close();
  const { page, time, interactive } = await openGraph(browser, OURS, timedUrl);
  await page.evaluate(timelineDrawn);
  const figures = [plain.interactive, interactive, await page.evaluate(painted)];
  for (const fragments of links) {
    const times = [];
    for (const fragment of fragments) times.push(await time(`() => (${followLink})(${JSON.stringify(fragment)})`));
    figures.push(median(times));
  }
  await page.close();
  return figures;
}

/** `perf script` text: a million samples of two events, in 64 threads, over 50 seconds and 50,000 stacks. */
function millionSamples() {
  const random = seededRandom(2);
  const frame = (depth) => `\t1 step${depth}_${random(1 + random(2 + depth))} (app)\n`;
  const stacks = Array.from({ length: 50_000 }, () => Array.from({ length: 6 + random(10) }, (_, depth) => frame(depth)).reverse().join(''));
  return Buffer.concat(Array.from({ length: 1e6 }, (_, i) => {
    const thread = i % 64;
    const header = `pool${thread % 4} ${100 + thread} ${(1 + i / 20_000).toFixed(6)}: 1000 ${random(3) ? 'cycles' : 'instructions'}:`;
    return Buffer.from(`${header}\n${stacks[random(1 + random(stacks.length))]}\n`);
  }));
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
  options: {
    runs: { type: 'string', default: '5' },
    search: { type: 'string', default: 'alloc' },
    extremes: { type: 'boolean' },
    timed: { type: 'string', multiple: true, default: [] },
    million: { type: 'boolean' },
  },
});
const inputs = positionals.map((path) => ({ name: basename(path), read: () => readFileSync(path), tools: INFERNO.program ? [OURS, INFERNO] : [OURS] }));
if (values.extremes) inputs.push({ name: '3 million nodes', read: wideProfile, tools: [OURS] }, { name: '20,000 deep', read: deepProfile, tools: [OURS] });
const recordings = values.timed.map((path) => ({ name: basename(path), read: () => readFileSync(path) }));
if (values.million) recordings.push({ name: 'generated', read: millionSamples });
if (!(inputs.length + recordings.length) || !(values.runs >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

const FIGURES = ['interactive', 'zoom', 'search'];
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);
function printHeadings(...headings) {
  console.log();
  printRow(...headings);
  printRow(...headings.map(() => '---'));
}

const scratch = mkdtempSync(join(tmpdir(), 'flashover-bench-'));
const browser = await launchChromium();
try {
  if (inputs.length) printHeadings('Profile', 'Viewer', 'Size', 'Interactive', 'Zoom', 'Search');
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
  if (recordings.length) printHeadings('Recording', 'Samples', 'With --no-timeline', 'Interactive', 'Timeline', 'Range', 'Thread', 'Metric');
  for (const { name, read } of recordings) {
    const input = read();
    const graphs = [['--no-timeline'], []].map((options) => execFileSync(FLAMEGRAPH, ['-q', ...options], { input, maxBuffer: Infinity }));
    const urls = graphs.map((graph, i) => {
      const path = join(scratch, `timed-${i}.svg`);
      writeFileSync(path, graph);
      return String(pathToFileURL(path));
    });
    const { count, links } = await slicesOf(graphs[1]);
    const runs = [];
    while (runs.length < values.runs) runs.push(await measureSlices(browser, urls, links));
    const times = runs[0].map((_, figure) => median(runs.map((run) => run[figure])));
    printRow(name, count.toLocaleString('en-US'), ...times.map((time) => (time === undefined ? '-' : `${Math.round(time)} ms`)));
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}

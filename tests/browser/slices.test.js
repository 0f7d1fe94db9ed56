// Each range, thread, metric and reshape is checked against stackcollapse with the options of the same meaning.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { collapse, draw, startChromium } from './harness.js';
import { foldedText, randomProfile, seededRandom } from '../viewer/profiles.js';

const lab = await startChromium();
after(lab.close);

const fixture = (path) => readFileSync(new URL(`../fixtures/${path}`, import.meta.url));
const WAITS = fixture('perf/constructed-waits.txt');
const HEAP = fixture('pprof/go-heap.pb.gz');

/** `perf script` text: a sample each millisecond for a second, in three threads. `late` runs in the last 300 ms only. */
function recording() {
  const random = seededRandom(3);
  return randomProfile(4, { stacks: 1000 }).map(([stack], i) => {
    const thread = random(3);
    const frames = [...(i >= 700 && i % 2 ? ['late'] : []), ...stack].reverse();
    const lines = frames.map((name) => `\t${1000 + random(2)} ${name}+0x1 (/lib/lib${random(2)}.so)\n`);
    return `${['main', 'worker', 'worker'][thread]} ${70 + thread} ${(10 + i / 1000).toFixed(6)}: ${1 + random(9)} cycles:\n${lines.join('')}\n`;
  }).join('');
}
const TIMED = recording();

const linesOf = (text) => text.split('\n').filter(Boolean);
const totalOf = (text) => linesOf(text).reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
const open = (t, input, fragment = '', ...options) => lab.open(t, `${lab.publish(draw(input, ...options))}#${fragment}`);
const chips = (viewer) => viewer.root.locator('.fo-chips button').allTextContents();

async function saved(viewer) {
  const [download] = await Promise.all([viewer.page.waitForEvent('download'), viewer.keys('S')]);
  return readFileSync(await download.path(), 'utf8');
}

/** Compares every stack, and the total that is shown. Each case is a link's fragment and the options that it stands for. */
async function checkCases(t, input, cases, ...common) {
  const viewer = await open(t, input, '', ...common);
  for (const [fragment, options] of cases) {
    await viewer.goTo(fragment);
    const expected = collapse(input, ...common, ...options.split(' '));
    assert.deepEqual(linesOf(await saved(viewer)).sort(), linesOf(expected).sort(), fragment);
    const shown = await viewer.root.locator('.fo-total > span').getAttribute('title');
    assert.equal(parseFloat(shown.replaceAll(',', '')), totalOf(expected), fragment);
  }
}

test('ranges and threads', (t) => checkCases(t, TIMED, [
  ['t=0.25..0.5', '--time 0.25..0.5'],
  ['t=0.9..', '--time 0.9..'],
  ['thread=worker', '--thread worker'],
  ['thread=main,72&t=..0.1', '--thread main|72 --time ..0.1'],
]));

test('a wait is cut exactly where a range ends, in each metric', (t) => checkCases(t, WAITS, [
  ['metric=off-cpu', '--metric off-cpu'],
  ['metric=off-cpu&t=0.001500001..0.0102', '--metric off-cpu --time 0.001500001..0.0102'],
  ['metric=wall&t=0.0025..0.0175&thread=t1001', '--metric wall --time 0.0025..0.0175 --thread t1001'],
  ['t=0.002..0.01', '--time 0.002..0.01'],
]));

test('reshapes, alone and together', (t) => checkCases(t, TIMED, [
  ['hide=a;c', '--hide ^a$ --hide ^c$'],
  ['ignore=b', '--ignore ^b$'],
  ['focus=d;late', '--focus ^d$ --focus ^late$'],
  ['merge-recursion=1&hide=b', '--merge-recursion --hide ^b$'],
  ['no-comm=1&hide=a&ignore=worker', '--no-comm --hide ^a$ --ignore ^worker$'],
  ['focus=c&hide=c&ignore=e&t=0.1..0.8&thread=71', '--focus ^c$ --hide ^c$ --ignore ^e$ --time 0.1..0.8 --thread 71'],
]));

test('reshapes of folded text, where a name also stands for its marked form', (t) =>
  checkCases(t, foldedText(randomProfile(5, { names: ['a', 'b', 'a_[k]', 'c'] })), [
    ['hide=a', '--hide ^a$'],
    ['ignore=a_[k]&no-comm=1', '--ignore ^a_\\[k]$ --no-comm'],
  ]));

test('a reshaped flame chart keeps its order', async (t) => {
  const viewer = await open(t, 'm;x;a 1\nm;a 2\nm;b 3\nm;a 4\nm;x 5\nm;c 1\nm;a 6\n', 'hide=x&ignore=b', '--flamechart');
  assert.equal(await saved(viewer), 'm;a 7\nm 5\nm;c 1\nm;a 6\n');
});

test('the metric switch keeps the zoom and changes the unit', async (t) => {
  const [root] = linesOf(collapse(HEAP)).map((line) => line.split(';')[0]);
  const viewer = await open(t, HEAP, `z=${encodeURIComponent(root)}`);
  for (const [metric, unit] of [['alloc_objects', / alloc_objects$/], ['alloc_space', / bytes$/]]) {
    await viewer.button(metric).click();
    const expected = linesOf(collapse(HEAP, '--metric', metric)).filter((line) => line.startsWith(`${root};`));
    assert.equal(await viewer.name(), root);
    assert.deepEqual(linesOf(await saved(viewer)).sort(), expected.sort());
    assert.match(await viewer.root.locator('.fo-total > span').getAttribute('title'), unit);
    assert.equal(await viewer.text('.fo-title span'), metric);
  }
});

test('two ranges are compared at equal rates, and say so', async (t) => {
  const viewer = await open(t, TIMED, 't0=0..0.6&t=0.7..0.9');
  const [before, later] = ['0..0.6', '0.7..0.9'].map((range) => collapse(TIMED, '--time', range));
  const weightIn = (text, stack) => totalOf(linesOf(text).filter((line) => line.startsWith(`${stack} `)).join('\n'));
  const lines = linesOf(await saved(viewer));
  assert.equal(lines.length, new Set(linesOf(before + later).map((line) => line.split(' ')[0])).size);
  for (const [stack, scaled, weight] of lines.map((line) => line.split(' '))) {
    assert.ok(Math.abs(scaled - weightIn(before, stack) / 3) < 0.001, stack);
    assert.equal(Number(weight), weightIn(later, stack), stack);
  }
  assert.match(await viewer.text('.fo-chips span'), /scaled ×0\.33333 /);
  assert.match(await viewer.text('.fo-total'), /\(scaled\) →/);
  await viewer.button('Before: 0–0.6 s').click();
  assert.doesNotMatch(await viewer.text('.fo-total'), /→/);
});

test('the zoom comes back after a metric in which its frame has no weight', async (t) => {
  const viewer = await open(t, WAITS, 'metric=wall&z=t1000;f0;[blocked]');
  await viewer.button('cs').click();
  assert.equal(await viewer.name(), 'f0');
  await viewer.button('off-cpu').click();
  assert.equal(await viewer.name(), '[blocked]');
});

test('buttons and keys add chips, the zoom stays on its stacks, and a chip can be removed', async (t) => {
  const viewer = await open(t, 'main;wrap;work;work;leaf 6\nmain;work;leaf 3\nmain;idle 1\n', 'z=main;wrap');
  assert.equal(await viewer.button('Hide function').isVisible(), false);
  await viewer.button('Reshape or save').click();
  assert.equal(await viewer.button('Merge threads').isVisible(), false);
  await viewer.click('leaf');
  await viewer.keys('R');
  assert.match(await viewer.url(), /z=main;wrap;work;leaf$/);
  await viewer.click('wrap');
  await viewer.button('Hide function').click();
  assert.deepEqual(await chips(viewer), ['Hidden: wrap', 'Recursion merged']);
  assert.equal(await saved(viewer), 'main;idle 1\nmain;work;leaf 9\n');
  await viewer.button('Hidden: wrap').click();
  await viewer.keys('U');
  assert.deepEqual(await chips(viewer), []);
  await viewer.page.goBack();
  assert.deepEqual(await chips(viewer), ['Recursion merged']);
});

test('what a link asks for and the profile lacks is named, and an empty graph says so', async (t) => {
  const viewer = await open(t, TIMED);
  for (const [fragment, remark] of [['metric=joules', /joules/], ['thread=nobody', /nobody/], ['t=2..1', /2\.\.1/], ['t=5..6', /No stacks/], ['focus=nothing', /No stacks/]]) {
    await viewer.goTo(fragment);
    assert.match(await viewer.text('.fo-remarks span'), remark);
  }
});

import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { collapse, draw, startChromium } from './harness.js';

const lab = await startChromium();
const folder = mkdtempSync(join(tmpdir(), 'lines-'));
after(async () => {
  await lab.close();
  rmSync(folder, { recursive: true });
});

const GO = fileURLToPath(new URL('../fixtures/pprof/go-cpu.pb.gz', import.meta.url));
const SOURCE = join(folder, 'app.c');
const PERF = join(folder, 'perf.txt');
writeFileSync(SOURCE, 'int unrelated;\n\nvoid hot(void) {\n  a = "<img src=x>]]>";\n  b();\n}\n');

/** Samples 0.1 s apart, on two threads, in the text of `perf script -F +srcline`. */
function perfText(count) {
  const frame = (name, module, line) => `\t1000 ${name}+0x1 (${module})\n${line ? `  ${line}\n` : ''}`;
  const main = frame('main', '/bin/app', `${folder}/main.c:9`);
  const hot = (line) => frame('hot', '/bin/app', `${SOURCE}:${line}`);
  const copy = frame('copy', '/lib/libc.so.6');
  const kernel = '\tffffffff81001000 fault+0x1 ([kernel.kallsyms])\n';
  const stacks = [[hot(4), main], [hot(5), main], [hot(5), main], [hot(4), copy, main], [copy, hot(5), main], [kernel, copy, main], [hot(5), main]];
  return Array.from({ length: count }, (_, i) => `app ${7 + (i % 2)} ${(1 + i / 10).toFixed(6)}: ${1000 + i} cycles:\n${stacks[i % stacks.length].join('')}\n`).join('');
}
writeFileSync(PERF, perfText(30));

/** Self and total weight by frame, as stackcollapse has them. */
function collapsed(...options) {
  const weights = new Map();
  for (const line of collapse('', ...options).trim().split('\n')) {
    const [, stack, weight] = line.match(/^(.*) (\d+)$/);
    const frames = stack.split(';');
    for (const frame of new Set(frames)) {
      const [self, total] = weights.get(frame) ?? [0, 0];
      weights.set(frame, [self + (frame === frames.at(-1) ? Number(weight) : 0), total + Number(weight)]);
    }
  }
  return weights;
}

/** Self weight by `file:line`, of one function or of all. */
function collapsedLines(name, ...options) {
  const lines = new Map();
  for (const [frame, [self]] of collapsed('--group-by', 'line', ...options)) {
    const [, owner, place] = frame.match(/^(.*):([^:]+:\d+)(_\[.\])?$/) ?? [frame, frame, 'no line'];
    if (self && (!name || owner === name)) lines.set(place, (lines.get(place) ?? 0) + self);
  }
  assert.ok(lines.size > 1);
  return lines;
}

const number = (title) => Number(title.replace(/\D/g, ''));

/** Each row's exact weight, line and text. */
async function panelRows(viewer) {
  const rows = await viewer.root.locator('.fo-row').evaluateAll((all) => all.map(({ children }) => [children[0].title, children[2].textContent, children[3].textContent]));
  return rows.map(([weight, ...rest]) => [number(weight), ...rest]);
}

const panelLines = async (viewer) => new Map((await panelRows(viewer)).map(([weight, place]) => [place, weight]));

async function tableRows(viewer) {
  const rows = await viewer.root.locator('tbody tr').evaluateAll((all) => all.map((row) => [...row.querySelectorAll('[title]')].map((cell) => cell.title)));
  return new Map(rows.map(([self, total, name]) => [name, [number(self), number(total)]]));
}

const [goUrl, perfUrl] = [GO, PERF].map((path) => lab.publish(draw('', path)));

test('the panel has the lines of all functions or of the selected one, heaviest first', async (t) => {
  const go = await lab.open(t, goUrl);
  await go.keys('L');
  assert.match(await go.url(), /group=line/);
  assert.deepEqual(await panelLines(go), collapsedLines('', GO));
  const weights = [...(await panelLines(go)).values()];
  assert.deepEqual(weights, [...weights].sort((a, b) => b - a));

  const viewer = await lab.open(t, `${perfUrl}#group=line&table=1`);
  await viewer.root.locator('tbody tr', { hasText: 'hot' }).click();
  assert.deepEqual(await panelLines(viewer), collapsedLines('hot', PERF));
  assert.equal(await viewer.text('.fo-origin'), '\u00b7 the heaviest of its 2 frames \u00b7 app \u00b7 hottest at app.c:5');
});

test('the table groups by module and by file', async (t) => {
  const viewer = await lab.open(t, perfUrl);
  for (const grouping of ['module', 'file']) {
    await viewer.keys('G');
    assert.match(await viewer.url(), new RegExp(`group=${grouping}`));
    assert.deepEqual(await tableRows(viewer), collapsed('--group-by', grouping, PERF));
  }
  await viewer.root.locator('tbody tr', { hasText: 'app.c' }).click();
  assert.equal(await viewer.name(), 'hot');
  assert.deepEqual(await tableRows(await lab.open(t, `${goUrl}#group=file&table=1`)), collapsed('--group-by', 'file', GO));
});

test('lines and groups follow the range, the threads, the metric and the filters', async (t) => {
  const viewer = await lab.open(t, perfUrl);
  const cases = [
    ['t=0.45..1.85', '--time=0.45..1.85'], ['thread=8', '--thread=^8$'], ['hide=copy', '--hide=^copy$'], ['focus=copy', '--focus=^copy$'],
    ['ignore=fault&no-comm=1', '--ignore=^fault', '--no-comm']];
  for (const [fields, ...options] of cases) {
    // The command would match its filters against the grouped names, so they are applied first.
    const filtered = join(folder, 'filtered.svg');
    writeFileSync(filtered, draw('', ...options, PERF));
    await viewer.page.goto(`${perfUrl}#${fields}&group=line`);
    assert.deepEqual(await panelLines(viewer), collapsedLines('', filtered), fields);
    await viewer.page.goto(`${perfUrl}#${fields}&group=file&table=1`);
    assert.deepEqual(await tableRows(viewer), collapsed('--group-by', 'file', filtered), fields);
  }
  await viewer.page.goto(`${perfUrl}#t0=0..1&t=1..2&group=module&table=1`);
  const sides = ['0..1', '1..2'].map((range) => collapsed('--group-by', 'module', `--time=${range}`, PERF).get('libc.so.6')[0]);
  const cells = await viewer.root.locator('tbody tr', { hasText: 'libc' }).locator('td').evaluateAll((all) => all.map((cell) => cell.title));
  assert.deepEqual(cells.slice(0, 2).map(number), sides);
  await viewer.page.goto(`${goUrl}#metric=samples&group=line`);
  await viewer.root.waitFor();
  assert.deepEqual(await panelLines(viewer), collapsedLines('', '--metric=samples', GO));
});

test('a differential of two files groups both sides, and keeps its colours', async (t) => {
  const before = join(folder, 'before.txt');
  writeFileSync(before, perfText(10));
  const viewer = await lab.open(t, `${lab.publish(draw('', '--diff', before, PERF))}#group=module&table=1&colour=module`);
  const cells = await viewer.root.locator('tbody tr', { hasText: 'libc' }).locator('td').evaluateAll((all) => all.map((cell) => cell.title));
  assert.deepEqual(cells.slice(0, 2).map(number), [before, PERF].map((path) => collapsed('--group-by', 'module', path).get('libc.so.6')[0]));
  assert.equal(await viewer.text('.fo-colour-legend'), '');
});

test('source text stays text, beside its weights, on a phone', async (t) => {
  const url = lab.publish(draw('', '--source', PERF));
  const viewer = await lab.open(t, `${url}#s=hot`, { viewport: { width: 400, height: 800 }, hasTouch: true });
  await viewer.button('Controls').tap();
  await viewer.button('Lines').tap();
  const lines = collapsedLines('hot', PERF);
  assert.deepEqual(await panelRows(viewer), [
    [0, '3', 'void hot(void) {'], [lines.get('app.c:4'), '4', '  a = "<img src=x>]]>";'], [lines.get('app.c:5'), '5', '  b();'], [0, '6', '}']]);
  assert.ok((await viewer.root.locator('.fo-function-panel').boundingBox()).width <= 400);
});

test('frames take the colours of the legend', async (t) => {
  const viewer = await lab.open(t, perfUrl);
  const colourOf = async (label) => viewer.root.evaluate((root, [x, y]) => {
    const path = [...root.querySelectorAll('.fo-boxes path')].find((each) => each.isPointInFill(new DOMPoint(x, y).matrixTransform(each.getScreenCTM().inverse())));
    return [...root.querySelectorAll('.fo-colour-legend span')].find((each) => each.firstChild.style.background === getComputedStyle(path).fill)?.textContent;
  }, await viewer.point(label));
  await viewer.keys('o');
  assert.match(await viewer.url(), /colour=module/);
  assert.deepEqual([await colourOf('hot'), await colourOf('copy'), await colourOf('fault')], ['app', 'libc.so.6', '[kernel.kallsyms]']);
  await viewer.button('Colour').click();
  assert.deepEqual([await colourOf('hot'), await colourOf('fault')], ['user', 'kernel']);
});

test('folded text has none of these controls, whatever the link says', async (t) => {
  const viewer = await lab.open(t, `${lab.publish(draw('a;b 2\na 1\n'))}#table=1&group=line&colour=module`);
  assert.equal(await viewer.root.getByRole('button', { name: /Lines|Colour|Module/ }).count(), 0);
  assert.equal(await viewer.root.locator('.fo-function-panel').isVisible(), false);
  assert.deepEqual([...(await tableRows(viewer)).keys()], ['b', 'a']);
});

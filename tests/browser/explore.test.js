import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { foldedText } from '../viewer/profiles.js';
import { draw, startChromium } from './harness.js';
import { SERVICE, having, percent, weightOf } from './service.js';

const lab = await startChromium();
after(lab.close);
const service = lab.publish(draw(foldedText(SERVICE)));
const figure = (label, weight) => `${label} ${weight.toLocaleString('en-US')} · ${percent(weight)} of all`;

test('details give total and self, of the whole and of the zoom', async (t) => {
  const viewer = await lab.open(t, service);
  await viewer.hover('parse');
  assert.equal(await viewer.name(), 'parse');
  assert.equal(await viewer.text('.fo-total'), figure('Total', weightOf(having('parse'))));
  assert.equal(await viewer.text('.fo-self'), figure('Self', 3000n));
  await viewer.click('render');
  await viewer.hover('write');
  assert.equal(await viewer.text('.fo-total'), `${figure('Total', 3500n)}, ${percent(3500n, weightOf(having('render')))} of zoom`);
});

test('zooming reveals thin frames, and reset undoes it', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw('a 99900\nb 99800\nc;thin 100\nc;wide 19900\n')));
  const before = await viewer.labels();
  assert.notEqual(await viewer.root.locator('.fo-thin').getAttribute('d'), '');
  await viewer.click('c');
  const [, y] = await viewer.point('wide');
  await viewer.page.mouse.move(12, y);
  assert.equal(await viewer.name(), 'thin');
  await viewer.button('Reset zoom').click();
  assert.deepEqual(await viewer.labels(), before);
});

test('search is exact, of the whole and of the zoom', async (t) => {
  const viewer = await lab.open(t, `${service}?s=^al+oc$`);
  assert.equal(await viewer.matched(), `Matched: ${percent(weightOf(having('alloc')))} of all`);
  assert.equal(await viewer.search('parse|lex'), `Matched: ${percent(9000n)} of all`);
  assert.equal(await viewer.search('operator('), `Matched: ${percent(2500n)} of all`);
  assert.equal(await viewer.search('paint'), 'No matches');
  await viewer.button('Match case').click();
  await viewer.click('render');
  assert.equal(await viewer.matched(), `Matched: ${percent(4500n, weightOf(having('render')))} of zoom, ${percent(4500n)} of all`);
});

test('a thin match shows, and stepping goes to it', async (t) => {
  const viewer = await lab.open(t, service);
  await viewer.keys('Control+f', ...'needle|Paint');
  await viewer.matched();
  assert.match(await viewer.root.locator('.fo-thin-matches').getAttribute('d'), /^M[^M]*h1v/);
  await viewer.keys('Enter');
  assert.equal(await viewer.name(), 'Paint');
  await viewer.keys('Enter');
  assert.equal(await viewer.name(), 'needle');
  assert.ok(await viewer.shows('needle'));
  await viewer.keys('Escape', 'N');
  assert.equal(await viewer.name(), 'Paint');
});

test('the table finds the hottest function, sorts, and leads to its callers', async (t) => {
  const viewer = await lab.open(t, service);
  const row = (index) => viewer.root.locator('tbody tr').nth(index).locator('td').allTextContents();
  const cell = (weight) => `${weight.toLocaleString('en-US')} ${percent(weight)}`;
  const alloc = weightOf(having('alloc'));
  await viewer.button('Functions').click();
  assert.deepEqual(await row(0), [cell(alloc), cell(alloc), 'alloc']);
  await viewer.button('Total').click();
  assert.deepEqual(await row(2), [cell(3000n), cell(9000n), 'parse']);
  await viewer.button('Show more').click();
  assert.equal(await viewer.root.locator('tbody tr').count(), new Set(SERVICE.flatMap(([stack]) => stack)).size);
  await viewer.button('lex').click();
  assert.match(await viewer.text('.fo-picked'), /lex$/);
  await viewer.button('Callers').click();
  assert.deepEqual(await viewer.labels(), ['lex', 'parse', 'main', 'parse', 'main']);
  await viewer.search('^Pa');
  assert.equal(await viewer.text('caption'), '1 matching function in the whole profile');
});

test('callees, bottom-up, icicle and sorting by width', async (t) => {
  const viewer = await lab.open(t, service);
  const x = async (label) => (await viewer.point(label))[0];
  const y = async (label) => (await viewer.point(label))[1];
  assert.ok((await y('all')) > (await y('main')) && (await x('idle')) < (await x('main')));
  await viewer.keys('i', 'w');
  assert.ok((await y('all')) < (await y('main')) && (await x('idle')) > (await x('main')));
  await viewer.hover('parse');
  await viewer.keys('4');
  assert.deepEqual(await viewer.labels(), ['parse', 'lex', 'parse', 'lex']);
  await viewer.button('Bottom-up').click();
  assert.deepEqual((await viewer.labels()).slice(0, 3), ['all', 'alloc', 'lex']);
  await viewer.hover('lex');
  assert.equal(await viewer.text('.fo-total'), figure('Self', 6000n));
});

test('the URL holds the view, Back works, and another profile opens at the nearest ancestor', async (t) => {
  const viewer = await lab.open(t, service);
  await viewer.click('render');
  await viewer.click('Paint');
  await viewer.keys('/', ...'int');
  const { hash } = new URL(await viewer.url());
  assert.equal(hash, '#s=int&z=main;render;Paint');
  const shared = await lab.open(t, service + hash);
  assert.equal(await shared.matched(), await viewer.matched());
  assert.deepEqual(await shared.labels(), await viewer.labels());
  await viewer.page.goBack();
  await viewer.page.goBack();
  assert.deepEqual([await viewer.name(), await viewer.matched()], ['render', '']);
  const other = await lab.open(t, lab.publish(draw('main;render;other 1\nidle 1\n')) + hash);
  assert.equal(await other.name(), 'render');
});

test('the keyboard moves, zooms, copies and shows help', async (t) => {
  const viewer = await lab.open(t, service, { permissions: ['clipboard-read', 'clipboard-write'] });
  const copied = async (key) => {
    await viewer.keys(key);
    await viewer.root.getByText('Copied').waitFor();
    return viewer.page.evaluate(() => navigator.clipboard.readText());
  };
  await viewer.keys('ArrowUp', 'ArrowUp', 'ArrowLeft', 'Enter');
  assert.deepEqual(await viewer.labels(), ['all', 'main', 'parse', 'lex', 'parse', 'lex']);
  assert.equal(await copied('c'), 'parse');
  await viewer.keys('ArrowUp');
  assert.equal(await copied('C'), 'main;parse;lex');
  await viewer.keys('Backspace', '?');
  assert.equal(await viewer.name(), 'main');
  assert.match(await viewer.root.getByRole('dialog').innerText(), /Zoom out one level/);
  await viewer.keys('Escape', 'Escape');
  assert.ok(await viewer.root.locator('.fo-help').isHidden());
  assert.equal(await viewer.name(), 'all');
});

test('a phone 400 pixels wide fits every control, and a tap zooms', async (t) => {
  const viewer = await lab.open(t, `${service}#table=1&s=lex`, { viewport: { width: 400, height: 800 }, hasTouch: true, isMobile: true });
  const rights = await viewer.root.locator('button, input, .fo-graph').evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
  assert.ok(Math.max(...rights) <= 400);
  await viewer.page.touchscreen.tap(...(await viewer.point('render')));
  await viewer.page.waitForURL(/z=main;render$/);
  assert.equal(await viewer.name(), 'render');
});

test('the graph follows the width of the window', async (t) => {
  const viewer = await lab.open(t, service);
  await viewer.page.setViewportSize({ width: 1800, height: 500 });
  await viewer.page.waitForFunction(() => document.querySelector('.fo-boxes').getBBox().width > 1750);
  assert.ok(await viewer.shows('all'));
});

test('the theme follows the system unless it was chosen', async (t) => {
  const isDark = (viewer) => viewer.root.evaluate((app) => parseInt(getComputedStyle(app).backgroundColor.slice(4)) < 64);
  const automatic = await lab.open(t, service, { colorScheme: 'dark' });
  assert.ok(await isDark(automatic));
  await automatic.keys('d');
  assert.ok(!(await isDark(automatic)));
  assert.ok(!(await isDark(await lab.open(t, lab.publish(draw('a 1\n', '--theme', 'light')), { colorScheme: 'dark' }))));
});

test('a stack 20,000 deep opens at its root, and scrolls under controls that stay', async (t) => {
  const stack = Array.from({ length: 20_000 }, (_, depth) => `f${depth}`);
  const viewer = await lab.open(t, lab.publish(draw(`${stack.join(';')} 1\n`)));
  assert.ok(await viewer.shows('all'));
  assert.ok((await viewer.labels()).length < 100);
  await viewer.hover('f5');
  await viewer.page.mouse.wheel(0, -16 * 5000);
  await viewer.root.locator('.fo-labels').getByText('f5010').waitFor();
  await viewer.search('f19999');
  await viewer.keys('Enter');
  assert.ok(await viewer.shows('f19999'));
  await viewer.click('f19990');
  assert.equal(await viewer.name(), 'f19990');
  assert.ok((await viewer.root.locator('input').boundingBox()).y > 0);
});

test('huge weights and fractions are exact', async (t) => {
  const huge = await lab.open(t, lab.publish(draw('a 9007199254740993\nb 9007199254740996\n')));
  assert.match(await huge.text('.fo-total'), /^Total 18,014,398,509,481,989 /);
  const fractions = await lab.open(t, lab.publish(draw('a 0.1\nb 0.2\n', '--countname', 'ms')));
  assert.match(await fractions.text('.fo-total'), /^Total 0\.3 ms /);
});

test('a unit scales weights and keeps their digits, and a caveat is shown', async (t) => {
  const graph = String(draw('a 1240001\n')).replace('<profile ', '<profile metric="wall" unit="microseconds" caveat="Stacks are estimates." ');
  const viewer = await lab.open(t, lab.publish(graph));
  assert.equal(await viewer.text('.fo-total'), 'Total 1.24 s (1,240,001 microseconds) · 100.00% of all');
  assert.equal(await viewer.text('.fo-title span'), 'wall');
  assert.equal(await viewer.text('.fo-caveat'), 'Stacks are estimates.');
});

test('options reach the viewer', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw('a 10\nb 30\n',
    '--title', 'Heap', '--subtitle', 'at noon', '--nametype', 'Site:', '--factor', '2.5', '--total', '80', '--inverted', '--sort', 'width',
    '--search-color', '#123456', '--uicolor', '#654321', '--stroke-color', '#abcdef')) + '?s=a');
  assert.deepEqual(await viewer.labels(), ['all', 'b', 'a']);
  assert.match(await viewer.text('.fo-title'), /^Heap at noon/);
  await viewer.hover('b');
  assert.equal(await viewer.text('.fo-name'), 'Site: b');
  assert.equal(await viewer.text('.fo-total'), 'Total 75 · 37.50% of all');
  assert.equal(await viewer.button('Icicle').getAttribute('aria-pressed'), 'true');
  assert.equal(await viewer.root.locator('.fo-boxes[stroke="#abcdef"], path[stroke="#abcdef"][fill="#123456"]').count(), 2);
  assert.equal(await viewer.root.evaluate((app) => getComputedStyle(app).color), 'rgb(101, 67, 33)');
});

// The viewer where room is short: embedded, on phones, and with a graph taller than the window.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium({ scrollbars: true });
after(lab.close);
const low = draw('a;b;c 5\na;d 3\n', '--title', 'Heap', '--subtitle', 'at noon');
const differential = draw('a;b;c 5 9\na;d 3 1\n');
const size = (width, height) => ({ viewport: { width, height } });
const phone = (width, height) => ({ ...size(width, height), hasTouch: true, isMobile: true });

/** Waits until the graph has room for all its rows. */
const fitsGraph = (frame) => frame.waitForFunction(() => {
  const graph = document.querySelector('.fo-graph');
  return graph && graph.clientHeight >= 64 && graph.scrollHeight === graph.clientHeight;
});

const rowsInSight = (viewer) => viewer.root.locator('.fo-functions').evaluate((table) =>
  [...table.querySelectorAll('tbody tr')].filter((row) => row.getBoundingClientRect().bottom <= table.getBoundingClientRect().bottom).length);

test('an <object> as wide as its page shows every row of a low graph', async (t) => {
  const page = await lab.visit(t, lab.publishPage([`<object style="width:100%" data="${lab.publish(low)}"></object>`]), size(400, 700));
  for (const width of [400, 900, 1024]) {
    await page.setViewportSize({ width, height: 700 });
    await page.frames()[1].waitForFunction((expected) => innerWidth === expected, width - 16);
    await fitsGraph(page.frames()[1]);
    assert.ok((await page.locator('object').boundingBox()).height < 220);
  }
});

test('an <object> that is given a height keeps its width', async (t) => {
  const page = await lab.visit(t, lab.publishPage([`<object style="height:100px" data="${lab.publish(low)}"></object>`]));
  await page.frames()[1].locator('.fo-app').waitFor();
  const height = Number(String(low).match(/ height="(\d+)"/)[1]);
  assert.ok(Math.abs((await page.locator('object').boundingBox()).width - (1200 * 100) / height) < 1);
});

test('a narrow inline differential folds its controls, and has room for the graph and the table', async (t) => {
  const viewer = await lab.open(t, lab.publishPage([differential]), size(400, 700));
  assert.ok(await viewer.root.locator('.fo-controls').isHidden());
  assert.ok(await viewer.root.getByText('red grew').isVisible());
  await viewer.button('Controls').click();
  await viewer.button('Bottom-up').click();
  await viewer.button('Top-down').click();
  await viewer.button('Functions').click();
  await viewer.button('Controls').click();
  await viewer.page.waitForFunction(() => document.querySelector('.fo-functions').clientHeight > 120);
  await fitsGraph(viewer.page);
  assert.ok((await rowsInSight(viewer)) >= 1);
});

test('a page cannot restyle the table or lose its title, and the focus has a mark', async (t) => {
  const style = '<title>Mine</title><style>#page tr, #page td, #page th { background: white; color: black } div { margin: 30px }</style><body id="page">';
  const viewer = await lab.open(t, lab.publishPage([style, low]), { colorScheme: 'dark' });
  const computed = (locator, property) => locator.first().evaluate((element, name) => getComputedStyle(element)[name], property);
  assert.equal(await computed(viewer.root, 'outlineStyle'), 'none');
  await viewer.root.locator('.fo-graph').press('t');
  assert.equal(await computed(viewer.root, 'outlineStyle'), 'solid');
  assert.equal(await computed(viewer.root.locator('tbody tr').last(), 'backgroundColor'), 'rgba(0, 0, 0, 0)');
  assert.equal(await computed(viewer.root.locator('td button'), 'color'), await computed(viewer.root, 'color'));
  assert.equal(await computed(viewer.root.locator('.fo-body'), 'margin'), '0px');
  assert.equal(await viewer.page.title(), 'Mine');
});

test('a graph that is opened by itself sets the window\'s title', async (t) => {
  assert.equal(await (await lab.open(t, lab.publish(low))).page.title(), 'Heap · at noon');
});

test('a phone has large targets, and table rows in landscape too', async (t) => {
  for (const [width, height] of [[400, 800], [667, 375], [844, 340]]) {
    const viewer = await lab.open(t, `${lab.publish(differential)}#table=1&s=a|b|c|d`, phone(width, height));
    await viewer.matched();
    assert.ok((await rowsInSight(viewer)) >= 2, `rows at ${width}`);
    assert.ok(await viewer.shows('c'));
    await viewer.button('Controls').tap();
    const targets = await viewer.root.locator('button:visible, input').evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    assert.ok(targets.length > 20);
    assert.deepEqual(targets.filter((box) => box.width < 40 || box.height < 40 || box.right > width), []);
  }
});

test('a tall graph says how many rows are out of sight', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw(`${Array.from({ length: 99 }, (_, depth) => `f${depth}`).join(';')} 1\n`)));
  const graph = viewer.root.locator('.fo-graph');
  const signs = () => graph.evaluate((element) => ['::before', '::after'].map((side) => getComputedStyle(element, side).content));
  const hidden = 100 - Math.ceil((await graph.boundingBox()).height / 16);
  assert.deepEqual(await signs(), ['none', `"↑ ${hidden} more rows"`]);
  await graph.evaluate((element) => element.scrollTo(0, -1e6));
  await viewer.root.locator('[data-leafward=""]').waitFor();
  assert.match((await signs()).join(), /^"↓ \d+ more rows",none$/);
  await viewer.keys('i');
  assert.match((await signs()).join(), /^"↑ \d+ more rows",/);
});

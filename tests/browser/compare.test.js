import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

const CHANGES = `main 100 100
main;parse 200 300
main;parse;alloc 200 300
main;legacy 700 0
main;cache 0 150
main;cache;alloc 0 250
`;
const differential = lab.publish(draw(CHANGES));
const figures = async (viewer) => [await viewer.text('.fo-total'), await viewer.text('.fo-self')];
const tableRows = (viewer) => viewer.root.locator('tbody tr').evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join('|')));

/** Where the frame with a label starts and how wide it is, in weight, if the graph's width stands for `whole`. */
async function extent(viewer, label, whole) {
  await viewer.hover(label);
  return viewer.root.locator('.fo-outline').evaluate((outline, weight) => {
    const { x, width } = outline.getBBox();
    const scale = weight / (outline.closest('.fo-graph').clientWidth - 20);
    return [Math.round((x - 10) * scale), Math.round((width + 0.5) * scale)];
  }, whole);
}

test('a differential gives before, after and the change', async (t) => {
  const viewer = await lab.open(t, differential);
  for (const [label, ...expected] of [
    ['main', 'Total 1,200 → 1,100 · −100 (−8.33%)', 'Self 100 → 100 · no change'],
    ['parse', 'Total 400 → 600 · +200 (+50.00%)', 'Self 200 → 300 · +100 (+50.00%)'],
    ['legacy', 'Total 700 → 0 · −700 (gone)', 'Self 700 → 0 · −700 (gone)'],
    ['cache', 'Total 0 → 400 · +400 (new)', 'Self 0 → 150 · +150 (new)'],
  ]) {
    await viewer.hover(label);
    assert.deepEqual(await figures(viewer), expected);
  }
});

test('a small change between weights past 2^53 is exact, and ranks', async (t) => {
  const viewer = await lab.open(t, `${lab.publish(draw('a 5 6\nb 9007199254740993001 9007199254740993004\n'))}#z=b`);
  assert.equal(await viewer.text('.fo-total'), 'Total 9,007,199,254,740,993,001 → 9,007,199,254,740,993,004 · +3 (+<0.01%)');
  await viewer.keys('0', 't');
  assert.deepEqual((await tableRows(viewer)).map((row) => row.at(-1)), ['b', 'a']);
});

test('widths switch by button and by key, and stay in the URL', async (t) => {
  const viewer = await lab.open(t, differential);
  assert.deepEqual(await extent(viewer, 'parse', 2300), [1100, 1000]);
  await viewer.keys('b');
  assert.deepEqual(await extent(viewer, 'parse', 1200), [700, 400]);
  assert.ok(!(await viewer.labels()).includes('cache'));
  await viewer.click('legacy');
  await viewer.button('After').click();
  assert.match(await viewer.url(), /#show=after&z=main$/);
  const shared = await lab.open(t, await viewer.url());
  assert.deepEqual(await extent(shared, 'parse', 1100), [400, 600]);
  assert.equal(await shared.text('.fo-total'), 'Total 400 → 600 · +200 (+50.00%)');
  await viewer.page.goBack();
  assert.equal(await viewer.name(), 'legacy');
});

test('the legend runs from the colour of what is gone to that of what is new', async (t) => {
  for (const options of [[], ['--negate']]) {
    const viewer = await lab.open(t, lab.publish(draw('new 0 1\n', ...options)));
    const fill = await viewer.root.locator('.fo-boxes path').evaluate((path) => getComputedStyle(path).fill);
    const gradient = await viewer.root.locator('.fo-legend i').evaluate((scale) => scale.style.backgroundImage);
    assert.equal(gradient.match(/rgb\(.*?\)/g).at(gradient.includes('to left') ? 0 : -1), fill);
  }
});

test('the table sorts by change, of self or of total', async (t) => {
  const viewer = await lab.open(t, `${differential}#table=1&show=after`);
  assert.deepEqual(await tableRows(viewer), [
    '700|0|−700 gone|legacy', '200|550|+350 +175%|alloc', '0|150|+150 new|cache', '200|300|+100 +50%|parse', '100|100|0 0%|main']);
  await viewer.button('Total').click();
  assert.equal((await tableRows(viewer))[1], '0|400|+400 new|cache');
  await viewer.root.locator('th button', { hasText: 'Before' }).click();
  assert.equal((await tableRows(viewer))[0], '1,200|1,100|−100 −8.3%|main');
});

test('the other views and search compare too', async (t) => {
  const viewer = await lab.open(t, `${differential}#view=bottom-up&show=before`);
  assert.equal(await viewer.search('cache'), 'Matched: 0 → 400 · +400 (new)');
  await viewer.click('alloc');
  assert.equal(await viewer.text('.fo-total'), 'Self 200 → 550 · +350 (+175.00%)');
  assert.equal(await viewer.matched(), 'Matched in zoom: 0 → 250 · +250 (new)');
  await viewer.button('Callers').click();
  await viewer.hover('parse');
  assert.equal(await viewer.text('.fo-total'), 'Total of alloc via here 200 → 300 · +100 (+50.00%)');
  await viewer.keys('4');
  assert.deepEqual(await viewer.labels(), ['parse', 'alloc']);
  assert.deepEqual(await figures(viewer), ['Total 400 → 600 · +200 (+50.00%)', 'Self 200 → 300 · +100 (+50.00%)']);
});

const TIMELINE = 'main;work;zip 10\nmain;work;zip 10\nmain 30\nmain;idle 10\nmain;work;ask 25\nmain;work 5\nmain 10\n';

test('a chart keeps time order, and its gaps are self weight', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw(TIMELINE, '--flamechart')));
  await viewer.keys('w');
  assert.doesNotMatch(await viewer.url(), /width/);
  assert.deepEqual(await viewer.labels(), ['all', 'main', 'work', 'idle', 'work', 'zip', 'ask']);
  assert.deepEqual(await extent(viewer, 'zip', 100), [0, 20]);
  assert.deepEqual(await extent(viewer, 'ask', 100), [60, 25]);
  assert.deepEqual(await extent(viewer, 'idle', 100), [50, 10]);
  await viewer.page.mouse.move(400, (await viewer.point('idle'))[1]);
  assert.equal(await viewer.root.locator('.fo-graph').getAttribute('title'), '');
  await viewer.hover('main');
  assert.equal(await viewer.text('.fo-self'), 'Self 40 · 40.00% of all');
  await viewer.keys('t');
  assert.equal((await tableRows(viewer))[0], '40 40.00%|100 100.00%|main');
});

test('a link into a chart tells apart siblings of one name', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw(TIMELINE, '--flamechart')));
  await viewer.click('ask');
  await viewer.keys('Backspace');
  assert.match(await viewer.url(), /#nth=1\.2&z=main;work$/);
  const shared = await lab.open(t, await viewer.url());
  assert.deepEqual(await shared.labels(), ['all', 'main', 'work', 'ask']);
  assert.match(await shared.text('.fo-total'), /^Total 30 /);
});

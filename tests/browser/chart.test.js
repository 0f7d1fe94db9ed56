import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

/** perf script's text for 5 s at 1 kHz. `leaves` gives each thread's leaf at a millisecond, if it runs. */
function recording(leaves, event = '1000000 cpu-clock') {
  let text = '';
  for (let ms = 0; ms < 5000; ms++) {
    for (const [i, leaf] of leaves(ms).entries()) {
      if (leaf) text += `app 10/${11 + i} [000] ${(7 + ms / 1000).toFixed(6)}: ${event}:\n\t1000 ${leaf}+0x1 (/bin/app)\n\t1000 main+0x1 (/bin/app)\n\n`;
    }
  }
  return text;
}

const stall = (ms) => [ms < 1000 ? 'serve' : ms >= 3000 && ms < 4800 && 'rehash', ms >= 4500 && 'help'];
const stallChart = lab.publish(draw(recording(stall), '--flamechart'));
const when = (viewer) => viewer.text('.fo-chart-when');

/** The window in the link, in seconds, once the viewer has caught up. */
async function shownWindow(viewer) {
  await viewer.painted();
  return /window=([\d.]+?)\.\.([\d.]+)/.exec(await viewer.url())?.slice(1).map(Number) ?? [0, 5];
}

function assertNear(actual, expected) {
  assert.ok(actual.every((each, i) => Math.abs(each - expected[i]) < 0.02), `${actual} is not near ${expected}`);
}

/** Where the outlined frame lies, in seconds, if the chart shows all 5. */
async function outlined(viewer) {
  const [frame, all] = await Promise.all(['.fo-chart-outline', 'svg'].map((part) => viewer.root.locator(`.fo-chart-lanes ${part}`).boundingBox()));
  return [frame.x, frame.x + frame.width].map((x) => (5 * (x - all.x - 10)) / (all.width - 20));
}

for (const event of ['1000000 cpu-clock', '123456 cycles']) {
  test(`a stall lies at its time, after a gap, with samples of ${event}`, async (t) => {
    const viewer = await lab.open(t, lab.publish(draw(recording(stall, event), '--flamechart')));
    await viewer.hover('rehash');
    assertNear(await outlined(viewer), [3, 4.8]);
    assert.equal(await when(viewer), 'Starts at 3.000 s · lasts 1.800 s');
    assert.equal(await viewer.name(), 'rehash');
    await viewer.hover('main');
    assertNear(await outlined(viewer), [0, 1]);
  });
}

test('thin frames show what dominates each pixel, and a match shows however brief', async (t) => {
  const phases = (ms) => [ms === 1001 ? 'rare' : ms % 4 === 3 ? 'noise' : ms < 2000 ? 'parse' : 'check'];
  const viewer = await lab.open(t, `${lab.publish(draw(recording(phases)))}#view=chart`, { viewport: { width: 400, height: 700 } });
  assert.deepEqual(await viewer.labels(), ['app 11', 'app', 'main', 'parse', 'check']);
  await viewer.hover('check');
  assert.match(await when(viewer), /^Starts at (1\.99|2\.0\d) s · lasts (2\.99|3\.0\d) s, on and off \(75%\)$/);
  await viewer.search('rare');
  const mark = await viewer.root.locator('.fo-chart-lanes path[fill="#b326d1"]').boundingBox();
  assert.ok(Math.abs(mark.x - (10 + 380 / 5)) < 5 && mark.width < 4, JSON.stringify(mark));
});

test('the wheel zooms about the pointer, a drag pans and a click zooms to a frame', async (t) => {
  const viewer = await lab.open(t, stallChart);
  const { mouse } = viewer.page;
  const [, y] = await viewer.point('rehash');
  const { width } = await viewer.root.locator('.fo-chart-lanes svg').boundingBox();
  const at = (share) => 10 + share * (width - 20);
  await mouse.move(at(0.8), y);
  await mouse.wheel(0, -200);
  await viewer.page.waitForURL(/window=/);
  assertNear(await shownWindow(viewer), [2, 4.5]);
  await mouse.down();
  await mouse.move(at(0.7), y);
  await mouse.up();
  assertNear(await shownWindow(viewer), [2.25, 4.75]);
  await viewer.click('rehash');
  assertNear(await shownWindow(viewer), [2.91, 4.89]);
});

test('two fingers zoom', async (t) => {
  const viewer = await lab.open(t, stallChart, { hasTouch: true, viewport: { width: 400, height: 700 } });
  const [, y] = await viewer.point('rehash');
  const session = await viewer.page.context().newCDPSession(viewer.page);
  const touch = (type, ...xs) => session.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y, id })) });
  await touch('touchStart', 150, 250);
  for (const spread of [70, 85, 100]) await touch('touchMove', 200 - spread, 200 + spread);
  await touch('touchEnd');
  const [from, to] = await shownWindow(viewer);
  assertNear([to - from], [2.5]);
});

test('keys move between frames, zoom and pan', async (t) => {
  const viewer = await lab.open(t, stallChart);
  await viewer.keys('ArrowUp', 'ArrowRight', 'ArrowUp', 'ArrowUp');
  assert.equal(await viewer.name(), 'rehash');
  await viewer.keys('+');
  assertNear(await shownWindow(viewer), [1.25, 3.75]);
  await viewer.keys('Shift+ArrowLeft');
  assertNear(await shownWindow(viewer), [0.625, 3.125]);
  await viewer.keys('0');
  assertNear(await shownWindow(viewer), [0, 5]);
});

test('a chosen thread is shown alone', async (t) => {
  const viewer = await lab.open(t, `${stallChart}#thread=12`);
  assert.deepEqual(await viewer.labels(), ['app 12', 'app', 'main', 'help']);
});

test('the next match is brought into view, and Reset zoom shows all again', async (t) => {
  const viewer = await lab.open(t, `${lab.publish(draw(recording((ms) => [ms >= 2000 && ms < 2010 ? 'rare' : 'usual'])))}#view=chart&s=rare`);
  await viewer.keys('n');
  assertNear(await shownWindow(viewer), [1.98, 2.03]);
  assert.equal(await viewer.text('.fo-details .fo-chart-when'), 'Starts at 2.000 s · lasts 10 ms');
  await viewer.button('Reset zoom').click();
  assertNear(await shownWindow(viewer), [0, 5]);
});

test('the chart is coloured by module, and the help lists its keys', async (t) => {
  const viewer = await lab.open(t, `${stallChart}#colour=module`);
  const fill = await viewer.root.locator('.fo-colour-legend i').first().evaluate((swatch) => swatch.style.background);
  assert.ok((await viewer.root.locator('.fo-chart-lanes path').evaluateAll((all) => all.map((each) => getComputedStyle(each).fill))).includes(fill));
  assert.match(await viewer.text('.fo-help'), /In the chart.*Shift-Left/);
});

test('without times there is no Chart button, and a chart says that it is in input order', async (t) => {
  const ordered = await lab.open(t, lab.publish(draw('b 1\na 1\n', '--flamechart')));
  assert.ok(await ordered.root.getByText('Input order → (not time)').isVisible());
  const threads = await lab.open(t, `${lab.publish(draw('app 11 cycles:\n\t1000 main+0x1 (/bin/app)\n\napp 12 cycles:\n\t1000 main+0x1 (/bin/app)\n\n'))}#view=chart`);
  assert.equal(await threads.button('Chart').count(), 0);
  assert.ok(await threads.shows('main'));
});

test('a comparison does not move the strip, and the table says what it covers', async (t) => {
  const viewer = await lab.open(t, `${stallChart}#view=top-down&t=3..4&table=1&colour=module`);
  assert.match(await viewer.text('caption span'), /in the time range$/);
  const before = await viewer.root.locator('.fo-strip').boundingBox();
  await viewer.keys('v');
  assert.match(await viewer.text('caption span'), /in the two ranges$/);
  assert.deepEqual(await viewer.root.locator('.fo-strip').boundingBox(), before);
});

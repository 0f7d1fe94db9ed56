import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { collapse, draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

/** What `perf script` prints for a sample of weight 1. */
const sample = (thread, id, ms, leaf) =>
  `${thread} ${id} ${(100 + ms / 1000).toFixed(6)}: 1 cycles:\n\t1 ${leaf} (/bin/app)\n\t2 main (/bin/app)\n\n`;

/** Ten seconds of three threads. The least busy one stalls from 6 to 6.5 s. */
const RECORDING = Array.from({ length: 1000 }, (_, i) => [
  i % 2 ? '' : sample('db', 11, 10 * i, 'query'),
  sample('web', 12, 10 * i, i < 400 ? 'parse' : 'serve'),
  i >= 600 && i < 650 ? sample('gc', 13, 10 * i, 'stall') : '',
].join('')).join('');
const GRAPH = lab.publish(draw(RECORDING));

async function open(t, url, options) {
  const viewer = await lab.open(t, url, options);
  await viewer.root.locator('.fo-timebar b, .fo-lanes b').first().waitFor();
  return viewer;
}

const field = async (viewer, name) => new URLSearchParams((await viewer.url()).split('#')[1]).get(name);
const laneNames = (viewer) => viewer.root.locator('.fo-lanes b').allTextContents();

/** The point at a share of the strip's width. */
async function stripPoint(viewer, share) {
  const { x, y, width } = await viewer.root.locator('.fo-strip').boundingBox();
  return [x + share * width, y + 15];
}

async function drag(viewer, from, to, whileDown) {
  await viewer.page.mouse.move(...(await stripPoint(viewer, from)));
  await viewer.page.mouse.down();
  await viewer.page.mouse.move(...(await stripPoint(viewer, to)), { steps: 2 });
  await viewer.painted();
  await whileDown?.();
  await viewer.page.mouse.up();
}

async function assertRange(viewer, name, expected) {
  const text = await field(viewer, name);
  assert.deepEqual(text.split('..').map((seconds) => Math.round(seconds * 10) / 10), expected, text);
}

function collapsedTotal(...options) {
  const folded = collapse(RECORDING, ...options);
  return folded.trim().split('\n').reduce((sum, line) => sum + Number(line.split(' ').pop()), 0);
}

async function assertTotal(viewer, ...options) {
  assert.match(await viewer.text('.fo-figures'), new RegExp(`(?<![\\d,.])${collapsedTotal(...options).toLocaleString('en-US')} `));
}

/** From where to where a path of a plot is drawn, in percent of the width. */
function extent(viewer, selector) {
  return viewer.root.locator(selector).first().evaluate((path) => {
    const bars = [...path.getAttribute('d').matchAll(/V-?[1-9]\d*H(\d+)/g)].map((match) => Number(match[1]));
    return [bars[0] - 1, bars.at(-1)].map((bin) => Math.round((100 * bin) / path.ownerSVGElement.viewBox.baseVal.width));
  });
}

test('folded text has no timeline', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw('a;b 1\n')));
  assert.equal(await viewer.root.locator('.fo-timeline').isVisible(), false);
});

test('the graph follows a drag, and a range can be moved, resized and cleared', async (t) => {
  const viewer = await open(t, GRAPH);
  await drag(viewer, 0.7, 0.5, async () => {
    await assertRange(viewer, 't', [5, 7]);
    await assertTotal(viewer, '--time', await field(viewer, 't'));
  });
  await drag(viewer, 0.6, 0.3);
  await assertRange(viewer, 't', [2, 4]);
  await drag(viewer, 0.4, 0.9);
  await assertRange(viewer, 't', [2, 9]);
  await viewer.page.goBack();
  await assertRange(viewer, 't', [2, 4]);
  await viewer.page.mouse.click(...(await stripPoint(viewer, 0.8)));
  await assertTotal(viewer);
});

test('matches and the selected function are marked where they ran', async (t) => {
  const viewer = await open(t, GRAPH);
  await viewer.click('parse');
  assert.deepEqual(await extent(viewer, '.fo-strip .fo-marked'), [0, 40]);
  await viewer.search('stall');
  assert.deepEqual(await extent(viewer, '.fo-strip .fo-marked'), [60, 65]);
});

test('keys select, zoom down to the tick and compare', async (t) => {
  const viewer = await open(t, GRAPH);
  await viewer.keys('s', 'ArrowRight', 'ArrowRight', 'Shift+ArrowRight');
  assert.equal(await field(viewer, 't'), '0.2..1.4');
  await assertTotal(viewer, '--time', '0.2..1.4');
  await viewer.keys('z');
  assert.equal(await field(viewer, 'window'), '0.2..1.4');
  await viewer.keys(...'z'.repeat(10));
  assert.equal(await field(viewer, 'window'), '0.798..0.802');
  await viewer.keys(...'Z'.repeat(6), 'v', 'ArrowRight');
  assert.deepEqual([await field(viewer, 'window'), await field(viewer, 't0')], [null, '1.6..2.8']);
  await viewer.keys('Escape');
  assert.deepEqual([await field(viewer, 't'), await field(viewer, 't0')], [null, null]);
});

test('a second range makes a differential', async (t) => {
  const viewer = await open(t, `${GRAPH}#t=6..7`);
  await viewer.button('Compare').click();
  assert.equal(await field(viewer, 't0'), '5..6');
  assert.match(await viewer.text('.fo-figures'), new RegExp(`${collapsedTotal('--time', '5..6')}\\D+\u2192 ${collapsedTotal('--time', '6..7')}\\b`));
  await viewer.page.keyboard.down('Shift');
  await drag(viewer, 0.1, 0.3);
  await assertRange(viewer, 't0', [1, 3]);
  assert.equal(await field(viewer, 't'), '6..7');
});

test('lanes put the busiest or the matching thread first, and pick threads', async (t) => {
  const viewer = await open(t, `${GRAPH}#t=3..8`);
  await viewer.button('3 threads').click();
  assert.deepEqual(await laneNames(viewer), ['web 12', 'db 11', 'gc 13']);
  await viewer.root.getByText('gc 13').click();
  await assertTotal(viewer, '--time', '3..8', '--thread', 'gc');
  assert.deepEqual(await extent(viewer, '.fo-strip .fo-running'), [60, 65]);
  await viewer.keys('ArrowUp', 'Space');
  await assertTotal(viewer, '--time', '3..8', '--thread', 'gc|db');
  await viewer.keys('Space', 'ArrowDown', 'Space');
  await assertTotal(viewer, '--time', '3..8');
  await viewer.search('stall');
  assert.equal((await laneNames(viewer))[0], 'gc 13');
});

test('a wait is drawn apart from running, for as long as it lasts', async (t) => {
  const events = [['work', 0, 2], ['[blocked]', 2, 5], ['work', 7, 3]].map(([name, start, length]) => ({ name, ph: 'X', pid: 1, tid: 1, ts: start * 1e6, dur: length * 1e6 }));
  const viewer = await open(t, lab.publish(draw(JSON.stringify({ traceEvents: events }))));
  assert.deepEqual(await extent(viewer, '.fo-strip .fo-waiting'), [20, 70]);
});

test('of 1,000 threads only those in view are drawn, and any can be reached or found', async (t) => {
  const recording = Array.from({ length: 1000 }, (_, i) => sample(`w${i}`, 1000 + i, i, 'work')).join('');
  const viewer = await open(t, lab.publish(draw(recording)));
  await viewer.keys('l', 'End', 'Space');
  assert.ok((await laneNames(viewer)).length < 20);
  assert.equal(await field(viewer, 'thread'), (await laneNames(viewer)).at(-1).split(' ')[0]);
  await viewer.root.getByPlaceholder('Find threads').fill('w12');
  await viewer.keys('Enter');
  assert.equal((await field(viewer, 'thread')).split(',').length, 11);
  assert.equal((await laneNames(viewer)).length, 11);
});

test('threads without times have lanes and no strip', async (t) => {
  const dump = [1, 2].map((id) => `goroutine ${id} [running]:\nmain.f${id}()\n\t/a/main.go:${id} +0x1\n\n`).join('');
  const viewer = await open(t, `${lab.publish(draw(dump))}#lanes=1`);
  assert.equal((await laneNames(viewer)).length, 2);
  assert.equal(await viewer.root.locator('.fo-strip').isVisible(), false);
});

test('a finger selects a range at 400 pixels, and every button fits', async (t) => {
  const viewer = await open(t, `${GRAPH}#thread=web`, { viewport: { width: 400, height: 700 }, hasTouch: true });
  const session = await viewer.page.context().newCDPSession(viewer.page);
  for (const [type, share] of [['touchStart', 0.2], ['touchMove', 0.4], ['touchMove', 0.6], ['touchEnd']]) {
    const [x, y] = share ? await stripPoint(viewer, share) : [];
    await session.send('Input.dispatchTouchEvent', { type, touchPoints: share ? [{ x, y }] : [] });
  }
  await viewer.painted();
  await assertRange(viewer, 't', [2, 6]);
  const boxes = await viewer.root.locator('.fo-timebar button').evaluateAll((buttons) => buttons.map((each) => each.getBoundingClientRect().toJSON()));
  assert.deepEqual(boxes.filter(({ left, right, width }) => !width || left < 0 || right > 400), []);
});

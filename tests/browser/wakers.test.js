import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

/** The fill under each label that reads `text`, from left to right. */
const fillsOf = (viewer, text) => viewer.root.evaluate((root, wanted) => {
  const paths = [...root.querySelectorAll('.fo-boxes path')];
  return [...root.querySelectorAll('.fo-labels text')]
    .filter((label) => label.textContent === wanted)
    .map((label) => ({ x: Number(label.getAttribute('x')), y: Number(label.getAttribute('y')) }))
    .sort((a, b) => a.x - b.x)
    .map(({ x, y }) => paths.find((path) => path.isPointInFill(new DOMPoint(x, y))).getAttribute('fill'));
}, text);

test('--colors chain colours one name as a waker beyond a -- and as a sleeper before it', async (t) => {
  const graph = draw('a;--;schedule 1\nb;schedule 1\nc;schedule_[w] 1\n', '--colors', 'chain');
  const viewer = await lab.open(t, lab.publish(graph));
  const [beyond, before, marked] = await fillsOf(viewer, 'schedule');
  assert.equal(beyond, marked);
  assert.notEqual(beyond, before);
});

test('a frame that mostly waits is cool, in the picture and in the viewer, and a legend says so', async (t) => {
  const graph = draw('a;work;[blocked] 3\na;work 1\nb;work;[preempted] 1\nb;work 3\n');
  const viewer = await lab.open(t, lab.publish(graph));
  const fills = await fillsOf(viewer, 'work');
  assert.deepEqual(fills.map((fill) => fill.slice(5) > fill.slice(1, 3)), [true, false]);
  for (const fill of fills) assert.ok(graph.includes(` fill="${fill}"`), fill);
  assert.match(await viewer.root.locator('.fo-toolbar').textContent(), /mostly waiting/);
});

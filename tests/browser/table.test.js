// What the table and the details call things, and how they fit them in.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium({ scrollbars: true });
after(lab.close);
const differential = lab.publish(draw('main 10 0\nmain;up 100 400\nmain;slight 50 60\nmain;down 900 100\nmain;left 20 0\nmain;host 0 5\nmain;host;same 7 7\n'));
const names = (viewer) => viewer.root.locator('td button').allTextContents();
const cells = (viewer, name) => viewer.root.locator(`tr:has(button[title="${name}"]) td`).allTextContents();

test('in the bottom-up and callers views, the details say whose weight a frame stands for', async (t) => {
  const graph = lab.publish(draw('main;work 10\nmain;work;leaf 30\nmain;leaf 60\n'));
  const viewer = await lab.open(t, `${graph}#view=bottom-up&z=work`);
  assert.match(await viewer.text('.fo-total'), /^Self 10 · 10\.00% of all/);
  await viewer.hover('main');
  assert.match(await viewer.text('.fo-total'), /^Self of work via here 10 /);
  const callers = await lab.open(t, `${graph}#view=callers&f=leaf`);
  await callers.hover('work');
  assert.match(await callers.text('.fo-total'), /^Total of leaf via here 30 /);
});

test('only a function that no longer runs is gone, and only one that did not run is new', async (t) => {
  const viewer = await lab.open(t, `${differential}#table=1`);
  assert.deepEqual(await cells(viewer, 'main'), ['10', '0', '−10 −100%', 'main']);
  assert.deepEqual(await cells(viewer, 'host'), ['0', '5', '+5 from 0', 'host']);
  assert.deepEqual(await cells(viewer, 'left'), ['20', '0', '−20 gone', 'left']);
  await viewer.hover('main');
  assert.equal(await viewer.text('.fo-self'), 'Self 10 → 0 · −10 (−100%)');
});

test('the legend says what colours and widths mean', async (t) => {
  const viewer = await lab.open(t, differential);
  assert.match(await viewer.text('.fo-legend:has(i)'), /^blue shrank.*red grew.*widths: before \+ after$/);
  await viewer.button('After').click();
  assert.match(await viewer.text('.fo-legend:has(i)'), /widths: after$/);
  const negated = await lab.open(t, lab.publish(draw('a 1 2\n', '--negate')));
  assert.match(await negated.text('.fo-legend:has(i)'), /^red shrank.*blue grew/);
});

test('a differential sorts by growth and by fall, and the link keeps the order and every row', async (t) => {
  const viewer = await lab.open(t, `${differential}#table=1`);
  await viewer.button('slight').click();
  await viewer.button('Growth').click();
  assert.deepEqual(await names(viewer), ['up', 'slight', 'host', 'same', 'main', 'left', 'down']);
  assert.equal(await viewer.text('.fo-picked button'), 'slight');
  await viewer.button('Fall').click();
  await viewer.button('Total').click();
  assert.match(await viewer.url(), /sort=fall\.total/);
  await viewer.page.reload();
  await viewer.root.waitFor();
  assert.deepEqual(await names(viewer), ['down', 'main', 'left', 'same', 'host', 'slight', 'up']);
});

test('a link that sorts a plain profile by growth gets the usual order', async (t) => {
  const viewer = await lab.open(t, `${lab.publish(draw('a 1\nb 2\n'))}#table=1&sort=-growth`);
  assert.deepEqual(await names(viewer), ['b', 'a']);
});

test('a long name is shortened to its function and its end, beside rounded numbers', async (t) => {
  const long = (end) => `${'some_crate::module::'.repeat(8)}Table::insert::<${'Wrapper, '.repeat(40)}${end}>`;
  const graph = lab.publish(draw(`${long('Apple')} 123456789012 234567890123\n${long('Pear')} 1234567 1000\n`));
  const viewer = await lab.open(t, `${graph}#table=1&z=${encodeURIComponent(long('Apple'))}`);
  assert.deepEqual((await cells(viewer, long('Apple'))).slice(0, 3), ['123 G', '235 G', '+111 G +90%']);
  for (const width of [1024, 900, 400]) {
    await viewer.page.setViewportSize({ width, height: 700 });
    await viewer.painted();
    const name = viewer.root.locator('td button');
    const box = await name.boundingBox();
    assert.ok(box.width > 160 && box.height <= 32, `${box.width} by ${box.height} at ${width}`);
    for (const text of [await name.textContent(), await viewer.name()]) assert.match(text, /insert.*….*Apple>$/);
    assert.ok(await viewer.root.locator('.fo-name').evaluate((element) => element.scrollHeight <= element.clientHeight), `details at ${width}`);
  }
  await viewer.root.locator('.fo-name b').click();
  assert.equal(await viewer.name(), long('Apple'));
});

test('the table covers the zoomed part in the other views too', async (t) => {
  const viewer = await lab.open(t, `${lab.publish(draw('a;x 1\na;y 3\nb;x 96\n'))}#table=1&z=a`);
  await viewer.button('Bottom-up').click();
  assert.deepEqual(await names(viewer), ['y', 'x', 'a']);
  assert.deepEqual(await cells(viewer, 'x'), ['1 25.00%', '1 25.00%', 'x']);
});

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { foldedText } from '../viewer/profiles.js';
import { PLAIN_HOST, Viewer, draw, startChromium } from './harness.js';
import { SERVICE } from './service.js';

const lab = await startChromium({ scrollbars: true });
after(lab.close);
const service = lab.publish(draw(foldedText(SERVICE)));
const tallGraph = draw(`${Array.from({ length: 200 }, (_, depth) => `f${depth}`).join(';')} 1\n`);
const row = (viewer, name) => viewer.root.locator('tbody').getByRole('button', { name, exact: true });

test('over plain http, Copy takes the frame that was pointed at, or the row that was picked', async (t) => {
  const viewer = await lab.open(t, `${service.replace('127.0.0.1', PLAIN_HOST)}#table=1`);
  const notepad = await lab.visit(t, lab.publishPage(['<input>']));
  const pasted = async () => {
    await viewer.root.getByText('Copied').waitFor();
    await notepad.locator('input').fill('');
    await notepad.locator('input').press('Control+v');
    return notepad.locator('input').inputValue();
  };
  assert.equal(await viewer.page.evaluate(() => isSecureContext), false);
  await viewer.hover('Paint');
  await viewer.root.locator('.fo-picked', { hasText: 'Paint' }).waitFor();
  await viewer.button('Copy name').click();
  assert.equal(await pasted(), 'Paint');
  await row(viewer, 'lex').click();
  await viewer.keys('C');
  assert.equal(await pasted(), 'main;parse;lex');
  await viewer.keys('3');
  assert.match(await viewer.url(), /f=lex/);
});

test('details follow the wheel, a double click zooms once, and Back restores the scroll', async (t) => {
  const viewer = await lab.open(t, lab.publish(tallGraph));
  await viewer.hover('f20');
  await viewer.page.mouse.wheel(0, -16 * 100);
  await viewer.root.locator('.fo-name b', { hasText: 'f120' }).waitFor();
  const point = await viewer.point('f120');
  await viewer.page.mouse.dblclick(...point);
  assert.match(await viewer.url(), /;f120$/);
  await viewer.page.goBack();
  assert.deepEqual(await viewer.point('f120'), point);
});

test('Callers follows a search, a row and the arrows, and picking leaves the table whole', async (t) => {
  const viewer = await lab.open(t, `${service}#table=1`);
  const subject = async () => (await viewer.labels())[0];
  await viewer.search('Pain');
  await viewer.button('Callers').click();
  assert.equal(await subject(), 'Paint');
  await viewer.search('');
  const rows = await viewer.root.locator('tbody tr').count();
  await row(viewer, 'alloc').click();
  assert.equal(await subject(), 'alloc');
  await viewer.keys('1', 'ArrowDown', '3');
  assert.equal(await subject(), 'lex');
  await viewer.page.reload();
  await viewer.root.waitFor();
  assert.equal(await viewer.root.locator('tbody tr').count(), rows);
});

test('the other views cover only the zoomed part and say so, and top-down returns to the zoom', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw('a;x 1\na;y;x 2\nb;x 4\n')));
  await viewer.click('a');
  await viewer.keys('2');
  assert.deepEqual(await viewer.labels(), ['all', 'x', 'a', 'y', 'a']);
  assert.equal(await viewer.text('.fo-remarks span'), 'Only the zoomed part: a');
  await viewer.page.mouse.move(0, 0);
  await viewer.hover('x');
  await viewer.keys('3');
  assert.match(await viewer.url(), /#view=callers&f=x&in=a$/);
  assert.match(await viewer.text('.fo-total'), /^Total 3 /);
  await viewer.keys('1');
  assert.match(await viewer.url(), /#z=a$/);
  await viewer.keys('3');
  await viewer.button('Show all').click();
  assert.match(await viewer.text('.fo-total'), /^Total 7 /);
});

test('t goes to the table, g and Escape come back, and help closes without zooming', async (t) => {
  const viewer = await lab.open(t, service);
  const focusIsIn = (selector) => viewer.root.locator(selector).evaluate((part) => part.contains(document.activeElement));
  for (const back of ['g', 'Escape']) {
    await viewer.keys('t');
    assert.ok(await focusIsIn('tbody'));
    await viewer.keys(back);
    assert.ok(await focusIsIn('.fo-graph'));
  }
  for (const close of [() => viewer.button('Close help').click(), () => viewer.click('idle')]) {
    await viewer.keys('?');
    await close();
    assert.ok(await viewer.root.locator('.fo-help').isHidden());
    assert.doesNotMatch(await viewer.url(), /z=/);
  }
});

test('a link to a missing function names it', async (t) => {
  for (const link of ['#view=callers&f=absent', '#z=main;absent']) {
    const viewer = await lab.open(t, service + link);
    assert.equal(await viewer.text('.fo-remarks span'), 'Not found here: absent');
  }
});

test('an inline graph keeps its keys, and leaves the wheel to the page until it has the focus', async (t) => {
  const listener = '<script>heard = []; onkeydown = onkeypress = onkeyup = (event) => heard.push(event.key)</script>';
  const page = await lab.visit(t, lab.publishPage([listener, '<div style="height:900px"></div>', tallGraph]));
  const viewer = new Viewer(page);
  await viewer.root.waitFor();
  await page.evaluate(() => scrollTo(0, 9999));
  const bottom = await page.evaluate(() => scrollY);
  await viewer.hover('f20');
  await page.mouse.wheel(0, -100);
  await page.waitForFunction((y) => scrollY === y - 100, bottom);
  await viewer.click('f20');
  await viewer.keys('q', 'ArrowUp', 'i', '/', 'f');
  assert.deepEqual(await page.evaluate(() => window.heard), ['q', 'q', 'q']);
  assert.equal(await viewer.root.locator('.fo-graph').evaluate((graph) => getComputedStyle(graph).overflowY), 'auto');
});

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

test('a query that occurs in a name is plain text, and a button makes it a regular expression', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw('[unknown] 1\nwork 3\n')));
  assert.equal(await viewer.search('[unknown]'), 'Matched: 25.00% of all');
  await viewer.button('Text').click();
  assert.equal(await viewer.matched(), 'Matched: 100.00% of all');
  assert.match(await viewer.url(), /as=regex/);
  await viewer.search('');
  assert.equal(await viewer.search('^w.*k'), 'Matched: 75.00% of all');
  assert.ok(await viewer.button('Regex').isVisible());
});

test('typing goes on after a click on Aa', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw('Edit 1\n')));
  await viewer.keys('/', 'e');
  await viewer.button('Match case').click();
  await viewer.keys(...'dit');
  assert.match(await viewer.url(), /#s=edit&i=1$/);
});

test('matches come heaviest first, are counted, and share one step of history', async (t) => {
  const viewer = await lab.open(t, lab.publish(draw('a;hit1 1\nb;hit2 3\nc;hit3 2\nrest 99999\n')));
  await viewer.search('hit');
  const steps = await viewer.page.evaluate(() => history.length);
  for (const expected of ['hit2, 1 of 3', 'hit3, 2 of 3', 'hit1, 3 of 3']) {
    await viewer.keys('Enter');
    assert.equal(`${await viewer.name()}, ${await viewer.text('.fo-count')}`, expected);
  }
  assert.equal(await viewer.page.evaluate(() => history.length), steps + 1);
});

test('a catastrophic pattern is answered, and a long search does not block the page', async (t) => {
  const folded = Array.from({ length: 4000 }, (_, i) => `${'a'.repeat(2000)}${i} 1\n`).join('');
  const viewer = await lab.open(t, lab.publish(draw(`${folded}aaa 4000\n`)));
  const statusAfterTyping = await viewer.root.evaluate((app) => {
    Object.assign(app.querySelector('input'), { value: '^(a+)+$' }).dispatchEvent(new Event('input'));
    return app.querySelector('.fo-matched').textContent;
  });
  assert.equal(statusAfterTyping, 'Searching…');
  assert.equal(await viewer.matched(), 'Matched: 50.00% of all');
});

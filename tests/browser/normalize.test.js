import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

test('a normalized differential gives the factor and the real totals, and speaks of shares', async (t) => {
  const drawn = draw('main;parse 40 120\nmain;draw 40 60\nmain;save 20 120\n', '--normalize');
  const viewer = await lab.open(t, lab.publish(draw(drawn)));
  assert.equal(await viewer.text('.fo-caveat'), 'Before is scaled ×3 to match After, so changes are in share. Real totals: 100 → 300.');
  assert.ok(await viewer.root.locator('.fo-caveat').isVisible());
  await viewer.hover('parse');
  assert.match(await viewer.text('.fo-total'), /120 \(scaled\) → 120.*same share/);
  await viewer.hover('save');
  assert.match(await viewer.text('.fo-total'), /\+100.00% in share/);
});

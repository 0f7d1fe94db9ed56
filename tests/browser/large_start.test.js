import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { seededRandom } from '../viewer/profiles.js';
import { Viewer, draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

// Random weights do not compress, so these samples are too large to be inflated before the first picture.
const random = seededRandom(3);
const graph = String(draw(Array.from({ length: 80_000 }, (_, ms) =>
  `app 11 ${(1 + ms / 1000).toFixed(6)}: ${1 + random(1e8)} cycles:\n\t1000 ${ms < 40_000 ? 'early' : 'late'}+0x1 (/bin/app)\n\n`).join('')));

test('a link that is followed before the samples are inflated waits for them', async (t) => {
  const page = await lab.visit(t, 'about:blank');
  await page.addInitScript(() => new MutationObserver((_, observer) => {
    if (!document.querySelector('.fo-app')) return;
    observer.disconnect();
    history.pushState(null, '', '#t=50..60');
    dispatchEvent(new Event('popstate'));
  }).observe(document, { childList: true, subtree: true }));
  await page.goto(lab.publish(graph));
  await page.locator('.fo-strip svg').waitFor();
  assert.deepEqual(await page.locator('.fo-app .fo-labels text').allTextContents(), ['all', 'app', 'late']);
});

test('damage among the samples brings the static picture back', async (t) => {
  const damaged = graph.replace(/.{8}(?=.{1000}<\/piece>)/, 'AAAAAAAA');
  const page = await lab.visit(t, 'about:blank');
  await Promise.all([page.waitForEvent('console', (message) => message.text().includes('static picture')), page.goto(lab.publish(damaged))]);
  assert.equal(await page.locator('.fo-app, .fo-ready').count(), 0);
});

test('a large graph without samples is inflated only once', async (t) => {
  const plain = String(draw(Array.from({ length: 80_000 }, (_, i) => `main;f${i} ${1 + random(1e8)}\n`).join('')));
  const page = await lab.visit(t, 'about:blank');
  await page.addInitScript(() => {
    window.formats = [];
    window.DecompressionStream = class extends window.DecompressionStream {
      constructor(format) {
        super(format);
        window.formats.push(format);
      }
    };
  });
  await page.goto(lab.publish(plain));
  await page.locator('.fo-ready').waitFor();
  // A second pass would start just after the first picture is painted.
  await new Viewer(page).painted();
  // The viewer's own script is inflated as gzip, and then the data as deflate.
  assert.deepEqual(await page.evaluate(() => window.formats), ['gzip', 'deflate']);
});

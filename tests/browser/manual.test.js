import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { FLAMEGRAPH, Viewer, startChromium } from './harness.js';

const MANUAL = join(dirname(FLAMEGRAPH), 'manual');
const PAGES = readdirSync(MANUAL).filter((name) => name.endsWith('.html'));
const PHONE = { viewport: { width: 400, height: 800 } };

const lab = await startChromium();
after(lab.close);

function urlOf(name) {
  return String(pathToFileURL(join(MANUAL, name)));
}

/** The viewers of the live examples, once all have started. */
async function liveExamples(page) {
  const roots = page.locator('.fo-app');
  await roots.nth(2).waitFor();
  return (await roots.all()).map((root) => new Viewer(page, root));
}

test('every page fits 400 pixels, has its heading for a title, and is in the navigation', async (t) => {
  assert.ok(PAGES.length > 10);
  const page = await lab.visit(t, 'about:blank', PHONE);
  const faults = [];
  for (const name of PAGES) {
    await page.goto(urlOf(name));
    if (name === 'examples.html') await liveExamples(page);
    const found = await page.evaluate(() => ({
      width: document.documentElement.scrollWidth,
      title: document.title,
      heading: document.querySelector('h1').textContent,
      marked: document.querySelector('nav [aria-current]')?.getAttribute('href'),
    }));
    if (found.width > PHONE.viewport.width) faults.push(`${name} is ${found.width} pixels wide`);
    if (found.title.replace(/ - Flashover$/, '') !== found.heading) faults.push(`${name} has the title "${found.title}"`);
    if (found.marked !== name) faults.push(`${name} is not in the navigation`);
  }
  assert.deepEqual(faults, []);
});

test('each live example opens on the frames that its text names, and gives their time', async (t) => {
  const page = await lab.visit(t, urlOf('examples.html'), { viewport: { width: 1280, height: 800 } });
  const named = [['main', 'parse', 'source_read'], ['command_load', 'graph_new'], ['source_read', 'fill_gzip']];
  for (const [index, viewer] of (await liveExamples(page)).entries()) {
    await viewer.root.scrollIntoViewIfNeeded();
    for (const name of named[index]) await viewer.root.locator(`text:text-is("${name}"):visible`).first().waitFor();
    assert.match(await viewer.text('.fo-details'), /Total [\d.]+ m?s/);
  }
});

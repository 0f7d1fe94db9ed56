import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { draw, startChromium } from './harness.js';

const lab = await startChromium();
after(lab.close);

test('on a page of its own, the viewer fills the window and owns the URL', async (t) => {
  const title = '</title><b>';
  const page = draw('main;parse 6\nmain;<img src=x> 3\n', '--to', 'html', '--title', title);
  const viewer = await lab.open(t, lab.publish(page, { 'content-type': 'text/html' }));
  assert.deepEqual(await viewer.root.boundingBox(), { x: 0, y: 0, width: 1200, height: 700 });
  assert.equal(await viewer.page.title(), title);
  assert.ok((await viewer.labels()).includes('<img src=x>'));
  await viewer.click('parse');
  assert.match(await viewer.url(), /#z=main;parse$/);
});

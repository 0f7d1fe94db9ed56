import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { foldedText, randomProfile } from '../viewer/profiles.js';
import { Viewer, draw, requireProgram, startChromium } from './harness.js';
import { SERVICE } from './service.js';

const lab = await startChromium();
const scratch = mkdtempSync(join(tmpdir(), 'flashover-'));
after(async () => {
  await lab.close();
  rmSync(scratch, { recursive: true });
});
const service = draw(foldedText(SERVICE));
const NO_SCRIPT = { 'content-security-policy': "default-src 'none'" };

function scratchFile(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

test('a local file zooms, and Back returns', async (t) => {
  const viewer = await lab.open(t, `${pathToFileURL(scratchFile('a.svg', service))}?s=lex`);
  await viewer.click('render');
  assert.match(await viewer.url(), /a\.svg#s=lex&z=main;render$/);
  await viewer.page.goBack();
  assert.equal(await viewer.name(), 'all');
});

test('in an <object>, a graph keeps its size and stays out of the history', async (t) => {
  const page = await lab.visit(t, lab.publishPage([`<body style="margin:0"><object data="${lab.publish(service)}?s=lex"></object>`]));
  const viewer = new Viewer(page, page.frames()[1].locator('.fo-app'));
  const steps = await page.evaluate(() => history.length);
  await viewer.click('render');
  assert.equal(await viewer.name(), 'render');
  assert.match(await viewer.matched(), /^Matched/);
  assert.equal(await page.evaluate(() => history.length), steps);
  const { width, height } = await page.locator('object').boundingBox();
  assert.ok(String(service).includes(`width="${width}" height="${height}"`));
});

test('two inline graphs disturb neither each other nor the page', async (t) => {
  const own = '<button>mine</button><input id="field">';
  const footprint = () => [Object.keys(window), history.length, location.search + location.hash, document.querySelectorAll('[id]').length,
    getComputedStyle(document.querySelector('button')).padding];
  const bare = await lab.visit(t, `${lab.publishPage([own])}?s=lex`);
  const page = await lab.visit(t, `${lab.publishPage([own, service, draw('x;y 1\nz 1\n')])}?s=lex`, { viewport: { width: 900, height: 900 } });
  const [first, second] = [0, 1].map((index) => new Viewer(page, page.locator('.flashover').nth(index).locator('.fo-app')));
  await first.click('render');
  await second.click('x');
  await second.keys('/', 'y');
  await page.locator('#field').pressSequentially('/0');
  assert.equal(await page.locator('#field').inputValue(), '/0');
  assert.deepEqual([await first.name(), await first.matched()], ['render', '']);
  assert.equal(await second.matched(), 'Matched: 100.00% of zoom, 50.00% of all');
  assert.equal((await first.root.boundingBox()).width, 884);
  await bare.locator('#field').pressSequentially('/0');
  assert.deepEqual(await page.evaluate(footprint), await bare.evaluate(footprint));
});

test('any bytes stay text, standalone and inline, and only safe links are offered', async (t) => {
  const markup = '</script><b onx="1">]]><!--&amp\'';
  const folded = Buffer.concat([Buffer.from(`${markup} 9\nsafe 2\nunsafe 2\nbytes`), Buffer.from([1, 0xff]), Buffer.from(' 2\n')]);
  const attributes = scratchFile('attributes', `safe\thref=next.svg?a&b\ttitle=${markup}\tclass=hot\nunsafe\thref=javascript:void(0)\n`);
  const graph = draw(folded, '--title', markup, '--notes', markup, '--nameattr', attributes);
  for (const url of [lab.publish(graph), lab.publishPage([graph])]) {
    const viewer = await lab.open(t, url);
    assert.deepEqual(await viewer.labels(), ['all', markup, 'bytes\ufffd\ufffd', 'safe', 'unsafe']);
    assert.equal(await viewer.text('.fo-title b'), markup);
    await viewer.hover('unsafe');
    assert.equal(await viewer.root.locator('a[href]').count(), 0);
    await viewer.hover('safe');
    assert.ok((await viewer.text('.fo-name')).endsWith(markup));
    assert.equal(await viewer.root.getByRole('link').getAttribute('href'), 'next.svg?a&b');
    assert.equal(await viewer.root.locator('path.hot').count(), 1);
    assert.equal(await viewer.page.locator('[onx], parsererror').count(), 0);
  }
});

test('the static picture stays if the tree is damaged or of a later version', async (t) => {
  for (const damaged of [String(service).replace(/<piece>..../, '<piece>AAAA'), String(service).replace(/(<profile[^>]* version=)"2"/, '$1"3"')]) {
    const page = await lab.visit(t, 'about:blank');
    await Promise.all([page.waitForEvent('console', (message) => message.text().includes('static picture')), page.goto(lab.publish(damaged))]);
    assert.ok(await page.locator('.fo-picture').isVisible());
    assert.equal(await page.locator('.fo-app').count(), 0);
  }
});

/** Runs in a page: the colour of an image at each point. */
async function coloursAt([source, points]) {
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  return points.map(([x, y]) => '#' + [...context.getImageData(x, y, 1, 1).data.slice(0, 3)].map((value) => value.toString(16).padStart(2, '0')).join(''));
}

test('without script, in an img and through rsvg-convert, the picture has its frames and labels', async (t) => {
  const strict = await lab.visit(t, lab.publish(service, NO_SCRIPT));
  const labels = await strict.locator('.fo-picture text').allTextContents();
  for (const name of ['all', 'main', 'lex', 'operator()', 'write']) assert.ok(labels.includes(name), name);
  const frames = await strict.locator('.fo-picture rect:has(title)').evaluateAll((rects) => rects.map((rect) => {
    const { x, y, width } = rect.getBBox();
    return { point: [x + width - 3, y + 2], fill: rect.closest('[fill]').getAttribute('fill') };
  }));
  assert.ok(frames.length > 10);

  const page = await lab.visit(t, lab.publishPage([]));
  const rasterise = (graph) => execFileSync(requireProgram('rsvg-convert'), { input: graph });
  const shots = [rasterise(service), await strict.screenshot()].map((png) => lab.publish(png, { 'content-type': 'image/png' }));
  for (const source of [lab.publish(service), ...shots]) {
    assert.deepEqual(await page.evaluate(coloursAt, [source, frames.map(({ point }) => point)]), frames.map(({ fill }) => fill));
  }
  assert.ok(!rasterise(draw('a 1\n', '--colordiffusion')).equals(rasterise(draw('b 1\n', '--colordiffusion'))), 'rsvg draws labels');
});

/** Runs in a page: the frames and labels under an element, by row from the top and then from the left. */
function drawing(group, fills) {
  const shapes = [...group.querySelectorAll('rect, path')].flatMap((shape) => {
    const fill = shape.closest('[fill]')?.getAttribute('fill');
    if (!fills.includes(fill)) return [];
    const parts = shape.localName === 'rect' ? [shape] : shape.getAttribute('d').split(/(?=M)/);
    return parts.map((part) => {
      if (part !== shape) shape.setAttribute('d', part);
      const { x, y, width } = shape.getBBox();
      return { x, y, width, what: fill };
    });
  });
  const top = Math.min(...shapes.map(({ y }) => y));
  const bottom = Math.max(...shapes.map(({ y }) => y)) + 16;
  const labels = [...group.querySelectorAll('text')]
    .map((text) => ({ x: Number(text.getAttribute('x')), y: Number(text.getAttribute('y')), width: 0, what: text.textContent }))
    .filter(({ y }) => y > top && y < bottom);
  return [shapes, labels].map((items) => items
    .map((item) => ({ ...item, row: Math.floor((item.y - top) / 16) }))
    .sort((a, b) => a.row - b.row || a.x - b.x));
}

const AWKWARD_NAMES = [
  'cmd/compile/internal/ssa.(*Func).applyRewrite', 'std::vector<std::pair<int, long>>::push_back', 'JS:*run node:internal/main:12:3',
  '<alloc::vec::Vec<T> as core::ops::Drop>::drop', 'core::Box<fn() -> a::B>::call_once::h1', 'libc.so.6`__memmove_avx', 'schedule_[k]',
  'operator<< <char> a/b', '日本語の関数.とても長い名前です', 'emoji😀😀😀😀😀😀😀😀', 'a.very_long_name_with_a_short_end.x',
  'node::(anonymous namespace)::PlatformWorkerThread',
];

const AGREEMENTS = [
  ...[[], ['--inverted', '--sort', 'width'], ['--truncate-text-right', '--colordiffusion', '--total', '25000'], ['--flamechart']].map((options) => ['one column', options]),
  ...[[], ['--negate', '--total', '40000']].map((options) => ['differential', options]),
];

for (const [input, options] of AGREEMENTS) {
  test(`the static picture and the script agree on layout, colours and labels: ${input} ${options.join(' ')}`, async (t) => {
    const profile = [
      ...randomProfile(11, { stacks: 150, names: AWKWARD_NAMES, depth: 4 }),
      // Each name at many widths.
      ...AWKWARD_NAMES.flatMap((name) => Array.from({ length: 12 }, (_, depth) => [['stairs', ...Array(depth + 1).fill(name)], 130n])),
    ];
    if (input === 'differential') profile.forEach((line, i) => line.splice(1, 1, i % 7 ? line[1] : 0n, (line[1] * BigInt(i % 5)) / 2n));
    const graph = draw(foldedText(profile), ...options);
    const fills = String(graph).match(/ fills="([^"]*)"/)[1].split(' ');
    const picture = await (await lab.visit(t, lab.publish(graph, NO_SCRIPT))).locator('.fo-picture').evaluate(drawing, fills);
    const viewer = await lab.open(t, lab.publish(graph));
    const gutter = await viewer.root.locator('.fo-graph').evaluate((element) => element.offsetWidth - element.clientWidth);
    await viewer.page.setViewportSize({ width: 1200 + gutter, height: 700 });
    await viewer.painted();
    const live = await viewer.root.locator('.fo-frames').evaluate(drawing, fills);
    picture.forEach((expected, kind) => {
      assert.ok(expected.length > 50);
      assert.deepEqual(live[kind].map(({ row, what }) => `${row} ${what}`), expected.map(({ row, what }) => `${row} ${what}`));
      // The two round differently, and leave different hairlines between frames.
      expected.forEach(({ x, width }, i) => assert.ok(Math.abs(live[kind][i].x - x) < 0.2 && Math.abs(live[kind][i].width - width) < 1, `${expected[i].what} at ${x}`));
    });
  });
}

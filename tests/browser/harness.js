import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const programs = resolve(process.env.FLASHOVER_BIN ?? fileURLToPath(new URL('../../build', import.meta.url)));
export const FLAMEGRAPH = join(programs, 'flamegraph');
const STACKCOLLAPSE = join(programs, 'stackcollapse');
/** Browsers count 127.0.0.1 as secure. To test an insecure page, they are told that this name leads there too. */
export const PLAIN_HOST = 'graphs.test';
/** How long to wait for a browser. It only ends a test that hangs, so it allows for a very busy machine. */
export const PATIENCE_MS = 120_000;

export function findProgram(name) {
  return process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function requireProgram(name) {
  return findProgram(name) ?? assert.fail(`${name} is not on PATH; "make deps" installs it`);
}

/** The SVG of some folded text, as bytes. */
export function draw(folded, ...options) {
  return execFileSync(FLAMEGRAPH, ['-q', ...options], { input: folded, maxBuffer: Infinity });
}

/** What `stackcollapse` prints for an input. */
export function collapse(input, ...options) {
  return execFileSync(STACKCOLLAPSE, ['-q', ...options], { input, maxBuffer: Infinity, encoding: 'utf8' });
}

export function launchChromium({ scrollbars = false } = {}) {
  return chromium.launch({
    executablePath: requireProgram('chromium'),
    args: ['--disable-gpu', '--disable-quic', `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`, '--no-proxy-server'],
    ignoreDefaultArgs: scrollbars ? ['--hide-scrollbars'] : [],
  });
}

/** A loopback server. `publish` gives a body a URL. */
export async function startSite() {
  const files = new Map();
  const server = createServer((request, response) => {
    const file = files.get(request.url.split('?')[0]);
    response.writeHead(file ? 200 : 204, file?.headers).end(file?.body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    publish(body, headers = {}) {
      const path = `/${files.size}`;
      files.set(path, { body, headers: { 'content-type': 'image/svg+xml', ...headers } });
      return `http://127.0.0.1:${server.address().port}${path}`;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Runs in a page: the middle of the first label in a graph that reads `text`, or null. */
export function labelCentre(graph, text) {
  const label = [...graph.querySelectorAll('.fo-labels text')].find((each) => each.textContent === text);
  const box = label?.getBoundingClientRect();
  return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : null;
}

/** One viewer in a Playwright page, operated as a user would. */
export class Viewer {
  constructor(page, root = page.locator('.fo-app')) {
    this.page = page;
    this.root = root;
  }

  async text(selector) {
    return (await this.root.locator(selector).textContent()).trim();
  }

  /** Playwright's own `page.url()` hears of a change a little later. */
  url() {
    return this.page.evaluate(() => location.href);
  }

  labels() {
    return this.root.locator('.fo-labels text').allTextContents();
  }

  name() {
    return this.text('.fo-name b');
  }

  /** Waits two frames: one in which the viewer hears of a change, such as a new size, and one in which it draws. */
  async painted() {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)))));
  }

  /** Where the frame with a label is, once the layout has settled. */
  async point(label) {
    await this.root.waitFor();
    await this.painted();
    const { x, y } = (await this.root.evaluate(labelCentre, label)) ?? assert.fail(`no frame is labelled ${label}`);
    return [x, y];
  }

  async hover(label) {
    await this.page.mouse.move(...(await this.point(label)));
  }

  async click(label) {
    await this.page.mouse.click(...(await this.point(label)));
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  button(label) {
    return this.root.getByRole('button', { name: label }).first();
  }

  async search(query) {
    await this.root.locator('input').fill(query);
    return this.matched();
  }

  /** The search's status, once it has finished. */
  async matched() {
    await this.root.getByText('Searching\u2026').waitFor({ state: 'detached' });
    return this.text('.fo-matched');
  }

  /** Follows a link to another place in the same graph. */
  async goTo(fragment) {
    await this.page.evaluate((hash) => new Promise((done) => {
      addEventListener('popstate', () => done(), { once: true });
      location.hash = hash;
    }), fragment);
  }

  /** Whether a label is inside the part of the graph that is scrolled into view. */
  async shows(label) {
    const centre = await this.root.evaluate(labelCentre, label);
    const { top, bottom } = await this.root.locator('.fo-graph').evaluate((graph) => graph.getBoundingClientRect().toJSON());
    return centre !== null && centre.y > top && centre.y < bottom;
  }
}

/** A browser and a site for one test file. Pages close with their test, which fails if a script threw. */
export async function startChromium(launchOptions) {
  const [browser, site] = await Promise.all([launchChromium(launchOptions), startSite()]);
  async function visit(t, url, options) {
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 }, ...options });
    const errors = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => errors.push(error));
    t.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(url);
    return page;
  }
  return {
    publish: site.publish,
    publishPage: (body) => site.publish(Buffer.concat(['<!doctype html>', ...body].map((part) => Buffer.from(part))), { 'content-type': 'text/html; charset=utf-8' }),
    visit,
    async open(t, url, options) {
      const viewer = new Viewer(await visit(t, url, options));
      await viewer.root.waitFor();
      await viewer.painted(); // the timeline is drawn only after the first picture
      return viewer;
    },
    async close() {
      await browser.close();
      site.close();
    },
  };
}

import assert from 'node:assert/strict';
import { test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { foldedText } from '../viewer/profiles.js';
import { draw, labelCentre, requireProgram, startSite } from './harness.js';
import { SERVICE, having, percent, weightOf } from './service.js';

test('Firefox loads, zooms and searches', async (t) => {
  const site = await startSite();
  t.after(site.close);
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: requireProgram('firefox-esr') });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  const tall = [[Array(100).fill('deep'), 1000n]];
  const whole = weightOf() + 1000n;

  await page.goto(`${site.publish(draw(foldedText([...SERVICE, ...tall])))}?s=alloc`);
  const app = await page.waitForSelector('.fo-app');
  assert.equal(await text('.fo-matched'), `Matched: ${percent(weightOf(having('alloc')), whole)} of all`);

  const { x, y } = await app.evaluate(labelCentre, 'render');
  await page.mouse.click(x, y);
  assert.equal(await text('.fo-name b'), 'render');

  await page.keyboard.type('/Paint');
  assert.equal(await text('.fo-matched'), `Matched: ${percent(4500n, weightOf(having('render')))} of zoom, ${percent(4500n, whole)} of all`);
});

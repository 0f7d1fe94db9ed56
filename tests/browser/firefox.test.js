import assert from 'node:assert/strict';
import { test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { foldedText } from '../viewer/profiles.js';
import { PATIENCE_MS, PLAIN_HOST, draw, labelCentre, requireProgram, startSite } from './harness.js';
import { SERVICE, having, percent, weightOf } from './service.js';

test('Firefox, over plain http, zooms, searches, changes view, copies and goes back', async (t) => {
  const site = await startSite();
  t.after(site.close);
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: requireProgram('firefox-esr'), timeout: PATIENCE_MS,
    extraPrefsFirefox: { 'network.dns.localDomains': PLAIN_HOST, 'network.proxy.type': 0 } });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  const tall = [[Array(100).fill('deep'), 1000n]];
  const whole = weightOf() + 1000n;

  await page.goto(`${site.publish(draw(foldedText([...SERVICE, ...tall]))).replace('127.0.0.1', PLAIN_HOST)}?s=alloc`);
  const app = await page.waitForSelector('.fo-app');
  assert.equal(await text('.fo-matched'), `Matched: ${percent(weightOf(having('alloc')), whole)} of all`);

  const { x, y } = await app.evaluate(labelCentre, 'render');
  await page.mouse.click(x, y);
  assert.equal(await text('.fo-name b'), 'render');

  await page.keyboard.type('/Paint');
  assert.equal(await text('.fo-matched'), `Matched: ${percent(4500n, weightOf(having('render')))} of zoom, ${percent(4500n, whole)} of all`);

  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Enter');
  assert.equal(await text('.fo-count'), '1 of 1');
  await press('Escape', 'Escape', 't', 'ArrowDown', '3');
  assert.match(await page.evaluate(() => location.hash), /view=callers.*in=main;render$/);
  const picked = await text('.fo-name b');
  assert.notEqual(picked, 'Paint');
  assert.ok((await text('.fo-picked')).endsWith(picked));

  assert.equal(await page.evaluate(() => isSecureContext), false);
  await press('c');
  assert.equal(await text('.fo-notice'), 'Copied');
  await page.evaluate(() => new Promise((returned) => {
    addEventListener('popstate', returned);
    history.back();
  }).then(() => null));
  assert.equal(await text('.fo-name b'), 'render');
  await press('/');
  await page.keyboard.down('Control');
  await press('v');
  await page.keyboard.up('Control');
  assert.equal(await page.$eval('input', (input) => input.value), picked);
});

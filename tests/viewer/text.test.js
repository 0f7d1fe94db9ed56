import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isSafeLink, placeUrl, readPlace } from '../../share/viewer/model/address.js';
import { Amounts, percentText } from '../../share/viewer/model/amounts.js';
import { inkOn } from '../../share/viewer/ui/colours.js';
import { modelOf } from './pack.js';

test('labels are dark on light fills and light on dark ones', () => {
  assert.deepEqual(['#f0a030', '#b326d1', '#000000'].map(inkOn), ['#000000', '#ffffff', '#ffffff']);
});

const amounts = (options) => new Amounts({ decimals: 0, divisor: 1n, ...options }, { factor: '1', unit: '', countName: '', ...options });

test('bare and counted weights keep every digit', () => {
  assert.equal(amounts().readable(2n ** 64n + 1n), '18,446,744,073,709,551,617');
  assert.equal(amounts({ decimals: 3, divisor: 5n }).readable(201n), '1.005');
  assert.equal(amounts({ factor: '0.1', unit: 'bytes', countName: 'pages' }).readable(30003n), '3,000.3 pages');
});

test('a share too small to print is not called zero', () => {
  assert.deepEqual([[1, 3], [1, 1e6], [0, 5], [0, 0]].map(([part, whole]) => percentText(part, whole)), ['33.33%', '<0.01%', '0.00%', '0.00%']);
});

const { home } = modelOf([[['a'], 1n]]);

test('a place survives its URL, and so do query fields that are not ours', () => {
  const place = { ...home, metric: 'cpu', range: '1..2.5', baseline: '..1', window: '0..3', threads: 'a b,7', lanes: true, view: 'callers', subject: 'a&b=c', nth: '1.2', widths: 'after', zoom: ['x;y', '100% #é'], within: ['m', 'n;o'], query: 'a+ b', reading: 'text', sort: 'total', ignoreCase: true, icicle: true, byWidth: true, table: true };
  const url = new URL(placeUrl('file:///a.svg?s=old&token=1', place, home));
  assert.deepEqual(readPlace(url, home), place);
  assert.equal(placeUrl(url.href, home, home), 'file:///a.svg?token=1');
});

test('a typed query keeps + and a stray %, and an unknown view is ignored', () => {
  assert.deepEqual(readPlace({ search: '?s=a+%', hash: '#view=sideways' }, home), { ...home, query: 'a+%' });
});

test('only web, mail and relative links are followed', () => {
  for (const href of ['https://example.org/a', 'mailto:a@example.org', '../a.svg', '#a']) assert.ok(isSafeLink(href), href);
  for (const href of ['', 'javascript:f()', ' java\tScript:f()', 'data:text/html,a', 'file:///a']) assert.ok(!isSafeLink(href), href);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { timeText, timeTicks } from '../../share/viewer/model/time_axis.js';

test('a time has the digits that its precision asks for', () => {
  assert.equal(timeText(3_254_000_000, 1e7), '3.25 s');
  assert.equal(timeText(3_254_000_000, 5e6), '3.254 s');
  assert.equal(timeText(40_000_000, 1e9), '40 ms');
  assert.equal(timeText(1500, 100), '1.5 \u00b5s');
  assert.equal(timeText(0, 1e6), '0 s');
});

test('ticks are round, within the axis, and share a unit', () => {
  const labels = (/** @type {[number, number, number]} */ ...axis) => timeTicks(...axis).map((tick) => tick.label);
  assert.deepEqual(labels(0, 5e9, 400), ['0 s', '1 s', '2 s', '3 s', '4 s', '5 s']);
  assert.deepEqual(labels(0.7e9, 1.3e9, 300), ['0.8 s', '1.0 s', '1.2 s']);
  assert.deepEqual(labels(5, 5, 300), []);
});

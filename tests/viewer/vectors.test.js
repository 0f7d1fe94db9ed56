// The rows of tests/vectors.tsv, which the C tests check too.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Amounts } from '../../share/viewer/model/amounts.js';
import { fitLabel } from '../../share/viewer/model/labels.js';
import { modelOf } from './pack.js';

/** A tree whose only name is number 1. */
const treeOf = (name) => modelOf([[[name], 1n]]).tree;

const COMPUTE = {
  amount(weight, unit) {
    const [whole, fraction = ''] = weight.split('.');
    const amounts = new Amounts({ decimals: fraction.length, divisor: 1n }, { factor: '1', unit, countName: '' });
    return amounts.readable(BigInt(whole + fraction));
  },
  label: (name, columns) => fitLabel(treeOf(name).names.shown(1), Number(columns), false),
  start: (name, columns) => fitLabel(treeOf(name).names.shown(1), Number(columns), true),
  match(name, query) {
    const model = modelOf([[[name], 1n]]);
    model.go({ query });
    return model.search.hits[1] ? 'yes' : 'no';
  },
};

const lines = readFileSync(new URL('../vectors.tsv', import.meta.url), 'utf8').split('\n');
const rows = lines.filter((line) => line && !line.startsWith('#')).map((line) => line.split('\t'));

test('the table has rows of every kind, and of no other', () => {
  assert.deepEqual(new Set(rows.map(([kind]) => kind)), new Set(Object.keys(COMPUTE)));
});

for (const [kind, first, second, expected] of rows) {
  test(`${kind} of ${first} and ${second}`, () => assert.equal(COMPUTE[kind](first, second), expected));
}

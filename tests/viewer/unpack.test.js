import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { weighExactly } from '../../share/viewer/data/column.js';
import { inflatePieces } from '../../share/viewer/data/unpack.js';
import { pack, unpackTree } from './pack.js';
import { parseFolded, randomProfile } from './profiles.js';

test('nodes come out in preorder, with their parents and the ends of their subtrees', () => {
  const tree = unpackTree(pack(parseFolded('main;read_[k] 1\n main;parse;parse_\u00e9 2\n idle 4')));
  assert.deepEqual([...tree.name].map((name) => tree.names.shown(name)), ['all', 'idle', 'main', 'parse', 'parse_\u00e9', 'read']);
  assert.deepEqual([...tree.parent], [0, 0, 0, 2, 3, 2]);
  assert.deepEqual([...tree.end], [6, 2, 6, 5, 5, 6]);
  assert.deepEqual([...tree.widths[0]], [0, 0, 4, 4, 4, 6, 7]);
  assert.equal(tree.names.find('read_[k]'), tree.name[5]);
  assert.equal(tree.names.find('read'), 0);
});

test('names that share long prefixes outgrow the first buffer', () => {
  const names = [...'abcdefghij'].map((letter) => 'x'.repeat(500) + letter);
  const tree = unpackTree(pack(names.map((name) => [[name], 1n])));
  assert.deepEqual(names.map((_, i) => tree.names.raw(i + 1)), names);
});

test('a differential has two exact columns, and their sum gives the widths', () => {
  const tree = unpackTree(pack([[['a'], 2n ** 100n + 1n, 5n], [['b'], 2n, 6n]]));
  assert.deepEqual(tree.columns.map((column) => weighExactly(column, (sums) => sums.at(-1))), [2n ** 100n + 3n, 11n]);
  const all = (column) => weighExactly(column, (sums) => sums.at(-1));
  assert.equal(all(tree.widths), all(tree.columns[0]) + all(tree.columns[1]));
});

test('a tree that is cut off anywhere is refused', () => {
  const bytes = pack(randomProfile(1, { stacks: 20 }));
  for (let length = 0; length < bytes.length; length++) assert.throws(() => unpackTree(bytes.subarray(0, length)), /packed tree/);
});

test('a section with an unknown tag is skipped', () => {
  const bytes = pack(randomProfile(3));
  assert.deepEqual(unpackTree(Uint8Array.from([99, 2, 1, 1, ...bytes])).widths, unpackTree(bytes).widths);
});

test('pieces join into one zlib stream', async () => {
  const bytes = pack(randomProfile(2));
  assert.deepEqual(await inflatePieces(deflateSync(bytes).toString('base64').match(/.{1,64}/g)), bytes);
});

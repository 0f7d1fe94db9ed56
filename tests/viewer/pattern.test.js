import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compilePattern } from '../../share/viewer/model/pattern.js';
import { seededRandom } from './profiles.js';

const PIECES = String.raw`a b A . : \w \W \. \x61 [ab] [^a] [\]:] ] { } ^ $ \b \B | ( ( (?: (?= (?! (?<= (?<! (?<n> ) ) ) ) * + ? *? {2} {1,2} {2,} {0}`.split(' ');

test('random patterns match what RegExp matches', () => {
  const below = seededRandom(1);
  const some = (items, most) => Array.from({ length: below(most) }, () => items[below(items.length)]).join('');
  let compared = 0;
  while (compared < 8000) {
    const [pattern, flags] = [some(PIECES, 10), below(2) ? 'i' : ''];
    let native;
    try {
      native = new RegExp(pattern, flags);
    } catch {
      continue;
    }
    const ours = compilePattern(pattern, flags);
    for (let i = 0; i < 12; i++) {
      const text = some('aabbA:.]{', 7);
      assert.equal(ours.test(text), native.test(text), `/${pattern}/${flags} on "${text}"`);
    }
    compared++;
  }
});

test('patterns that backtracking would never finish get their answer', () => {
  const text = `${'a'.repeat(5000)}!`;
  for (const pattern of ['(a+)+$', '(a|a)*b', '^(?=(a*)*b)', '.*a.*a.*a.*a.*b']) assert.equal(compilePattern(pattern, '').test(text), false);
  assert.equal(compilePattern('^(a+)+!$', '').test(text), true);
});

test('what cannot be matched in linear time is refused, with the reason', () => {
  assert.throws(() => compilePattern('(a+)\\1', ''), /\\1 is not supported/);
  assert.throws(() => compilePattern('((a{99}){99}){99}', ''), /too large/);
  assert.throws(() => compilePattern('a(', ''), /Not a valid/);
});

// The Makefile joins the modules into one script with sed, which works only if they follow these rules.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';

const folder = new URL('../../share/viewer/', import.meta.url);
const files = ['data', 'model', 'ui'].flatMap((part) => readdirSync(new URL(part, folder)).map((file) => `${part}/${file}`));
const sources = [...files, 'main.js', 'unzip.js', 'viewer.css'].map((file) => [file, readFileSync(new URL(file, folder), 'latin1')]);

test('sources are ASCII and cannot end the element that holds them', () => {
  for (const [file, text] of sources) assert.doesNotMatch(text, /[^\n -~]|\]\]>|<\/(script|style)|<!--/i, file);
});

test('imports take one line and rename nothing, and no code follows a comment on its line', () => {
  for (const [file, text] of sources) {
    for (const line of text.match(/^import\b.*/gm) ?? []) assert.match(line, /^import \{ \w+(, \w+)* \} from '\.\.?\/(\w+\/)?\w+\.js';$/, file);
    assert.doesNotMatch(text, /^ *\/\*.*\*\/ *\S/m, file);
  }
});

test('top-level names are unique across modules', () => {
  const names = sources.flatMap(([, text]) => [...text.matchAll(/^(?:export )?(?:async )?(?:const|let|class|function) (\w+)/gm)].map((match) => match[1]));
  assert.deepEqual(names.filter((name, i) => names.indexOf(name) !== i), []);
});

test('the script that a graph carries is under 110 KB', () => {
  const graph = execFileSync(`${process.env.FLASHOVER_BIN ?? 'build'}/flamegraph`, { input: 'main 1\n', encoding: 'latin1' });
  const [script] = graph.match(/<script>[^]*<\/script>/);
  assert.ok(script.length < 110000, `${script.length} bytes`);
});

// Checks that includes point down the list of folders, and that no modules include one another in a circle.
// A module is a source file with its header. Usage: node tools/lint-includes.js FILE...
import { readFileSync } from 'node:fs';

/** Each folder, with the others that it may include. */
const ALLOWED = {
  cli: ['record', 'lib', 'flamegraph', 'export', 'collapse', 'profile', 'core'],
  record: ['core'],
  lib: ['flamegraph', 'export', 'collapse', 'profile', 'core'],
  flamegraph: ['collapse/io', 'profile', 'core'],
  export: ['profile', 'core'],
  collapse: ['profile', 'core'],
  profile: ['core'],
  core: [],
};

const READERS = /^collapse\/(formats|shapes|syntax)\//;
const moduleOf = (path) => path.replace(/\.[ch]$/, '');
const faults = [];
const uses = new Map();

for (const path of process.argv.slice(2)) {
  const folder = path.split('/')[0];
  const text = readFileSync(path, 'utf8');
  if (!uses.has(moduleOf(path))) uses.set(moduleOf(path), new Set());
  if (READERS.test(path) && /sink->(route|lines)\b/.test(text)) faults.push(`${path}: a reader may not use the sink's \`route\` or \`lines\``);
  for (const [, included] of text.matchAll(/^#include "(.*)"/gm)) {
    const isAllowed = [folder, ...ALLOWED[folder]].some((allowed) => included.startsWith(`${allowed}/`));
    if (!isAllowed || (READERS.test(path) && included.startsWith('collapse/pipeline/'))) {
      faults.push(`${path}: it may not include ${included}`);
    }
    if (moduleOf(included) !== moduleOf(path)) uses.get(moduleOf(path)).add(moduleOf(included));
  }
}

const checked = new Set();
function findCircles(name, path) {
  if (path.includes(name)) faults.push(`a circle: ${[...path.slice(path.indexOf(name)), name].join(' -> ')}`);
  if (checked.has(name)) return;
  checked.add(name);
  for (const used of uses.get(name) ?? []) findCircles(used, [...path, name]);
}
for (const name of uses.keys()) findCircles(name, []);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;

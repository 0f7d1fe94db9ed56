// Generated inputs: samples of one imaginary program, written in each profiler's format.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';

import { FORMATS } from './formats.js';

function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const WORDS = 'parse emit visit resolve check lower scan flush lookup insert encode merge node type block value'.split(' ');
const MODULES = ['app', 'libcore.so', 'libc.so.6', 'libnet.so'];

/** Functions with a few call sites each, so that hot paths repeat and the tail is long, as in real profiles. */
function makeProgram(random, size) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const functions = Array.from({ length: size }, (_, id) => ({
    id,
    name: `${pick(WORDS)}::${pick(WORDS)}_${pick(WORDS)}_${id}`,
    module: pick(MODULES),
    address: 0x400000 + id * 0x400,
  }));
  for (const each of functions) each.callees = Array.from({ length: 1 + Math.floor(random() * 4) }, () => pick(functions));
  return functions;
}

/** Stacks of `{ fn, offset }`, root first. */
function* sampleStacks(count, { functions = 8000, focus = 12 } = {}) {
  const random = seededRandom(1);
  const program = makeProgram(random, functions);
  for (let i = 0; i < count; i++) {
    const stack = [];
    let fn = program[0];
    for (let depth = 6 + Math.floor(random() * 28); depth > 0; depth--) {
      const site = Math.floor(random() ** focus * fn.callees.length);
      stack.push({ fn, offset: depth > 1 ? 0x20 + site * 0x31 : Math.floor(random() * 0x200) });
      fn = fn.callees[site];
    }
    yield stack;
  }
}

const isCallGraph = (ending) => /callgraph|gprof|opreport.xml|pprof-tree/.test(ending);

/** Pairs of a file name, whose ending picks the format, and a function that gives its stacks. A large call graph reaches about
 * 20,000 functions, and has cycles. */
const INPUTS = [
  ['distinct.perf.txt', () => sampleStacks(100000, { functions: 200000, focus: 1 })],
  ...Object.keys(FORMATS).flatMap((ending) => [
    [`small${ending}`, () => sampleStacks(20)],
    [`large${ending}`, () => sampleStacks(ending === '.trace.json' ? 40000 : 200000, isCallGraph(ending) ? { functions: 23000, focus: 1 } : {})],
  ]),
];

function write(file, pieces) {
  const fd = fs.openSync(`${file}.part`, 'w');
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length > 1 << 20) {
      fs.writeSync(fd, text);
      text = '';
    }
  }
  fs.writeSync(fd, text);
  fs.closeSync(fd);
  fs.renameSync(`${file}.part`, file);
}

/** 10,000 hosts' files, of 200 stacks each. */
function writeFleet(folder) {
  fs.mkdirSync(`${folder}.part`, { recursive: true });
  const lines = [...FORMATS['.folded'](sampleStacks(100000))];
  for (let host = 0; host < 10000; host++) {
    const start = (host * 7919) % (lines.length - 200);
    fs.writeFileSync(`${folder}.part/${host}.gz`, zlib.gzipSync(lines.slice(start, start + 200).sort().join('')));
  }
  fs.renameSync(`${folder}.part`, folder);
}

/** The hardest case for drawing: 200,000 sorted stacks of 8 frames, chosen at random from 200,000 long names. */
function writeWide(file) {
  const random = seededRandom(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const names = makeProgram(random, 200000).map(({ name }) => `service::${pick(WORDS)}::${pick(WORDS)}::detail::${name}`);
  const line = () => `${Array.from({ length: 8 }, () => pick(names)).join(';')} ${1 + Math.floor(random() * 100)}\n`;
  write(file, Array.from({ length: 200000 }, line).sort());
}

/** Pairs of an input's name and a function that returns its path. That function first writes the file, if it is missing. */
export function generatedInputs(folder) {
  fs.mkdirSync(folder, { recursive: true });
  const writers = INPUTS.map(([name, stacks]) => [name, (file) => write(file, FORMATS[name.slice(name.indexOf('.'))](stacks()))]);
  return [...writers, ['wide.folded', writeWide], ['hosts.fleet', writeFleet]].map(([name, writeTo]) => [name, () => {
    const file = path.join(folder, name);
    if (!fs.existsSync(file)) writeTo(file);
    return file;
  }]);
}

// What the viewer unpacks from graphs that flamegraph drew.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { readFrameDetails } from '../../share/viewer/data/frames.js';
import { Model } from '../../share/viewer/model/model.js';
import { readSamples } from '../../share/viewer/data/samples.js';
import { PackedProfile, inflatePieces } from '../../share/viewer/data/unpack.js';
import { seededRandom } from './profiles.js';

const programs = resolve(process.env.FLASHOVER_BIN ?? fileURLToPath(new URL('../../build', import.meta.url)));
const run = (program, input, ...options) => String(execFileSync(join(programs, program), ['-q', ...options], { input }));

async function unpack(input, ...options) {
  const pieces = [...run('flamegraph', input, ...options).matchAll(/<piece>(.*)<\/piece>/g)].map((match) => match[1]);
  return new PackedProfile(await inflatePieces(pieces));
}

const random = seededRandom(5);
const SAMPLES = Array.from({ length: 400 }, (_, i) => ({
  thread: 1 + (i && random(3)),
  millisecond: 3 * i,
  event: i && random(3) === 0 ? 'instructions' : 'cycles',
  period: random(2) ? 500 : 10 * (1 + random(900)),
  stack: Array.from({ length: 1 + random(4) }, () => ({ name: `f${random(4)}`, module: `m${random(2)}.so` })),
  line: 1 + random(3),
}));
const PERF_TEXT = SAMPLES.map(({ thread, millisecond, event, period, stack, line }) => {
  const frames = stack.map(({ name, module }, depth) => `\t${line} ${name} (/lib/${module})\n${depth ? '' : `  ${name}.c:${line}\n`}`);
  return `t${thread} 9/${thread} ${(50 + millisecond / 1000).toFixed(6)}: ${period} ${event}:\n${frames.join('')}\n`;
}).join('');

/** The metrics share one shape, so only the nodes that have weight are listed. */
function shapeOf({ names, name, parent, end, widths: [sums], divisor }) {
  const pathTo = (node) => (node ? `${pathTo(parent[node])};${names.raw(name[node])}` : '');
  return [...name.keys()].filter((node) => sums[end[node]] > sums[node]).map((node) => [pathTo(node), BigInt(sums[node + 1]) * divisor]);
}

test('the tree of each metric is the one that its folded text gives', async () => {
  const profile = await unpack(PERF_TEXT);
  assert.deepEqual(profile.metrics.map(({ name }) => name), ['cycles', 'instructions']);
  for (const [index, { name, samples }] of profile.metrics.entries()) {
    const plain = await unpack(run('stackcollapse', PERF_TEXT, '--metric', name));
    assert.deepEqual(shapeOf(profile.tree(index)), shapeOf(plain.tree(0)));
    assert.deepEqual(shapeOf((await unpack(PERF_TEXT, '--metric', name)).tree(0)), shapeOf(plain.tree(0)));
    assert.deepEqual(samples, [SAMPLES.filter(({ event }) => event === name).length]);
    assert.deepEqual([readFrameDetails(plain), readSamples(plain)], [null, null]);
  }
});

test('each sample comes back with its thread, time, metric, weight, frames and line', async () => {
  const profile = await unpack(PERF_TEXT);
  const samples = readSamples(profile);
  const { texts, module, file, line } = readFrameDetails(profile);
  const { frame, parent } = profile.nodes;
  const trees = profile.metrics.map((_, index) => profile.tree(index));
  assert.deepEqual([samples.hasTimes, samples.tick, samples.duration], [true, 1e6, 1197e6]);
  const found = samples.threads.flatMap(({ name, id, process, first, end }) => {
    assert.deepEqual([name, process], [`t${id}`, '9']);
    return Array.from({ length: end - first }, (_, i) => {
      const at = first + i;
      const leaf = samples.node[at];
      const tree = trees[samples.metric[at]];
      const stack = [];
      for (let node = leaf; parent[node]; node = parent[node]) {
        stack.push({ name: tree.names.raw(tree.name[tree.places[node]]), module: texts.raw(module[frame[node]]) });
      }
      assert.deepEqual([texts.raw(file[frame[leaf]]), samples.count[at], samples.length[at]], [`${stack[0].name}.c`, 1, 0]);
      const [event, period] = [profile.metrics[samples.metric[at]].name, samples.weight[at] * Number(tree.divisor)];
      return { thread: Number(id), millisecond: samples.time[at] / 1e6, event, period, stack, line: line[frame[leaf]] };
    });
  });
  assert.deepEqual(found.sort((a, b) => a.millisecond - b.millisecond), SAMPLES);
});

test('a span keeps its exact start and length, and a gap stays a gap', async () => {
  const calls = [[100, 40], [2350, 7000]].map(([ts, dur]) => ({ ph: 'X', name: 'f', pid: 1, tid: 2, ts, dur }));
  const { time, length } = readSamples(await unpack(JSON.stringify(calls)));
  assert.deepEqual([[...time], [...length]], [[0, 2250e3], [40e3, 7000e3]]);
});

test('the threads of two inputs stay apart', async () => {
  const input = fileURLToPath(new URL('../fixtures/perf/kernel-modules.txt', import.meta.url));
  const [once, twice] = await Promise.all([[input], [input, input]].map(async (paths) => readSamples(await unpack('', ...paths)).threads));
  assert.deepEqual(twice.map(({ id, input: number }) => [number, id]), [0, 1].flatMap((number) => once.map(({ id }) => [number, id])));
});

test('a link to a function that only another metric has opens the whole graph', async () => {
  const profile = await unpack('a 1 1.0: 5 cycles:\n\t1 f (m)\n\na 1 2.0: 5 instructions:\n\t1 g (m)\n\n');
  const model = new Model(profile, { factor: '1', unit: '', countName: '', total: 0 });
  model.go({ view: 'callers', subject: 'g' });
  assert.equal(model.place.view, 'top-down');
});

test('the weights of the stored nodes follow the metric, the range and the threads', async () => {
  const model = new Model(await unpack(PERF_TEXT), { factor: '1', unit: '', countName: '', total: 0 });
  const sumOf = (list) => list.reduce((sum, each) => sum + each, 0);
  const expected = sumOf(SAMPLES.filter((each) => each.event === 'instructions' && each.thread === 2 && each.millisecond >= 600).map(({ period }) => period));
  for (const baseline of ['', '0..0.1']) {
    model.go({ metric: 'instructions', range: '0.6..', threads: 't2', baseline });
    assert.equal((sumOf(model.storedWeights()) * Number(model.tree.divisor)) / 10 ** model.tree.decimals, expected);
  }
});

test('a range of a graph heavier than 2^53 is exact', async () => {
  const periods = [2n ** 52n + 1n, 2n ** 52n + 3n, 2n ** 52n + 7n, 5n];
  const model = new Model(await unpack(periods.map((period, i) => `a 1 ${i + 1}.0: ${period} cycles:\n\t1 f${i} (m)\n\n`).join('')), { factor: '1', total: 0 });
  model.go({ range: '..3' });
  assert.deepEqual(model.weighColumns(model.view.folding.total([0])), [3n * 2n ** 52n + 11n]);
});

// Times the programs beside `wc -l` and whichever peers are on PATH, and prints a Markdown table.
// usage: node bench/run.js [--bin FOLDER] [--only REGEX] [--runs N] [INPUT_FOLDER]...
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { jobsFor } from './jobs.js';
import { generatedInputs } from './inputs.js';
import { isOnPath, measure, quote, shell } from './measure.js';

const { values: options, positionals: folders } = parseArgs({
  options: {
    bin: { type: 'string', default: 'build' },
    only: { type: 'string', default: '' },
    runs: { type: 'string', default: '9' },
  },
  allowPositionals: true,
});
const scratch = path.resolve(options.bin, 'bench');
fs.mkdirSync(scratch, { recursive: true });
process.env.PATH = `${path.resolve(options.bin)}${path.delimiter}${process.env.PATH}`;

/** Makes a file with a command, unless an earlier run made it since its source last changed. */
function derive(source, name, command) {
  const file = path.join(scratch, name);
  if (!fs.existsSync(file) || fs.statSync(file).mtimeMs < fs.statSync(source).mtimeMs) {
    shell(`(${command}) > ${quote(`${file}.part`)}`);
    fs.renameSync(`${file}.part`, file);
  }
  return file;
}

function unpacked(file) {
  return file.endsWith('.zst') ? derive(file, path.basename(file, '.zst'), `zstd -dc --long=27 ${quote(file)}`) : file;
}

const megabytes = (bytes) => (bytes / 1e6).toFixed(bytes < 1e6 ? 2 : bytes < 1e7 ? 1 : 0);
const milliseconds = (seconds) => (seconds * 1e3).toFixed(seconds < 0.01 ? 1 : 0);
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

function report(input, job) {
  const peer = job.peers?.find((each) => each.needs.every(isOnPath));
  const [floor, ours, theirs] = measure([job.floor, job.ours, ...(peer ? [peer.command] : [])], Number(options.runs));
  if (!ours) throw new Error(`failed: ${job.ours}`);
  const sizes = job.weighsOutput ? [job.ours, peer?.command].map((each) => each && Number(shell(`${each} | wc -c`))) : [];
  printRow([
    input, job.name, megabytes(job.size), milliseconds(floor.seconds), milliseconds(ours.seconds),
    (job.size / 1e6 / ours.seconds).toFixed(0), megabytes(ours.bytes),
    ...(theirs
      ? [peer.needs.at(-1), milliseconds(theirs.seconds), megabytes(theirs.bytes), `${(theirs.seconds / ours.seconds).toFixed(1)}x`]
      : [peer ? `${peer.needs.at(-1)} fails` : '', '', '', '']),
    sizes.filter(Boolean).map(megabytes).join(' / '),
  ]);
}

const inputs = folders.length
  ? folders.flatMap((folder) => fs.readdirSync(folder).sort().map((name) =>
    [path.basename(name, '.zst'), () => unpacked(path.resolve(folder, name))]))
  : generatedInputs(path.join(scratch, 'generated'));
const headings = ['Input', 'Job', 'MB in', 'Floor ms', 'Our ms', 'MB/s', 'Our MB', 'Peer', 'Peer ms', 'Peer MB', 'Speed-up', 'MB out'];
printRow(headings);
printRow(headings.map(() => '---'));
for (const [name, getFile] of inputs) {
  for (const job of jobsFor(name, getFile, derive)) {
    if (new RegExp(options.only).test(`${name} ${job.name}`)) report(name, { name: job.name, ...job.prepare() });
  }
}

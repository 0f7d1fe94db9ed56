// Wall time through hyperfine, and peak memory through GNU time.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const SLOW_SECONDS = 4;

export const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export const shell = (command) => execFileSync('sh', ['-c', command], { stdio: ['ignore', 'pipe', 'ignore'] }).toString();

export const isOnPath = (program) => spawnSync('sh', ['-c', `command -v ${quote(program)}`]).status === 0;

/** One run, which also warms the page cache. Of a pipeline, the memory is that of its largest process. */
function runOnce(command, report) {
  if (spawnSync('time', ['-f', '%e %M', '-o', report, 'sh', '-c', command], { stdio: 'ignore' }).status !== 0) return null;
  const [seconds, kilobytes] = fs.readFileSync(report, 'utf8').split(' ').map(Number);
  return { seconds, bytes: kilobytes * 1024 };
}

function median(command, runs, report) {
  const direct = command.includes('|') ? [] : ['--shell=none'];
  execFileSync('hyperfine', [...direct, `--runs=${runs}`, '--export-json', report, command], { stdio: 'ignore' });
  return JSON.parse(fs.readFileSync(report, 'utf8')).results[0].median;
}

/** Returns each command's time and peak memory, or null if it fails. Its output is discarded.
 * A slow command runs once, and a very quick one many times. */
export function measure(commands, runs) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'flashover-bench-'));
  const report = path.join(folder, 'report');
  try {
    return commands.map((command) => {
      const first = runOnce(command, report);
      if (!first || first.seconds > SLOW_SECONDS) return first;
      const times = first.seconds < 0.01 ? runs * 20 : first.seconds > 0.8 ? Math.ceil(runs / 3) : runs;
      return { ...first, seconds: median(command, times, report) };
    });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

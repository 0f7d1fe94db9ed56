// What is timed for each kind of input, which its file name tells, and against which peers.
import fs from 'node:fs';

import { quote } from './measure.js';

/** For each ending, the programs that can fold it. The first that is on PATH is the peer. */
const COLLAPSERS = {
  '.perf.txt': ['inferno-collapse-perf', 'stackcollapse-perf.pl'],
  '.folded': [],
  '.dtrace.txt': ['inferno-collapse-dtrace', 'stackcollapse.pl'],
  '.vtune.csv': ['inferno-collapse-vtune'],
  '.pb.gz': ['pprof -raw', 'go tool pprof -raw'],
  '.pprof-raw.txt': ['stackcollapse-go.pl'],
  '.bpftrace.txt': ['stackcollapse-bpftrace.pl'],
  '.stap.txt': ['stackcollapse-stap.pl'],
  '.gdb.txt': ['stackcollapse-gdb.pl'],
  '.eu-stack.txt': ['stackcollapse-elfutils.pl'],
  '.faulthandler.txt': ['stackcollapse-faulthandler.pl'],
  '.jstack.txt': ['stackcollapse-jstack.pl'],
  '.java-exceptions.txt': ['stackcollapse-java-exceptions.pl'],
  '.sample.txt': ['inferno-collapse-sample'],
  '.instruments.txt': ['stackcollapse-instruments.pl'],
  '.vsprof.csv': ['inferno-collapse-vsprof'],
  '.ghc.prof': ['inferno-collapse-ghcprof'],
  '.trace.json': ['yajl-alone'], // bench/yajl_alone.c
  '.json': ['yajl-alone'],
  '.cpuprofile': ['yajl-alone'],
  '.xml': ['xmlwf'], // expat alone
  '.jfr': ['jfr print --events jdk.ExecutionSample'],
  '.txt': [],
};

/** The options of stackcollapse that add work, and so are timed. */
const OPTIONS = [
  '--focus=a.*e', '--ignore=visit', '--hide=^[a-m]', '--skip-after=main', '--merge-recursion', '--no-comm', '--max-depth=12',
  '--time=0.1..', '--strip-hex', '--reverse', '--flamechart', '--top', '--all --tid --addrs', '--thread=.', '--group-by=module',
  '--info', '--tree', '--callers=a', '--to=pprof', '--to=speedscope',
];

/** For drawing straight from perf text, which unlike folded text has times, threads and modules. */
const DRAWING_OPTIONS = ['', '--no-timeline', '--flamechart', '--static', '--to=text'];

const RENDERERS = ['inferno-flamegraph', 'flamegraph.pl'];

/** The ways to feed a file to a program. Each returns a shell command. */
const WAYS = {
  file: (program, file) => `${program} ${quote(file)}`,
  pipe: (program, file) => `cat ${quote(file)} | ${program}`,
};

/** A job has our command, those of the peers, and a `floor`: a command that only reads the input, as nothing can be quicker. */
function plainJob(way, file, ours, peers, flags = '') {
  return {
    size: fs.statSync(file).size,
    floor: way('wc -l', file),
    ours: way(`${ours} ${flags}`, file),
    peers: peers.map((peer) => ({ needs: [peer.split(' ')[0]], command: way(`${peer} ${flags}`, file) })),
  };
}

/** Ours reads the compressed file itself; the peers need a pipe. */
function compressedJob(tool, file, ours, peers, derive) {
  const packed = derive(file, `${file.split('/').at(-1)}.${tool}`, `${tool} ${tool === 'xz' ? '-1' : ''} -c < ${quote(file)}`);
  const job = plainJob((program) => `${tool} -dc ${quote(packed)} | ${program}`, file, ours, peers);
  return { ...job, ours: WAYS.file(ours, packed) };
}

/** Times --top against each peer's own table of the heaviest functions. */
function topJob(file, peers) {
  return { ...plainJob(WAYS.file, file, 'stackcollapse --top', []), peers: plainJob(WAYS.file, file, '', peers).peers };
}

/** From the recording to the SVG, or to a table. Its binaries must still be where they were. */
function recordingJobs(getFile) {
  const job = (ours, script) => () => ({
    ...plainJob(WAYS.file, getFile(), ours, []),
    peers: [{
      needs: ['perf', 'inferno-collapse-perf', 'inferno-flamegraph'],
      command: `perf script ${script} -i ${quote(getFile())} | inferno-collapse-perf | inferno-flamegraph`,
    }],
  });
  // samply unwinds the stacks but names nothing. With -s it only saves its profile, and starts no server.
  const againstSamply = () => plainJob(WAYS.file, getFile(), 'flamegraph --no-inline', ['samply import -s -o /dev/null']);
  return [
    { name: 'draw file', prepare: job('flamegraph', '--no-inline') },
    { name: 'draw against samply', prepare: againstSamply },
    { name: 'draw --inline', prepare: job('flamegraph --inline', '--inline') },
    { name: 'report --top', prepare: () => topJob(getFile(), ['perf report --stdio -i']) },
  ];
}

/** A folder of compressed folded files. measure.js runs a command in a shell only if it has a pipe, and `*` needs a shell. */
function fleetJob(folder) {
  const inFolder = (command) => `cd ${quote(folder)} && ${command} | cat`;
  return {
    size: fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(`${folder}/${name}`).size, 0),
    floor: inFolder('gzip -dc * | wc -l'),
    ours: inFolder('stackcollapse *'),
    peers: [{ needs: ['inferno-collapse-recursive'], command: inFolder('gzip -dc * | inferno-collapse-recursive') }],
  };
}

/** Each job is prepared only if it is run, since that can mean writing large files. */
export function jobsFor(name, getFile, derive) {
  if (name.endsWith('.fleet')) return [{ name: 'merge', prepare: () => fleetJob(getFile()) }];
  if (name.endsWith('.perf.data')) return recordingJobs(getFile);
  const ending = Object.keys(COLLAPSERS).find((each) => name.endsWith(each));
  if (!ending) return [];
  const collapsers = COLLAPSERS[ending];
  const folded = () => derive(getFile(), `${name}.folded`, `stackcollapse ${quote(getFile())}`);
  const jobs = {
    'fold file': () => plainJob(WAYS.file, getFile(), 'stackcollapse', collapsers),
  };
  if (ending === '.pb.gz') {
    jobs['report --top'] = () => topJob(getFile(), ['go tool pprof -top', 'pprof -top']);
  } else {
    jobs['fold -n1'] = () => plainJob(WAYS.file, getFile(), 'stackcollapse -n1', []);
    jobs['fold pipe'] = () => plainJob(WAYS.pipe, getFile(), 'stackcollapse', collapsers);
    jobs['fold zstd'] = () => compressedJob('zstd', getFile(), 'stackcollapse', collapsers, derive);
  }
  if (ending === '.perf.txt' || ending === '.folded') {
    const drawn = ending === '.folded' ? getFile : folded;
    jobs['fold gzip'] = () => compressedJob('gzip', getFile(), 'stackcollapse', collapsers, derive);
    jobs['draw file'] = () => ({ ...plainJob(WAYS.file, drawn(), 'flamegraph', RENDERERS), weighsOutput: true });
    jobs['draw --reverse'] = () => plainJob(WAYS.file, drawn(), 'flamegraph', RENDERERS, '--reverse');
    jobs['draw --flamechart'] = () => plainJob(WAYS.file, drawn(), 'flamegraph', RENDERERS, '--flamechart');
    jobs['difffolded'] = () => plainJob(WAYS.file, drawn(), 'difffolded', ['inferno-diff-folded', 'difffolded.pl'],
      quote(derive(drawn(), `${name}.other`, `awk 'NR % 5' ${quote(drawn())}`)));
    jobs['fold its SVG'] = () => plainJob(WAYS.file, derive(drawn(), `${name}.svg`, `flamegraph ${quote(drawn())}`), 'stackcollapse', []);
    for (const flags of ending === '.folded' ? [] : OPTIONS) {
      jobs[`fold ${flags}`] = () => plainJob(WAYS.file, getFile(), `stackcollapse ${flags}`, []);
    }
    for (const flags of ending === '.folded' ? [] : DRAWING_OPTIONS) {
      jobs[`draw the text ${flags}`.trim()] = () => plainJob(WAYS.file, getFile(), `flamegraph ${flags}`, []);
    }
    jobs['gate'] = () => plainJob(WAYS.file, getFile(), `stackcollapse --diff --fail-above 5% ${quote(getFile())}`, []);
    jobs['fold xz'] = () => compressedJob('xz', getFile(), 'stackcollapse', collapsers, derive);
    jobs['draw pipe'] = () => plainJob(WAYS.pipe, drawn(), 'flamegraph', RENDERERS);
  }
  return Object.entries(jobs).map(([job, prepare]) => ({ name: job, prepare }));
}

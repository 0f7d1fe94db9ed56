// For each file ending, a generator that turns stacks into that profiler's text.

const hex = (number) => number.toString(16);
const leafFirst = (stack, line) => stack.map(line).reverse().join('');

function* perfScript(stacks) {
  let microseconds = 1e9;
  for (const stack of stacks) {
    yield `app  4100 ${((microseconds += 250) / 1e6).toFixed(6).padStart(12)}:     250000 cpu-clock: \n`;
    yield leafFirst(stack, ({ fn, offset }) =>
      `\t${hex(fn.address + offset).padStart(16)} ${fn.name}+0x${hex(offset)} (/usr/lib/${fn.module})\n`);
    yield '\n';
  }
}

function* folded(stacks) {
  for (const stack of stacks) yield `${stack.map(({ fn }) => fn.name).join(';')} 1\n`;
}

const byName = (a, b) => (a.fn.name < b.fn.name ? -1 : 1);

/** The stacks merged into a tree, as rows of `{ fn, depth, self, total }` with parents first. */
function* treeRows(stacks) {
  const root = { children: new Map() };
  for (const stack of stacks) {
    let node = root;
    stack.forEach(({ fn }, depth) => {
      if (!node.children.has(fn)) node.children.set(fn, { fn, depth, self: 0, total: 0, children: new Map() });
      node = node.children.get(fn);
      node.total++;
    });
    node.self++;
  }
  for (const pending = [...root.children.values()]; pending.length;) {
    const row = pending.pop();
    yield row;
    pending.push(...[...row.children.values()].sort(byName));
  }
}

/** Each function's own count, and its arcs as maps from function to count. */
function callGraph(stacks) {
  const functions = new Map();
  const entry = (fn) => functions.get(fn) ?? functions.set(fn, { fn, self: 0, callers: new Map(), callees: new Map() }).get(fn);
  const count = (arcs, fn) => arcs.set(fn, (arcs.get(fn) ?? 0) + 1);
  for (const stack of stacks) {
    entry(stack.at(-1).fn).self++;
    for (let i = 1; i < stack.length; i++) {
      count(entry(stack[i].fn).callers, stack[i - 1].fn);
      count(entry(stack[i - 1].fn).callees, stack[i].fn);
    }
  }
  return [...functions.values()];
}

function* eachStack(opening, stacks, record) {
  yield opening;
  let index = 0;
  for (const stack of stacks) yield record(stack, index++);
}

const dtrace = (stacks) => eachStack('CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s \n\n',
  stacks, (stack) => `\n${leafFirst(stack, ({ fn, offset }) => `              ${fn.module}\`${fn.name}+0x${hex(offset)}\n`)}                1\n`);

const vtune = (stacks) => eachStack('Function Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n', treeRows(stacks),
  ({ fn, depth, self }) => `${' '.repeat(depth + 1)}${fn.name},${self ? (self / 100).toFixed(6) : '0.0'},${fn.module}\n`);

const OPREPORT = 'CPU: AMD64 generic, speed 2596.12 MHz (estimated)\nProfiling through timer interrupt\n'
  + 'samples  %        image name               symbol name\n';
const opreportRow = (fn, count) => `${String(count).padEnd(8)} 12.5000  ${fn.module.padEnd(24)} ${fn.name}`;
const arcRows = (arcs, row) => [...arcs].map(([fn, count]) => row(fn, count)).join('');

const opreportSymbols = (stacks) => eachStack(OPREPORT, treeRows(stacks), ({ fn, total }) => `${opreportRow(fn, total)}\n`);

function opreportCallGraph(stacks) {
  const arc = (fn, count) => `  ${opreportRow(fn, count)}\n`;
  return eachStack(OPREPORT, callGraph(stacks), ({ fn, self, callers, callees }) =>
    `${'-'.repeat(79)}\n${arcRows(callers, arc)}${opreportRow(fn, self)}\n${arcRows(callees, arc)}  ${opreportRow(fn, self)} [self]\n`);
}

function* opreportXml(stacks) {
  const functions = callGraph(stacks);
  const count = (value) => `<count>\n${value}</count>\n`;
  const arc = (fn, value) => `<symbol  idref="${fn.id}">\n${count(value)}</symbol>\n`;
  yield* eachStack('<?xml version="1.0" ?>\n<profile  schemaversion="3.1">\n<binary  name="/usr/bin/app">\n', functions,
    ({ fn, self, callers, callees }) => `<symbol  idref="${fn.id}">\n<callers>\n${arcRows(callers, arc)}</callers>\n`
      + `<callees>\n${arcRows(callees, arc)}</callees>\n${count(self)}</symbol>\n`);
  yield* eachStack('</binary>\n<symboltable>\n', functions, ({ fn }) => `<symboldata  id="${fn.id}"  name="${fn.name}"/>\n`);
  yield '</symboltable>\n</profile>\n';
}

/** As Xdebug writes it, with a block for each call, so that the file grows with the run. */
function callgrind(stacks) {
  const named = new Set();
  const name = (fn) => (named.has(fn) ? `(${fn.id})` : named.add(fn) && `(${fn.id}) ${fn.name}`);
  return eachStack('# callgrind format\nversion: 1\npositions: line\nevents: Ir Dr\n\nfl=(1) app.c\n', stacks, (stack) =>
    stack.map(({ fn, offset }, depth) => `fl=(1)\nfn=${name(fn)}\n${offset} 1200 64\n${depth + 1 < stack.length
      ? `cfl=(1)\ncfn=${name(stack[depth + 1].fn)}\ncalls=1 0 0\n+2 ${1200 * (stack.length - depth - 1)} 64\n` : ''}\n`).join(''));
}

function gprof(stacks) {
  const seconds = (count) => `${(count / 100).toFixed(2).padStart(7)}    0.00`;
  const arc = (fn, count) => `             ${seconds(count)}       4/8           ${fn.name} [${fn.id + 1}]\n`;
  return eachStack('index % time    self  children    called     name\n', callGraph(stacks), ({ fn, self, callers, callees }) =>
    `${arcRows(callers, arc)}${`[${fn.id + 1}]`.padEnd(8)} 0.1 ${seconds(self)}       8         ${fn.name} [${fn.id + 1}]\n${
      arcRows(callees, arc)}${'-'.repeat(47)}\n`);
}

function* pprofRaw(stacks) {
  const ids = new Map();
  const id = (fn) => ids.get(fn) ?? ids.set(fn, ids.size + 1).size;
  yield* eachStack('PeriodType: cpu nanoseconds\nSamples:\nsamples/count cpu/nanoseconds\n', stacks,
    (stack) => `          1   10000000: ${stack.map(({ fn }) => `${id(fn)} `).reverse().join('')}\n`);
  yield* eachStack('Locations\n', ids, ([fn, number]) => `${String(number).padStart(6)}: 0x${hex(fn.address)} M=1 ${fn.name} app/main.go:7:0 s=5\n`);
  yield 'Mappings\n1: 0x400000/0x73e000/0x0 /usr/bin/app  [FN]\n';
}

const pprofTraces = (stacks) => eachStack('Type: cpu\n', stacks, (stack) =>
  `-----------+${'-'.repeat(55)}\n      10ms   ${leafFirst(stack, ({ fn }) => `             ${fn.name}\n`).trimStart()}`);

const PPROF_TOP = '      flat  flat%   sum%        cum   cum%';
const pprofRow = (count) => `${`${count}0ms`.padStart(10)}  0.01% 21.69%      410ms 49.40%`;
const pprofTop = (stacks) => eachStack(`Type: cpu\n${PPROF_TOP}\n`, treeRows(stacks), ({ fn, total }) => `${pprofRow(total)}  ${fn.name}\n`);

function pprofTree(stacks) {
  const arc = (fn, count) => `${`${count}0ms`.padStart(50)} 58.54% |   ${fn.name}\n`;
  return eachStack(`Type: cpu\n${PPROF_TOP}   calls calls% + context\n`, callGraph(stacks), ({ fn, self, callers, callees }) =>
    `${'-'.repeat(58)}+-------------\n${arcRows(callers, arc)}${pprofRow(self)}                | ${fn.name}\n${arcRows(callees, arc)}`);
}

const gperftools = (stacks) => eachStack('Total: 100 samples\nStacks:\n', stacks, (stack) =>
  `\n1${leafFirst(stack, ({ fn, offset }) => `         (${hex(fn.address + offset).padStart(16, '0')}) app.c:7:${fn.name}\n`).slice(1)}`);

const goDebug = (stacks) => eachStack('goroutine profile: total 100\n', stacks, (stack) =>
  `1 @${leafFirst(stack, ({ fn, offset }) => ` 0x${hex(fn.address + offset)}`)}\n${
    leafFirst(stack, ({ fn, offset }) => `#\t0x${hex(fn.address + offset)}\t${fn.name}+0x${hex(offset)}\tapp/main.go:7\n`)}\n`);

const goDump = (stacks) => eachStack('', stacks, (stack, index) =>
  `goroutine ${index} [select]:\n${leafFirst(stack, ({ fn, offset }) => `${fn.name}(0x${hex(index)})\n\tapp/main.go:7 +0x${hex(offset)}\n`)}\n`);

const bpftrace = (stacks) => eachStack('Attaching 1 probe...\n', stacks, (stack) =>
  `@[\n${leafFirst(stack, ({ fn, offset }) => `    ${fn.name}+${offset}\n`)}]: 1\n`);

const bcc = (stacks) => eachStack('', stacks, (stack) =>
  `${leafFirst(stack, ({ fn }) => `    ${fn.name}\n`)}    -                app (4100)\n        1\n\n`);

const systemTap = (stacks) => eachStack('', stacks, (stack) =>
  `${leafFirst(stack, ({ fn, offset }) => ` 0x${hex(fn.address + offset)} : ${fn.name}+0x${hex(offset)}/0x400 [kernel]\n`)}\t1\n`);

/** Frames numbered from the leaf, as debuggers print them. */
const numbered = (stack, rest) => leafFirst(stack, (frame, depth) =>
  `${`#${stack.length - 1 - depth}`.padEnd(3)} 0x${hex(frame.fn.address + frame.offset).padStart(16, '0')} ${rest(frame.fn)}\n`);

const gdb = (stacks) => eachStack('', stacks, (stack, index) =>
  `\nThread 1 (LWP 4100):\n${numbered(stack, (fn) => `in ${fn.name} (n=${index}) at app.c:7`)}`);

const euStack = (stacks) => eachStack('', stacks, (stack) => `PID 4100 - process\nTID 4100:\n${numbered(stack, (fn) => fn.name)}`);

const faulthandler = (stacks) => eachStack('', stacks, (stack) =>
  `Thread 0x00007fb9df02c6c0 (most recent call first):\n${leafFirst(stack, ({ fn }) => `  File "/srv/app.py", line 7 in ${fn.name}\n`)}\n`);

const javaFrames = (stack) => leafFirst(stack, ({ fn }) => `\tat com.example.${fn.name.replace('::', '.')}(App.java:7)\n`);
const jstack = (stacks) => eachStack('', stacks, (stack) =>
  `"worker-1" #1 prio=5 runnable\n   java.lang.Thread.State: RUNNABLE\n${javaFrames(stack)}\n`);
const javaExceptions = (stacks) => eachStack('', stacks, (stack) => `java.io.IOException: failed\n${javaFrames(stack)}`);

function* appleSample(stacks) {
  const rows = [...treeRows(stacks)];
  const threadTotal = rows.reduce((sum, row) => sum + row.self, 0);
  yield* eachStack(`Call graph:\n    ${threadTotal} Thread_1\n`, rows, ({ fn, depth, total }) =>
    `    +${'  '.repeat(depth)} ${total} ${fn.name}  (in ${fn.module}) + 41  [0x${hex(fn.address)}]\n`);
  yield '\nTotal number in stack (recursive counted multiple, when >=5):\n';
}

const instruments = (stacks) => eachStack('Weight\tSelf Weight\t\tSymbol Name\n', treeRows(stacks), ({ fn, depth, self, total }) =>
  `${total}.00 ms    0.1%\t${self}.00 ms\t \t${' '.repeat(depth)}${fn.name}\n`);

const visualStudio = (stacks) => eachStack('Level,Function Name,Number of Calls,Elapsed Inclusive Time %,Elapsed Exclusive Time %,'
  + 'Avg Elapsed Inclusive Time,Avg Elapsed Exclusive Time,Module Name,\n0,"app.exe",0,100.00,0.00,0.00,0.00,"",\n', treeRows(stacks),
({ fn, depth, self, total }) => `${depth + 1},"${fn.name}",${total < 1000 ? total : `"${total.toLocaleString('en')}"`},0.02,${(self / 100).toFixed(2)},0.04,0.00,"${fn.module}",\n`);

const ghcRow = (cells) => `${cells[0].padEnd(80)} ${cells[1].padEnd(8)} ${cells[2].padEnd(12)} ${cells.slice(3).map((cell) => String(cell).padStart(7)).join(' ')}\n`;
const ghc = (stacks) => eachStack(`\tTime and Allocation Profiling Report  (Final)\n\n${
  ghcRow(['COST CENTRE', 'MODULE', 'SRC', 'no.', 'entries', '%time', '%alloc', '%time', '%alloc', 'ticks', 'bytes'])}\n`, treeRows(stacks),
({ fn, depth, self }, index) => ghcRow([' '.repeat(depth) + fn.name, 'Main', 'a.hs:3:1', index, 1, '0.1', '0.0', '0.1', '0.0', self, 16]));

function* xctrace(stacks) {
  const ids = new Map();
  const element = (tag, key, attributes, content) => {
    if (ids.has(key)) return `<${tag} ref="${ids.get(key)}"/>`;
    return `<${tag} id="${ids.set(key, ids.size + 1).size}"${attributes}>${content()}</${tag}>`;
  };
  yield* eachStack('<?xml version="1.0"?>\n<trace-query-result>\n<node>', stacks, (stack, index) => `<row>${
    element('sample-time', -1 - index, ' fmt="00:00.057.246"', () => index * 1e6)}${element('weight', 'weight', '', () => 1e6)}${
    element('backtrace', stack.map(({ fn }) => fn.id).join(), '', () =>
      [...stack].reverse().map(({ fn }) => element('frame', fn, ` name="${fn.name}" addr="0x${hex(fn.address)}"`, () => '')).join(''))}</row>\n`);
  yield '</node></trace-query-result>\n';
}

function* chromeTrace(stacks) {
  let open = [];
  const event = (fn, ph, ts) => `,\n{"pid":1,"tid":1,"ph":"${ph}","ts":${ts},"cat":"app","name":"${fn.name}","args":{}}`;
  yield* eachStack('{"traceEvents":[{"pid":1,"tid":1,"ph":"M","ts":0,"name":"thread_name","args":{"name":"main"}}', stacks, (stack, index) => {
    let shared = 0;
    while (shared < stack.length && open[shared]?.fn === stack[shared].fn) shared++;
    const text = leafFirst(open.slice(shared), ({ fn }) => event(fn, 'E', index * 10)) + stack.slice(shared).map(({ fn }) => event(fn, 'B', index * 10)).join('');
    open = stack;
    return text;
  });
  yield ']}\n';
}

function* cpuProfile(stacks) {
  const nodes = [{ id: 1, callFrame: { functionName: '(root)' }, children: [] }];
  const byPath = new Map();
  const samples = [...stacks].map((stack) => stack.reduce((parent, { fn }) => {
    const key = `${parent} ${fn.id}`;
    if (!byPath.has(key)) {
      byPath.set(key, nodes.push({ id: nodes.length + 1, callFrame: { functionName: fn.name, url: 'app.js', lineNumber: 7 }, children: [] }));
      nodes[parent - 1].children.push(nodes.length);
    }
    return byPath.get(key);
  }, 1));
  yield JSON.stringify({ nodes, samples, timeDeltas: samples.map(() => 1000) });
}

function* speedscope(stacks) {
  const ids = new Map();
  const samples = [...stacks].map((stack) => stack.map(({ fn }) => (ids.get(fn) ?? ids.set(fn, ids.size + 1).size) - 1));
  yield JSON.stringify({
    profiles: [{ type: 'sampled', unit: 'milliseconds', samples, weights: samples.map(() => 1) }],
    shared: { frames: [...ids.keys()].map(({ name }) => ({ name })) },
  });
}

export const FORMATS = {
  '.perf.txt': perfScript,
  '.folded': folded,
  '.dtrace.txt': dtrace,
  '.vtune.csv': vtune,
  '.opreport.txt': opreportSymbols,
  '.opreport-callgraph.txt': opreportCallGraph,
  '.opreport.xml': opreportXml,
  '.callgrind.txt': callgrind,
  '.gprof.txt': gprof,
  '.pprof-raw.txt': pprofRaw,
  '.pprof-traces.txt': pprofTraces,
  '.pprof-top.txt': pprofTop,
  '.pprof-tree.txt': pprofTree,
  '.gperftools.txt': gperftools,
  '.go-debug.txt': goDebug,
  '.go-dump.txt': goDump,
  '.bpftrace.txt': bpftrace,
  '.bcc.txt': bcc,
  '.stap.txt': systemTap,
  '.gdb.txt': gdb,
  '.eu-stack.txt': euStack,
  '.faulthandler.txt': faulthandler,
  '.jstack.txt': jstack,
  '.java-exceptions.txt': javaExceptions,
  '.sample.txt': appleSample,
  '.instruments.txt': instruments,
  '.vsprof.csv': visualStudio,
  '.ghc.prof': ghc,
  '.xctrace.xml': xctrace,
  '.trace.json': chromeTrace,
  '.cpuprofile': cpuProfile,
  '.speedscope.json': speedscope,
};

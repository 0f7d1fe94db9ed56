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

export const LAYOUTS = {
  '.perf.txt': perfScript,
  '.folded': folded,
};

// Writes the packed form of docs/svg-format.md, so that the unit tests need no C program.
import { Model } from '../../share/viewer/model/model.js';
import { PackedProfile } from '../../share/viewer/data/unpack.js';

function varint(value) {
  const bytes = [];
  let rest = BigInt(value);
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return [...bytes, Number(rest)];
}

/** In a chart only neighbours merge, and self weight is a nameless child. */
function buildNodes(profile, numbers, chart) {
  const newNode = (name) => ({ name, self: profile[0].slice(1).map(() => 0n), children: [] });
  const root = newNode(0);
  for (const [stack, ...weights] of profile) {
    let node = root;
    for (const name of [...stack.map((each) => numbers.get(each)), ...(chart ? [0] : [])]) {
      let child = (chart ? node.children.slice(-1) : node.children).find((each) => each.name === name);
      if (!child) node.children.push((child = newNode(name)));
      if (!chart) node.children.sort((a, b) => a.name - b.name);
      node = child;
    }
    node.self = node.self.map((sum, column) => sum + weights[column]);
  }
  return root;
}

/** `profile` is a list of [stack, weight] or [stack, before, after]. */
export function pack(profile, { chart = false, decimals = 0, divisor = 1 } = {}) {
  const sorted = [...new Set(profile.flatMap(([stack]) => stack))].map((name) => Buffer.from(name)).sort(Buffer.compare);
  const numbers = new Map(sorted.map((name, i) => [String(name), i + 1]));
  const names = sorted.flatMap((name, i) => {
    let shared = 0;
    while (shared < name.length && name[shared] === sorted[i - 1]?.[shared]) shared++;
    return [...varint(shared), ...varint(name.length - shared), ...name.subarray(shared)];
  });
  const [steps, callees, forks, weights] = [[], [], [], []];
  const calleesOf = Array.from({ length: sorted.length + 1 }, () => []);
  const pending = [[buildNodes(profile, numbers, chart), 0]];
  while (pending.length) {
    const [{ name, self, children }, caller] = pending.pop();
    const slot = calleesOf[caller].indexOf(name) + 1;
    if (!slot) {
      calleesOf[caller].push(name);
      callees.push(name);
    }
    const shape = [0, self.some(Boolean) ? 2 : 1][children.length] ?? 3;
    steps.push(slot * 4 + shape);
    if (shape === 3) forks.push(children.length - 2);
    if (shape !== 1) weights.push(...self);
    pending.push(...children.map((child) => [child, name]).reverse());
  }
  const fills = calleesOf.map((_, name) => name % 3);
  const sides = profile[0].slice(1).map(() => 0);
  const sized = (bytes) => [...varint(bytes.length), ...bytes];
  const numbersIn = (...lists) => lists.map((values) => values.flatMap(varint));
  const sections = [
    ...numbersIn([1, sides.length, sorted.length, sorted.length, steps.length], [0, 0, decimals, divisor, ...sides]),
    names,
    ...numbersIn(steps, callees, forks),
    sized(weights.flatMap(varint)),
    ...numbersIn(fills),
  ];
  return Uint8Array.from(sections.flatMap((section, tag) => [tag, ...sized(section)]));
}

export const unpackTree = (bytes) => new PackedProfile(bytes).tree(0);

export function modelOf(profile, settings = {}) {
  return new Model(new PackedProfile(pack(profile, settings)), { factor: '1', unit: '', countName: '', total: 0, inverted: false, byWidth: false, ...settings });
}

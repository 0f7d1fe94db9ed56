// Seeded profiles, and slow but obvious answers about them. A profile is a list of [stack, weight] with BigInt weights.

/** A repeatable source of whole numbers below a limit. */
export function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Few names, so that stacks share prefixes and recurse. */
export function randomProfile(seed, { stacks = 300, names = [...'abcdefg'], depth = 7, scale = 1n } = {}) {
  const random = seededRandom(seed);
  return Array.from({ length: stacks }, () => [
    Array.from({ length: 1 + random(depth) }, () => names[random(1 + random(names.length))]),
    BigInt(1 + random(50)) * scale + BigInt(random(3)),
  ]);
}

export const parseFolded = (text) => text.trim().split('\n').map((line) => {
  const [, stack, weight] = line.trim().match(/^(.*) (\d+)$/);
  return [stack.split(';'), BigInt(weight)];
});

export const foldedText = (profile) => profile.map(([stack, ...weights]) => `${stack.join(';')} ${weights.join(' ')}\n`).join('');

/** The weight of the stacks that pass a test. */
export const weightWhere = (profile, accepts = () => true) =>
  profile.reduce((sum, [stack, weight]) => (accepts(stack) ? sum + weight : sum), 0n);

export const startsWith = (stack, path) => path.every((name, i) => stack[i] === name);

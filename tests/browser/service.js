// The profile that most browser tests look at.
import { parseFolded, randomProfile, weightWhere } from '../viewer/profiles.js';

/** `needle` is far thinner than a pixel, and `alloc` is the hottest function though it is wide nowhere. */
export const SERVICE = [
  ...parseFolded(`
    main 1000
    main;parse 3000
    main;parse;lex 4000
    main;parse;parse;lex 2000
    main;render;Paint 4500
    main;render;operator() 2500
    main;render;write_[k] 3500
    main;render;rare;needle 2
    idle 2000`),
  ...randomProfile(7, { stacks: 300, names: Array.from({ length: 200 }, (_, i) => `handler${i}`), depth: 3 })
    .map(([stack, weight]) => [['serve', ...stack, 'alloc'], weight]),
];

export const weightOf = (accepts) => weightWhere(SERVICE, accepts);
export const having = (...names) => (stack) => names.every((name) => stack.includes(name));
export const percent = (part, whole = weightOf()) => `${((100 * Number(part)) / Number(whole)).toFixed(2)}%`;

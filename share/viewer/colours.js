/** @param {string} colour `#rrggbb` */
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/**
 * Black or white, whichever has more contrast with a fill by the WCAG formula: always at least 4.5 to 1.
 * @param {string} fill
 */
export function inkOn(fill) {
  const [red, green, blue] = channels(fill).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? '#000000' : '#ffffff';
}

/**
 * The colour halfway between two.
 * @param {string} first
 * @param {string} second
 */
export function blend(first, second) {
  const others = channels(second);
  return '#' + channels(first).map((value, i) => ((value + others[i]) >> 1).toString(16).padStart(2, '0')).join('');
}

/**
 * @param {string[]} fills
 * @param {number} share of the drawn width
 */
export function diffusedFill(fills, share) {
  return fills[Math.min(fills.length - 1, Math.floor(fills.length * Math.sqrt(share)))];
}

/** @param {string} colour `#rrggbb` */
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
/** @param {number[]} values red, green and blue */
const hexColour = (values) => '#' + values.map((value) => value.toString(16).padStart(2, '0')).join('');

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
  return hexColour(channels(first).map((value, i) => (value + others[i]) >> 1));
}

/**
 * The fill for --colordiffusion, where wider frames are redder.
 * @param {string[]} fills
 * @param {number} share of the drawn width
 */
export function diffusedFill(fills, share) {
  return fills[Math.min(fills.length - 1, Math.floor(fills.length * Math.sqrt(share)))];
}

const WAITING_SHADES = 7;

/**
 * The fill of a frame that mostly waits. The shades for waits are the last of the fills.
 * @param {string[]} fills
 * @param {number} entry of the frame's name
 */
export function waitingFill(fills, entry) {
  return fills[fills.length - 1 - (entry % WAITING_SHADES)];
}

/**
 * A differential's fills for a dark page, where pale frames would draw the eye to what did not change.
 * @param {string[]} fills
 */
export function dimmedFills(fills) {
  return fills.map((fill, i) => {
    const kept = 0.38 + 0.62 * Math.abs((2 * i) / (fills.length - 1) - 1);
    return hexColour(channels(fill).map((value) => Math.round(value * kept)));
  });
}

/**
 * The fill of a differential's frame, by the same rule as graph_fill() in flamegraph/graph.c.
 * @param {string[]} fills with "no change" in the middle
 * @param {number[]} totals before and after
 * @param {boolean} negate
 */
export function changeFill(fills, [before, after], negate) {
  const middle = (fills.length - 1) / 2;
  const steps = Math.round(Math.sqrt(Math.abs(after - before) / (after + before || 1)) * middle);
  return fills[middle + (after > before === negate ? -steps : steps)];
}

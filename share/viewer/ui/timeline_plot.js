import { svg } from './dom.js';

const PLOT_CLASSES = ['fo-running', 'fo-waiting', 'fo-marked', 'fo-marked fo-marked-wait'];
/** The percentage of a plot's height that waiting gets, if there is running too. */
const WAITING_HEIGHT = 34;

/**
 * The highest bin of running and of waiting.
 * @param {Float64Array[][]} plots
 */
export function peaksOf(plots) {
  return [0, 1].map((kind) => Math.max(...plots.map((bins) => Math.max(...bins[kind]))));
}

/**
 * Draws running upward from a line and waiting downward, each to its own scale, so that idle threads cannot hide work.
 * @param {Float64Array[]} bins as Activity gives them
 * @param {number[]} peaks the weights that fill the height
 * @param {number[]} shown the left edge and the width of the picture, in bins
 * @param {number} leastShare of the height, for a bin that is not empty
 */
export function plotActivity(bins, peaks, [left, width], leastShare) {
  const below = peaks[1] && (peaks[0] ? WAITING_HEIGHT : 100);
  return svg('svg', { viewBox: `${left} ${below - 100} ${width} 100`, preserveAspectRatio: 'none' }, ...bins.map((weights, kind) => {
    const room = kind % 2 ? below : below - 100;
    let outline = 'M0 0';
    weights.forEach((weight, bin) => {
      const share = weight && Math.max(weight / peaks[kind % 2], leastShare);
      outline += `V${Math.round(share * room)}H${bin + 1}`;
    });
    return svg('path', { class: PLOT_CLASSES[kind], d: outline + 'V0' });
  }));
}

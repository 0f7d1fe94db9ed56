/** @import { Settings } from '../data/settings.js' */
/** @import { Tree } from '../data/unpack.js' */

const MINUS = '\u2212';
const MOST_SHOWN_DECIMALS = 20;
const MILLION = 1e6;
/** @type {Map<string, number>} */
const NANOSECONDS_IN = new Map([['nanoseconds', 1], ['microseconds', 1e3], ['milliseconds', 1e6], ['seconds', 1e9]]);

/**
 * `digits / 10^decimals` in full, with commas between thousands.
 * @param {bigint} digits
 * @param {number} decimals
 */
export function decimalText(digits, decimals) {
  const one = 10n ** BigInt(decimals);
  const fraction = String(digits % one).padStart(decimals, '0').replace(/0+$/, '');
  return (digits / one).toLocaleString('en-US') + (fraction && '.' + fraction);
}

/**
 * Writes a value in the largest unit in which it rounds to 1 or more, with three significant digits. Digits before the
 * point are never dropped. profile/amount.c follows the same rules, and both are tested against tests/vectors.tsv.
 * @param {number} value in the first unit
 * @param {number} step from each unit to the next
 * @param {string[]} units
 */
function scaledText(value, step, units) {
  let scaled = value;
  let unit = 0;
  for (; scaled >= step - 0.5 && unit < units.length - 1; unit++) scaled /= step;
  let decimals = 0;
  for (; scaled > 0 && scaled < 100 && decimals < MOST_SHOWN_DECIMALS; decimals++) scaled *= 10;
  return `${decimalText(BigInt(Math.floor(scaled + 0.5)), decimals)} ${units[unit]}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percentText(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.005 ? '<0.01%' : percent.toFixed(2) + '%';
}

/**
 * @param {bigint} before
 * @param {bigint} after
 */
export function relativeText(before, after) {
  if (before === after) return '0%';
  if (!before) return 'new';
  if (!after) return 'gone';
  return (after > before ? '+' : MINUS) + percentText(Math.abs(Number(after - before)), Number(before));
}

/** Turns stored weights into text. */
export class Amounts {
  /**
   * @param {Pick<Tree, 'decimals' | 'divisor'>} tree
   * @param {Pick<Settings, 'factor' | 'unit' | 'countName'> & Partial<Pick<Settings, 'metric' | 'scalings'>>} settings
   */
  constructor({ decimals, divisor }, { factor, unit, countName, metric = '', scalings }) {
    const [whole, fraction = ''] = factor.split('.');
    this.multiplier = divisor * BigInt(whole + fraction);
    this.decimals = decimals + fraction.length;
    this.unit = countName || unit;
    this.hasKnownUnit = !countName && unit !== '';
    /** Whether Before was scaled to After's total, so that a difference is one of share and not of weight. */
    this.comparesShares = scalings?.has(metric) ?? false;
    /** Whether Before was scaled at all: to After's total, or to the length of After's time range. */
    this.isBeforeScaled = this.comparesShares;
  }

  /**
   * Writes a weight with all its digits, and the unit.
   * @param {bigint} weight
   */
  exact(weight) {
    return `${decimalText(weight * this.multiplier, this.decimals)} ${this.unit}`.trim();
  }

  /**
   * Writes a weight for people: rounded, as in `1.24 s`, if the unit is known, and otherwise exact.
   * @param {bigint} weight
   */
  readable(weight) {
    if (!this.hasKnownUnit) return this.exact(weight);
    const value = Number(weight * this.multiplier) / 10 ** this.decimals;
    const nanoseconds = NANOSECONDS_IN.get(this.unit);
    if (nanoseconds) return scaledText(value * nanoseconds, 1000, ['ns', '\u00b5s', 'ms', 's']);
    if (this.unit === 'bytes') return scaledText(value, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB']);
    if (value < MILLION) return this.exact(weight);
    return `${scaledText(value / MILLION, 1000, ['M', 'G', 'T', 'P', 'E'])} ${this.unit}`;
  }

  /**
   * The difference, with its sign.
   * @param {bigint[]} pair before and after
   * @param {'exact' | 'readable'} form
   */
  change([before, after], form) {
    if (this.comparesShares && before === after) return 'same share';
    return after < before ? MINUS + this[form](before - after) : (after > before ? '+' : '') + this[form](after - before);
  }

  /**
   * Both weights, and the change in absolute and relative terms.
   * @param {bigint[]} pair before and after
   * @param {'exact' | 'readable'} form
   */
  comparison(pair, form) {
    const [before, after] = pair;
    const weights = `${this[form](before)}${this.isBeforeScaled ? ' (scaled)' : ''} \u2192 ${this[form](after)}`;
    if (before === after) return [weights, this.comparesShares ? 'same share' : 'no change'];
    const inShare = this.comparesShares && before && after ? ' in share' : '';
    return [weights, `${this.change(pair, form)} (${relativeText(before, after)}${inShare})`];
  }
}

// Numbers and names for places with little room. The full text is always one hover away.
import { relativeText } from './amounts.js';
import { fitLabel } from './labels.js';

/** @import { Amounts } from './amounts.js' */

const LARGE_PREFIXES = 'kMGTPE';
/** One step of a lower-case module path, such as `core::` or `compile/`, that another step follows. */
const MODULE_STEP = /\u2026?\b[a-z_][\w.-]{0,40}(::|\/)(?=\w)/g;
/** Only this many characters at the end of a name are looked at, to bound the work. */
const LONGEST_NAME = 2000;

/**
 * Whether `briefAmount` writes the unit, which it does for times and sizes.
 * @param {Amounts} amounts
 */
export const hasBriefUnit = (amounts) => amounts.hasKnownUnit && /^((nano|micro|milli)?seconds|bytes)$/.test(amounts.unit);

/**
 * A weight in about six characters.
 * @param {Amounts} amounts
 * @param {bigint} weight
 */
export function briefAmount(amounts, weight) {
  if (hasBriefUnit(amounts)) return amounts.readable(weight);
  let value = Number(weight * amounts.multiplier) / 10 ** amounts.decimals;
  let prefix = -1;
  if (value >= 99999.5) for (; value >= 999.5 && prefix < LARGE_PREFIXES.length - 1; prefix++) value /= 1000;
  const digits = value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${value.toLocaleString('en-US', digits)} ${LARGE_PREFIXES.charAt(prefix)}`.trim();
}

/**
 * Rewords a change in self weight. A function whose self weight falls to 0 may still call others, so it is not "gone"
 * but "-100%". In the same way, "new" becomes "from 0".
 * @param {string} text
 * @param {bigint[]} totals the function's weight before and after, with its callees
 */
export function selfChangeText(text, [before, after]) {
  const fallen = after ? text.replace('gone', '\u2212100%') : text;
  return before ? fallen.replace(/new(?=\)?$)/, 'from 0') : fallen;
}

/**
 * A relative change in about five characters.
 * @param {bigint[]} pair before and after
 */
export function briefChange([before, after]) {
  if (!before || !after || before === after) return relativeText(before, after);
  const percent = Math.abs((100 * Number(after - before)) / Number(before));
  if (percent >= 1000) return `\u00d7${Math.round(percent / 100 + 1).toLocaleString('en-US')}`;
  // Rounding must not make it seem that nothing changed, or that nothing is left.
  const digits = percent < 10 || (after < before && percent > 99) ? Math.floor(percent * 10) / 10 : Math.round(percent);
  return `${after > before ? '+' : '\u2212'}${digits || '<0.1'}%`;
}

/**
 * Shortens a name but keeps its end, where similar names differ. First it drops module paths, from the left. If that is
 * not enough, it gives the function's own name and then as much of the end as fits.
 * @param {string} name
 * @param {number} columns
 */
export function briefName(name, columns) {
  if (name.length <= columns) return name;
  let short = name.slice(-LONGEST_NAME);
  let excess = name.length - columns;
  short = short.replace(MODULE_STEP, (step) => {
    if (excess <= 0) return step;
    excess -= step.length - 1;
    return '\u2026';
  }).replace(/\u2026+/g, '\u2026');
  if (short.length <= columns && name.length <= LONGEST_NAME) return short;
  /** @type {(length: number) => string} */
  const ending = (length) => '\u2026' + short.slice(-Math.max(1, length - 1)).replace(/^[\udc00-\udfff\u2026]/, '');
  const own = fitLabel(name, Math.floor(columns / 2), false).replace(/\u2026$/, '');
  return ending(columns).includes(own) ? ending(columns) : own + ending(columns - own.length);
}

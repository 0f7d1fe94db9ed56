import { selfWeight } from '../data/column.js';
import { html } from './dom.js';
import { keptWhileSame } from '../model/kept.js';
import { KIND_NAMES, heaviestFirst, originsOf } from '../model/origins.js';

/** @import { Model } from '../model/model.js' */

/** They differ in lightness as well as hue, and none is near the colour of a search's matches. */
const CATEGORY_FILLS = ['#f2b04e', '#e8765a', '#7cc28a', '#72b4e0', '#a99be0', '#e6da7a', '#3f9c9a', '#b98a63', '#5f84c9'];
const OTHER_FILL = '#b5b0a8';

/** Colours frames by their module or their kind, if the place asks for that. */
export class Colouring {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.origins = originsOf(model);
    /** What there is to colour by. The first, which is empty, stands for the graph's own colours. */
    this.choices = ['', .../** @type {const} */ (['module', 'kind']).filter((field) => this.origins?.details[field].some(Boolean))];
    this.scheme = keptWhileSame(() => [this.field()], () => this.chooseFills());
  }

  /** Whether the colours can be chosen. A differential needs its colours to show change, except in the chart. */
  applies() {
    return !this.model.isDifferential || this.model.place.view === 'chart';
  }

  field() {
    const { colourBy } = this.model.place;
    return /** @type {'' | 'module' | 'kind'} */ (this.applies() && this.choices.includes(colourBy) ? colourBy : '');
  }

  /**
   * Gives the colours to the heaviest modules of the whole profile, so that they stay the same in every range and
   * metric.
   */
  chooseFills() {
    const field = this.field();
    if (!field || !this.origins) return null;
    const { profile } = this.model;
    const { texts, [field]: values } = this.origins.details;
    const [column] = profile.columns(0);
    /** @type {Map<number, number>} */
    const weights = new Map();
    profile.nodes.frame.forEach((origin, node) => {
      if (origin) weights.set(values[origin], (weights.get(values[origin]) ?? 0) + selfWeight(column, node));
    });
    const ranked = heaviestFirst(weights).map(([value]) => value);
    const isKind = field === 'kind';
    const listed = isKind ? ranked : ranked.filter(Boolean).slice(0, CATEGORY_FILLS.length);
    const fills = new Map(listed.map((value, i) => [value, CATEGORY_FILLS[isKind ? value : i]]));
    const legend = [...fills].map(([value, fill]) => [isKind ? KIND_NAMES[value] : texts.raw(value), fill]);
    if (listed.length < ranked.length) legend.push(['other or none', OTHER_FILL]);
    return { values, fills, legend };
  }

  /**
   * Returns the fill for an origin, or undefined while the graph has its own colours.
   * @param {(origins: NonNullable<Colouring['origins']>) => number} findOrigin
   */
  fillOf(findOrigin) {
    const scheme = this.scheme();
    if (!scheme || !this.origins) return undefined;
    const origin = findOrigin(this.origins);
    return (origin && scheme.fills.get(scheme.values[origin])) || OTHER_FILL;
  }

  legend() {
    return (this.scheme()?.legend ?? []).map(([label, fill]) => {
      const swatch = html('i');
      swatch.style.background = fill;
      return html('span', {}, swatch, label);
    });
  }
}

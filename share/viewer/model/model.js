import { WIDTH_KINDS } from './address.js';
import { Amounts } from './amounts.js';
import { weighExactly } from '../data/column.js';
import { foldCallees, foldCallers } from './foldings.js';
import { Search } from './search.js';
import { View } from './view.js';

/** @import { Place } from './address.js' */
/** @import { Measure } from '../data/column.js' */
/** @import { Settings } from '../data/settings.js' */
/** @import { PackedProfile } from '../data/unpack.js' */
/** @import { Frame } from './view.js' */

/** A profile and the place in it that is being looked at. Knows nothing of the DOM. */
export class Model {
  /**
   * @param {PackedProfile} profile
   * @param {Settings} settings
   */
  constructor(profile, settings) {
    const tree = profile.tree(0);
    this.profile = profile;
    this.tree = tree;
    this.settings = settings;
    this.isDifferential = tree.columns.length > 1;
    /** In the order of WIDTH_KINDS. */
    this.widthColumns = [...tree.columns, tree.widths];
    this.amounts = new Amounts(tree, settings);
    /** @type {Place} */
    this.home = {
      view: 'top-down',
      subject: '',
      zoom: [],
      nth: '',
      widths: 'both',
      query: '',
      ignoreCase: false,
      icicle: settings.inverted,
      byWidth: settings.byWidth,
      table: false,
      sort: '',
    };
    this.place = this.home;
    this.topDown = new View(tree, foldCallees(tree, 0), settings.chart);
    this.view = this.topDown;
    this.zoom = this.view.root;
    /** @type {Search | null} */
    this.search = null;
    /** The name of the selected function, or 0. */
    this.picked = 0;
  }

  /** The stored weight that counts as 100%. */
  get whole() {
    const { settings, tree } = this;
    const columnsDrawn = this.place.widths === 'both' ? tree.columns.length : 1;
    return Math.max(this.topDown.root.total, (columnsDrawn * settings.total * 10 ** tree.decimals) / Number(tree.divisor));
  }

  /**
   * A figure in each column: before and after, in a differential.
   * @param {Measure} measure
   */
  weighColumns(measure) {
    return this.tree.columns.map((column) => weighExactly(column, measure));
  }

  /**
   * Goes to a place, or as near to it as this profile allows.
   * @param {Partial<Place>} change
   * @param {Frame} [zoom] a frame of the current view; exact even where siblings share a name
   */
  go(change, zoom) {
    const from = this.place;
    const place = { ...from, ...change };
    if (!this.isDifferential || !WIDTH_KINDS.includes(place.widths)) place.widths = 'both';
    if (place.widths !== from.widths) {
      this.tree = { ...this.tree, widths: this.widthColumns[WIDTH_KINDS.indexOf(place.widths)] };
      this.topDown = new View(this.tree, this.topDown.folding, this.settings.chart);
    }
    const { tree } = this;
    if (place.view !== from.view || place.subject !== from.subject || place.widths !== from.widths) {
      const needsSubject = place.view === 'callers' || place.view === 'callees';
      const found = needsSubject ? tree.names.find(place.subject) : 0;
      // The name may be in another metric only.
      const name = tree.lastOfName[found] ? found : 0;
      if (needsSubject && !name) Object.assign(place, { view: 'top-down', zoom: [] });
      if (!name) place.subject = '';
      const fold = place.view === 'callees' ? foldCallees : foldCallers;
      this.view = place.view === 'top-down' ? this.topDown : new View(tree, fold(tree, name));
      this.zoom = this.view.follow(place.zoom, place.nth);
    } else if (zoom || change.zoom) {
      this.zoom = zoom ?? this.view.follow(place.zoom, place.nth);
    }
    if (place.query !== from.query || place.ignoreCase !== from.ignoreCase) {
      this.search = place.query ? new Search(tree, place.query, place.ignoreCase) : null;
    }
    this.view.byWidth = place.byWidth && !this.view.inTimeOrder;
    this.place = { ...place, zoom: this.view.path(this.zoom), nth: this.view.nths(this.zoom) };
  }

  /** Whether the width stands for less than the profile: after a zoom, or for one function's callers or callees. */
  isZoomed() {
    return this.zoom.name !== 0;
  }

  /** The stored weight that the graph's width stands for. */
  fullWeight() {
    return this.isZoomed() ? this.zoom.total : this.whole;
  }

  /**
   * A frame's stack as folded text has it, outermost caller first.
   * @param {Frame} frame
   */
  stack(frame) {
    const { view, subject } = this.place;
    const names = [...(subject ? [subject] : []), ...this.view.path(frame)];
    return (view === 'callers' || view === 'bottom-up' ? names.reverse() : names).join(';');
  }
}

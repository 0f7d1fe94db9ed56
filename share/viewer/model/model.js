import { WIDTH_KINDS } from './address.js';
import { Amounts } from './amounts.js';
import { selfWeight, sumInPlace, weighExactly } from '../data/column.js';
import { foldCallees, foldCallers } from './foldings.js';
import { keptWhileSame } from './kept.js';
import { MatchTour, heaviestMatch } from './navigate.js';
import { Query } from './query.js';
import { readRange } from './ranges.js';
import { readSamples } from '../data/samples.js';
import { reshape, reshapeKey } from './reshape.js';
import { equaliseRates, recordedLength, sliceWeights } from './slice.js';
import { ThreadNames } from './threads.js';
import { Search } from './search.js';
import { View } from './view.js';

/** @import { Place } from './address.js' */
/** @import { Measure } from '../data/column.js' */
/** @import { TimeRange } from './ranges.js' */
/** @import { Samples } from '../data/samples.js' */
/** @import { Settings } from '../data/settings.js' */
/** @import { PackedProfile, Tree } from '../data/unpack.js' */
/** @import { Frame } from './view.js' */

/**
 * A profile, the place in it that is being looked at, and the selection. Knows nothing of the DOM.
 *
 * `tree` may be replaced by another with the same names. The next `go` finds the zoom and the selection in it by name.
 */
export class Model {
  /**
   * @param {PackedProfile} profile
   * @param {Settings} settings
   */
  constructor(profile, settings) {
    this.shape = profile.shape();
    const tree = profile.tree(0, this.shape);
    this.profile = profile;
    this.tree = tree;
    this.settings = settings;
    this.isDifferential = tree.columns.length > 1;
    /** In the order of WIDTH_KINDS. */
    this.widthColumns = [...tree.columns, tree.widths];
    this.amounts = new Amounts(tree, settings);
    /** @type {Place} */
    this.home = {
      view: settings.opensOnChart && profile.hasTimes ? 'chart' : 'top-down',
      subject: '',
      zoom: [],
      within: [],
      nth: '',
      widths: 'both',
      query: '',
      reading: '',
      ignoreCase: false,
      icicle: settings.inverted,
      byWidth: settings.byWidth,
      table: false,
      sort: '',
      metric: profile.metrics[0].name,
      range: '',
      baseline: '',
      window: '',
      threads: '',
      lanes: false,
      colourBy: '',
      groupBy: '',
      hide: [],
      ignore: [],
      focus: [],
      mergeRecursion: false,
      mergeThreads: false,
    };
    this.place = this.home;
    this.metricIndex = 0;
    /** The metric's tree over all times and threads. */
    this.unsliced = tree;
    /** @type {Tree & { places: Uint32Array } | null} */
    this.unslicedWithPlaces = null;
    /** @type {Float64Array | null} what `storedWeights` gives, once it is known */
    this.weights = null;
    /** @type {Float64Array[]} the memory of the last slice's columns, which the next one takes over */
    this.slicedSides = [];
    /** The `places` for a tree that is numbered like the stored one: each node maps to itself. */
    this.ownPlaces = keptWhileSame(() => [], () => profile.nodes.frame.map((_, node) => node));
    /** What Before was multiplied by, in a differential of two ranges. */
    this.baselineScale = 1;
    /** @type {TimeRange | null} */
    this.range = null;
    /** @type {TimeRange | null} */
    this.baseline = null;
    /** @type {TimeRange | null} */
    this.window = null;
    /** @type {boolean[] | null} for each thread; null if all count */
    this.chosenThreads = null;
    /** @type {Samples | null} */
    this.decodedSamples = null;
    this.topDown = new View(tree, foldCallees(tree, 0, 0), settings.chart);
    this.view = this.topDown;
    this.zoom = this.view.root;
    /** The top-down zoom, which the other views cover too. */
    this.scope = this.zoom;
    this.selected = this.zoom;
    /** A name that the last change asked for and that is not there. */
    this.missing = '';
    /** @type {Query | null} */
    this.query = null;
    /** @type {Search | null} null until the query has been tried on all names */
    this.search = null;
    /** @type {MatchTour | null} */
    this.tour = null;
    /** How long a search may work before it hands back control. */
    this.sliceMs = Infinity;
  }

  /** Like `unsliced`, but its `places` is never null. It is a new object whenever the metric or the shape changes. */
  get reshaped() {
    const tree = this.unsliced;
    return (this.unslicedWithPlaces ??= { ...tree, places: tree.places ?? this.ownPlaces() });
  }

  /**
   * The samples, or null if there are none. The first use decodes them, so test `profile.hasSamples` where that is
   * enough.
   */
  get samples() {
    return (this.decodedSamples ??= readSamples(this.profile));
  }

  /** @param {number} index in `samples.threads` */
  isThreadChosen(index) {
    return this.chosenThreads?.[index] ?? true;
  }

  /**
   * Returns the value for a Place's `threads` that chooses these threads. Choosing none is the same as choosing all.
   * @param {number[]} indexes
   */
  threadsText(indexes) {
    return new ThreadNames(this.samples?.threads ?? []).write(indexes);
  }

  /**
   * The self weight of each stored node in the current metric, range and threads; in a differential, After's.
   * They are in the units of `tree` and `amounts`, and must not be changed.
   * @returns {Float64Array}
   */
  storedWeights() {
    if (this.weights) return this.weights;
    const { length } = this.profile.nodes.frame;
    if (this.isSliced() && this.samples) {
      const scale = 10 ** (this.tree.decimals - this.unsliced.decimals);
      this.weights = sliceWeights(this.samples, this, this.range, null, length).subarray(1);
      if (scale !== 1) for (let node = 0; node < length; node++) this.weights[node] *= scale;
    } else {
      const [first, after = first] = this.profile.columns(this.metricIndex);
      this.weights = new Float64Array(length).map((_, node) => selfWeight(after, node));
    }
    return this.weights;
  }

  /** Whether only some of the samples count. */
  isSliced() {
    return Boolean(this.range || this.baseline || this.chosenThreads);
  }

  /** The name of the selected function, or 0. */
  get picked() {
    return this.selected.name;
  }

  /** The stored weight that counts as 100%. */
  get whole() {
    const { settings, tree } = this;
    // --total applies only to the whole profile, in the metric that it was drawn for.
    if (this.metricIndex || this.isSliced()) return this.topDown.root.total;
    const columnsDrawn = this.place.widths === 'both' ? tree.columns.length : 1;
    return Math.max(this.topDown.root.total, (columnsDrawn * settings.total * 10 ** tree.decimals) / Number(tree.divisor));
  }

  /**
   * Applies a measure to each column: to Before and After, in a differential.
   * @param {Measure} measure
   */
  weighColumns(measure) {
    return this.tree.columns.map((column) => weighExactly(column, measure));
  }

  /**
   * Changes some fields of the place, and brings the tree, the view, the zoom, the selection and the search up to date.
   * If the profile lacks something that is asked for, this goes as near as it can, and sets `missing`.
   * @param {Partial<Place>} change
   * @param {Frame} [zoom] a frame of the current view to zoom to; unlike a path, it is unambiguous in a chart
   */
  go(change, zoom) {
    const { place: from, view: oldView, zoom: oldZoom } = this;
    const place = { ...from, ...change };
    if (place.view === 'chart' && !this.profile.hasTimes) place.view = 'top-down';
    this.missing = '';
    const isResliced = this.chooseWeights(place);
    const isReshaped = reshapeKey(place) !== reshapeKey(from);
    if (isReshaped) this.changeShape(place, !change.zoom);
    if (isResliced || isReshaped) this.weighTree(isReshaped || place.metric !== from.metric);
    if (!this.isDifferential || !WIDTH_KINDS.includes(place.widths)) place.widths = 'both';
    if (place.widths !== from.widths || isResliced || isReshaped) {
      this.tree = { ...this.tree, widths: this.widthColumns[this.isDifferential ? WIDTH_KINDS.indexOf(place.widths) : 0] };
    }

    const isNewTree = this.tree !== this.topDown.tree;
    const isNewKind = place.view !== from.view || place.subject !== from.subject;
    if (isNewTree) this.topDown = new View(this.tree, foldCallees(this.tree, 0, 0), this.settings.chart);
    if (isNewTree || isNewKind || String(place.within) !== String(from.within)) this.openView(place, isNewKind || !isResliced);
    if (zoom) this.zoom = this.view === oldView ? zoom : this.follow(this.view, oldView.path(zoom), oldView.nths(zoom));
    else if (change.zoom || this.view !== oldView) this.zoom = this.follow(this.view, place.zoom, place.nth);
    const { view, topDown } = this;
    if (view === topDown) this.scope = this.zoom;
    view.byWidth = place.byWidth && !view.inTimeOrder;
    this.place = { ...place, zoom: view.path(this.zoom), within: view === topDown ? [] : topDown.path(this.scope), nth: topDown.nths(this.scope) };
    // While a range is dragged, the zoomed frame may have no weight in it. The place keeps the zoom that was asked for,
    // so that it comes back when the frame does.
    const asksForZoom = zoom || change.zoom || change.within || isNewKind || isReshaped || (place.widths !== from.widths && !isResliced);
    if (!asksForZoom) Object.assign(this.place, { zoom: from.zoom, within: from.within, nth: from.nth });

    const keepsSelection = view !== oldView && !isNewKind && !change.zoom && this.selected !== oldZoom;
    if (keepsSelection) this.selected = view.follow(oldView.path(this.selected), oldView.nths(this.selected));
    else if (view !== oldView || zoom || this.zoom !== oldZoom) this.selected = this.zoom;

    if (place.query !== from.query || place.ignoreCase !== from.ignoreCase || place.reading !== from.reading) {
      this.query = place.query ? new Query(this.tree.names, place) : null;
      this.search = null;
    }
    if (isNewTree) this.search = null;
    if (!this.search || view !== oldView) this.tour = null;
    this.advanceSearch();
  }

  /**
   * Reads a place's metric, ranges and threads.
   * @param {Place} place is corrected where it names something that this profile does not have
   * @returns {boolean} whether the weights have changed
   */
  chooseWeights(place) {
    const { place: from, profile } = this;
    const index = profile.metrics.findIndex(({ name }) => name === place.metric);
    if (index < 0) this.missing = place.metric;
    if (place.metric !== from.metric) this.metricIndex = Math.max(0, index);
    place.metric = profile.metrics[this.metricIndex].name;
    for (const field of /** @type {const} */ (['range', 'baseline', 'window'])) {
      if (place[field] === from[field]) continue;
      const samples = place[field] ? this.samples : null;
      this[field] = samples && (samples.hasTimes || field === 'window') ? readRange(place[field], samples.duration + samples.tick) : null;
      if (this[field]) continue;
      this.missing ||= place[field];
      place[field] = '';
    }
    if (place.threads !== from.threads) {
      this.chosenThreads = place.threads && this.samples ? new ThreadNames(this.samples.threads).read(place.threads) : null;
      if (!this.chosenThreads?.includes(true)) {
        this.missing ||= place.threads;
        this.chosenThreads = null;
        place.threads = '';
      }
    }
    return place.metric !== from.metric || place.range !== from.range || place.baseline !== from.baseline || place.threads !== from.threads;
  }

  /**
   * @param {Place} place
   * @param {boolean} carriesZoom whether the place's top-down zoom is moved to where its stacks are now
   */
  changeShape(place, carriesZoom) {
    const { profile } = this;
    let stored = Math.max(0, this.reshaped.places.indexOf(this.scope.nodes[0]));
    const { places, name, parent } = (this.shape = reshapeKey(place) ? reshape(profile, place, this.settings.chart) : profile.shape());
    if (!carriesZoom) return;
    while (stored && places && !places[stored]) stored = profile.nodes.parent[stored];
    const path = [];
    for (let node = places?.[stored] ?? stored; node; node = parent[node]) if (name[node]) path.push(profile.names.raw(name[node]));
    place[this.view === this.topDown ? 'zoom' : 'within'] = path.reverse();
  }

  /**
   * Puts the weights of the metric, the ranges and the threads on the shape.
   * @param {boolean} isNewBase whether the metric or the shape has changed
   */
  weighTree(isNewBase) {
    const { profile, metricIndex, shape, range, baseline, settings } = this;
    if (isNewBase) {
      this.unsliced = profile.tree(metricIndex, shape);
      this.unslicedWithPlaces = null;
    }
    let tree = this.unsliced;
    this.weights = null;
    const samples = this.isSliced() ? this.samples : null;
    if (samples) {
      const sides = (baseline ? [baseline, range] : [range]).map((each, side) =>
        (this.slicedSides[side] = sliceWeights(samples, this, each, shape.places, shape.name.length, this.slicedSides[side])));
      let { decimals } = tree;
      if (baseline) {
        this.baselineScale = recordedLength(samples, range) / recordedLength(samples, baseline);
        decimals += equaliseRates(sides, this.baselineScale);
        sides.push(sides[0].map((before, node) => before + sides[1][node]));
      }
      const columns = sides.map(sumInPlace);
      tree = { ...tree, columns: columns.slice(0, 2), widths: columns[columns.length - 1], decimals };
    }
    this.tree = tree;
    this.isDifferential = tree.columns.length > 1;
    this.widthColumns = [...tree.columns, tree.widths];
    // --countname and --factor are about the metric that the graph was drawn for.
    const { name, unit } = profile.metrics[metricIndex];
    this.amounts = new Amounts(tree, metricIndex ? { ...settings, metric: name, unit, countName: '', factor: '1' } : settings);
    this.amounts.isBeforeScaled ||= baseline !== null && this.baselineScale !== 1;
  }

  /**
   * @param {Place} place is corrected if its function is not there
   * @param {boolean} needsWeight whether a function that has no weight counts as not there
   */
  openView(place, needsWeight) {
    const { tree, topDown } = this;
    const needsSubject = place.view === 'callers' || place.view === 'callees';
    const name = needsSubject ? tree.names.find(place.subject) : 0;
    this.view = topDown;
    if (place.view !== 'top-down' && place.view !== 'chart') {
      this.scope = this.follow(topDown, place.within, place.nth);
      const folding = (place.view === 'callees' ? foldCallees : foldCallers)(tree, name, this.scope.nodes[0]);
      // The name may be hidden, in another metric only, or outside the scope.
      if (!needsSubject || (name && (!needsWeight || this.weighColumns(folding.total(folding.nodes)).some(Boolean)))) {
        this.view = new View(tree, folding);
      } else {
        this.missing = place.subject;
        Object.assign(place, { view: 'top-down', zoom: place.within });
      }
    }
    if (!this.view.root.name) place.subject = '';
  }

  /**
   * Like the view's own `follow`, but notes in `missing` the name at which the path could not be followed.
   * @param {View} view
   * @param {string[]} path
   * @param {string} nths
   */
  follow(view, path, nths) {
    const frame = view.follow(path, nths);
    this.missing ||= path[frame.depth] ?? '';
    return frame;
  }

  isSearching() {
    return this.query !== null && !this.search;
  }

  advanceSearch() {
    if (!this.search && this.query?.advance(performance.now() + this.sliceMs)) this.search = new Search(this.tree, this.query.hits);
  }

  /** @param {boolean} backward */
  stepToMatch(backward) {
    if (!this.search) return undefined;
    this.tour ??= new MatchTour(this.view, this.search);
    // The first step gets ten times the usual time, so that it can usually count all the matches.
    return this.tour.step(backward, performance.now() + (this.tour.index < 0 ? 10 : 1) * this.sliceMs);
  }

  /**
   * The heaviest frame of a function.
   * @param {number} name
   * @param {Frame} top where to look
   */
  frameOf(name, top) {
    if (!name) return undefined;
    const hits = new Uint8Array(this.tree.names.count);
    hits[name] = 1;
    return heaviestMatch(this.view, new Search(this.tree, hits), top);
  }

  /** The heaviest match in the zoom. If the query is a function's whole name, that function is preferred. */
  bestMatch() {
    const { search, tree, view, zoom } = this;
    if (!search) return undefined;
    let name = search.hits.indexOf(1);
    while (name > 0 && tree.names.unmarked(name) !== this.place.query) name = search.hits.indexOf(1, name + 1);
    return this.frameOf(Math.max(name, 0), zoom) ?? heaviestMatch(view, search, zoom);
  }

  /** Whether the width stands for less than the profile: after a zoom, or for one function's callers or callees. */
  isZoomed() {
    return this.zoom.name !== 0 || this.scope.name !== 0;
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

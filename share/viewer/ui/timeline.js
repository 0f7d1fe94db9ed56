import { Activity } from '../model/activity.js';
import { button, html, setPressed } from './dom.js';
import { timeText, timeTicks } from '../model/time_axis.js';
import { ThreadLanes } from './timeline_lanes.js';
import { peaksOf, plotActivity } from './timeline_plot.js';
import { RangeEditor } from './timeline_ranges.js';

/** @import { App } from './app.js' */
/** @import { KeyLine } from './keys.js' */
/** @import { TimeRange } from '../model/ranges.js' */
/** @import { Samples, Thread } from '../data/samples.js' */

const BIN_PIXELS = 3;
/** However little a bin holds, it takes this much of the height. */
const LEAST_STRIP_SHARE = 0.08;
const LEAST_LANE_SHARE = 0.14;
/** Spans are not rounded to ticks, so a profile that has only spans can be cut this finely. */
const SPAN_RESOLUTION_NS = 1000;
/** With more threads than this, the lanes get a search box. */
const FEW_THREADS = 10;

/** The strip above the graph, which shows activity over time. The App shows it if the profile has samples. */
export class Timeline {
  /** @param {App} app */
  constructor(app) {
    const { model } = app;
    this.app = app;
    this.hasTimes = model.profile.hasTimes;
    this.canCompare = model.profile.metrics[0].samples.length < 2;
    const editor = (this.editor = new RangeEditor(this));
    const lanes = (this.lanes = new ThreadLanes(this));
    const toggleLanes = () => {
      app.go({ lanes: !model.place.lanes }, { replace: true });
      (model.place.lanes ? lanes.element : app.picture()).focus();
    };
    this.lanesButton = button('Threads', 'A lane for each thread (l)', toggleLanes);
    this.compare = button('Compare', 'Compare with a second range (v, or Shift-drag)', () => editor.toggleBaseline());
    this.zoomOut = button('\u2212', 'Zoom the timeline out (Z)', () => editor.zoom(false));
    const zoomIn = button('+', 'Zoom the timeline in (z)', () => editor.zoom(true));
    this.compare.hidden = !this.canCompare;
    this.readout = html('span');
    this.strip = html('div', { class: 'fo-strip', tabindex: 0, role: 'application', 'aria-label': 'Timeline. Arrows move a range, and with Shift resize it' });
    this.bands = html('div', { class: 'fo-bands' });
    this.tracks = html('div', { class: 'fo-tracks' }, html('div', { class: 'fo-overview' }, this.strip), lanes.element, this.bands);
    this.element = html('div', { class: `fo-timeline${this.hasTimes ? '' : ' fo-untimed'}` },
      html('div', { class: 'fo-timebar' }, this.readout, this.lanesButton, ...this.hasTimes ? [this.compare, this.zoomOut, zoomIn] : []), this.tracks);
    this.tracks.onpointerdown = (event) => event.button || editor.follow(event);
    this.strip.ondblclick = () => editor.zoom(true);
    for (const [element, part] of /** @type {const} */ ([[this.strip, editor], [lanes.element, lanes]])) {
      element.onkeydown = (event) => {
        if (event.altKey || event.metaKey || !part.handleKey(event)) return;
        event.preventDefault();
        event.stopPropagation();
      };
    }
    /** @type {KeyLine[]} lines for the help, whose keys work anywhere in the viewer */
    this.keys = [['Lanes of threads: arrows move, Space picks', { l: toggleLanes }]];
    if (this.hasTimes) {
      this.keys.push(
        ['Go to the timeline: arrows move a range, with Shift its end', { s: () => this.strip.focus() }],
        ['Zoom the timeline in or out', { z: () => editor.zoom(true), Z: () => editor.zoom(false) }],
        ['Compare with a second range; Up switches between them', { v: () => editor.toggleBaseline() }]);
    }
    /** @type {Record<string, unknown[]>} what each part was last made from */
    this.inputs = {};
    /** Made by the first `render`. */
    this.activity = /** @type {Activity} */ ({});
    /** The stretch of time that the strip covers. */
    this.shown = { from: 0, to: 0 };
    /** In nanoseconds: the recording's end, the finest time that is kept, what edges are rounded to, and a bin's length. */
    this.end = this.resolution = this.precision = this.binNs = 0;
  }

  get samples() {
    return /** @type {Samples} */ (this.app.model.samples);
  }

  /**
   * Whether a part's inputs have changed since the last call, so that it must be made again. Dragging a range changes
   * none of the plots, so it stays fast.
   * @param {string} part
   * @param {unknown[]} inputs
   */
  isStale(part, ...inputs) {
    const last = this.inputs[part];
    this.inputs[part] = inputs;
    return inputs.some((input, i) => input !== last?.[i]);
  }

  /** @param {Thread[]} threads */
  binsOf(threads) {
    const { binNs, shown: { from, to } } = this;
    const first = Math.floor(from / binNs);
    return this.activity.bins(threads, first * binNs, binNs, Math.ceil(to / binNs) - first);
  }

  /**
   * @param {Thread[]} threads
   * @param {number[]} leastPeaks the scale that the lanes share; empty for the strip, which has its own
   */
  plot(threads, leastPeaks) {
    const { binNs, shown: { from, to } } = this;
    const bins = this.binsOf(threads);
    const peaks = peaksOf([bins]).map((peak, kind) => Math.max(peak, leastPeaks[kind] ?? 0));
    return plotActivity(bins, peaks, [(from / binNs) % 1, (to - from) / binNs], leastPeaks.length ? LEAST_LANE_SHARE : LEAST_STRIP_SHARE);
  }

  /**
   * An element that starts and ends at its times on the strip.
   * @param {string} className
   * @param {TimeRange} range
   * @param {string} label
   */
  placed(className, range, label) {
    const { from, to } = this.shown;
    const [left, right] = [range.from - from, to - range.to].map((ns) => Math.max(-1, (100 * ns) / (to - from)));
    const element = html('span', { class: className }, label);
    element.style.inset = `0 ${right}% 0 ${left}%`;
    return element;
  }

  /** Called after each change of place, selection, theme or width, but not before the first picture is painted. */
  render() {
    const { samples, lanes, strip, app: { model } } = this;
    const { place, range, baseline, search, picked } = model;
    this.element.hidden = !this.hasTimes && samples.threads.length < 2;
    this.element.classList.toggle('fo-open', place.lanes);
    this.element.classList.toggle('fo-searched', Boolean(search));
    lanes.element.hidden = !place.lanes;
    if (!place.lanes || samples.threads.length <= FEW_THREADS) lanes.filter.remove();
    else if (!lanes.filter.isConnected) strip.before(lanes.filter);

    const width = strip.clientWidth || 1;
    this.resolution ||= samples.length.includes(0) ? samples.tick || 1 : SPAN_RESOLUTION_NS;
    const { resolution } = this;
    this.end = (Math.floor(samples.duration / resolution) + 1) * resolution;
    const { from, to } = (this.shown = model.window ?? { from: 0, to: this.end });
    const pixelTicks = (to - from) / width / resolution;
    this.precision = resolution * 10 ** Math.max(0, Math.floor(Math.log10(pixelTicks)));
    // Bins that held unequal numbers of ticks would show stripes that are not in the profile.
    this.binNs = resolution * Math.ceil(pixelTicks * BIN_PIXELS);

    if (this.isStale('activity', model.reshaped, search?.hits ?? picked)) {
      const hits = search?.hits ?? new Uint8Array(model.tree.names.count).fill(1, picked, picked && picked + 1);
      this.activity = new Activity(model, samples, hits);
    }
    const view = [this.activity, from, to, width];
    if (this.hasTimes && this.isStale('strip', ...view, place.threads)) {
      strip.replaceChildren(this.plot(samples.threads.filter((_, index) => model.isThreadChosen(index)), []),
        ...timeTicks(from, to - (to - from) * (44 / width), width - 44).map(({ ns, label }) => this.placed('fo-tick', { from: ns, to }, label)));
    }
    if (place.lanes && this.isStale('order', ...view, lanes.filter.value)) lanes.rank();
    if (this.isStale('lanes', lanes.listed, place.threads, place.lanes) && place.lanes) lanes.draw();

    this.bands.style.width = `${width}px`;
    this.bands.replaceChildren(
      baseline ? this.placed('fo-before', baseline, 'Before') : '',
      range ? this.placed('fo-range', range, baseline ? 'After' : '') : '');
    this.bands.dataset.active = baseline ? this.editor.active : '';
    this.renderBar();
  }

  /** Draws the bar above the strip. It gives only a range's length, since the range's chip has its start and end. */
  renderBar() {
    const { lanesButton, compare, samples: { threads, duration }, app: { model } } = this;
    const { place, range, baseline, search, picked } = model;
    const marked = search ? place.query : picked && model.tree.names.shown(picked);
    if (this.hasTimes) {
      this.readout.replaceChildren(
        html('b', {}, range ? timeText(range.to - range.from, this.precision) : timeText(duration, duration / 100)),
        range ? ' selected' : ' \u00b7 drag to select',
        marked ? html('span', { class: 'fo-key' }, marked) : '');
    }
    lanesButton.textContent = `${threads.length.toLocaleString('en-US')} threads`;
    lanesButton.hidden = threads.length < 2;
    setPressed(lanesButton, place.lanes);
    setPressed(compare, Boolean(baseline));
    compare.setAttribute('aria-disabled', String(!range && !baseline));
    this.zoomOut.setAttribute('aria-disabled', String(!model.window));
  }
}

import { listenToChartGestures } from './chart_gestures.js';
import { ChartLayout } from '../model/chart_layout.js';
import { chartLanes } from '../model/chart_times.js';
import { blend, diffusedFill, inkOn, waitingFill } from './colours.js';
import { html, svg } from './dom.js';
import { LABEL_PADDING, fitLabel, labelColumns } from '../model/labels.js';
import { rangeText } from '../model/ranges.js';
import { timeText, timeTicks } from '../model/time_axis.js';

/** @import { App } from './app.js' */
/** @import { ChartBox } from '../model/chart_layout.js' */
/** @import { ChartLane } from '../model/chart_times.js' */
/** @import { Frame } from '../model/view.js' */
/** @import { KeyLine } from './keys.js' */
/** @import { TimeRange } from '../model/ranges.js' */

const CHART_MARGIN = 10;
/** The height of the line at a lane's root, which names its thread. */
const LANE_HEAD = 22;
const LEAST_WINDOW_NS = 1000;

/** @type {(x: number, y: number, width: number, height: number) => string} */
const chartRect = (x, y, width, height) => `M${CHART_MARGIN + x} ${y}h${width}v${height}h${-width}z`;

/** The view that lays stacks out along time. Offsets are measured from the root's edge, as the Graph's are. */
export class Chart {
  /** @param {App} app */
  constructor(app) {
    const { model } = app;
    this.app = app;
    this.model = model;
    this.drawing = svg('g');
    this.outline = svg('path', { class: 'fo-chart-outline' });
    this.canvas = svg('svg', { 'font-family': model.settings.fontFamily, 'font-size': model.settings.fontSize, 'aria-hidden': 'true' }, this.drawing, this.outline);
    this.scroller = html('div', { class: 'fo-chart-lanes' }, this.canvas);
    this.axis = html('div', { class: 'fo-chart-axis' });
    this.when = html('span', { class: 'fo-chart-when' });
    this.element = html('div', { class: 'fo-chart', hidden: '', tabindex: 0, role: 'application', 'aria-label': 'Flame chart. Press ? for keys.' },
      this.axis, this.scroller);
    /** @type {KeyLine[]} while the chart is the view, these go before the viewer's other keys */
    this.keys = [
      ['Move between frames', {
        ArrowUp: () => this.stepVertically(true),
        ArrowDown: () => this.stepVertically(false),
        ArrowLeft: () => this.stepSideways(-1),
        ArrowRight: () => this.stepSideways(1),
      }],
      ['Zoom to the frame (or click it)', { Enter: () => this.zoomToPointed() }],
      ['Zoom in (or wheel, or pinch)', { '+': () => this.move(0.5) }],
      ['Zoom out', { '-': () => this.move(2), Backspace: () => this.move(2) }],
      ['Pan (or drag)', { 'Shift-ArrowLeft': () => this.move(1, 0, -0.25), 'Shift-ArrowRight': () => this.move(1, 0, 0.25) }],
    ];
    /** @type {ChartLane[][]} by metric */
    this.timed = [];
    /** @type {ChartLayout | undefined} */
    this.layout = undefined;
    /** @type {Map<ChartLane, { depth: number, offset: number, placed?: ReturnType<ChartLayout['place']> }>} */
    this.lanes = new Map();
    /** @type {ChartBox[]} those of the lanes in view */
    this.boxes = [];
    /** @type {ChartBox | undefined} */
    this.pointed = undefined;
    /** @type {TimeRange | undefined} when the frame that is pointed at ran */
    this.extent = undefined;
    /** `shown` is the window of time that was last asked for, and `drawn` is the one that is on the screen. */
    this.shown = this.drawn = { from: 0, to: 1 };
    this.width = this.height = this.rowHeight = this.end = 1;
    this.scroller.onscroll = () => this.draw();
    listenToChartGestures(this);
  }

  /** Called while it is the view, after each change of place, theme or size. */
  render() {
    const { model, scroller, pointed, lanes: known } = this;
    const { samples, reshaped, metricIndex, place, settings } = model;
    if (!samples) return;
    const isSameTree = this.layout?.tree === reshaped;
    const layout = (this.layout = (isSameTree && this.layout) || new ChartLayout(reshaped));
    const timed = (this.timed[metricIndex] ??= chartLanes(samples, metricIndex, model.profile.metrics[metricIndex],
      (node) => layout.isWait(reshaped.places[node])));
    this.lanes = new Map();
    let rows = 0;
    for (const lane of timed) {
      const depth = model.isThreadChosen(lane.thread) && ((isSameTree && known.get(lane)?.depth) || layout.depthOf(lane));
      if (depth) this.lanes.set(lane, { depth, offset: 0 });
      rows += Number(depth);
    }
    const { size } = this.lanes;
    this.element.classList.toggle('fo-icicle', place.icicle);
    // While the timeline's list of threads is open, the rows shrink so that all of the chart's lanes fit.
    const fitting = Math.max(1, (scroller.clientHeight - size * LANE_HEAD) / rows);
    this.rowHeight = Math.min(settings.rowHeight, place.lanes && size > 1 ? Math.floor(2 * fitting) / 2 : Infinity);
    this.height = 0;
    for (const room of this.lanes.values()) {
      room.offset = this.height;
      this.height += LANE_HEAD + room.depth * this.rowHeight;
    }
    this.canvas.style.height = `${this.height}px`;
    this.width = Math.max(1, scroller.clientWidth - 2 * CHART_MARGIN);
    this.end = samples.duration + samples.tick;
    this.shown = model.window ?? { from: 0, to: this.end };
    this.drawn = this.shown;
    this.axis.replaceChildren(...timeTicks(this.shown.from, this.shown.to, this.width)
      .filter(({ ns, label }) => this.columnOf(ns) + 6 * label.length < this.width)
      .map(({ ns, label }) => html('span', { style: `margin-left:${CHART_MARGIN + this.columnOf(ns)}px` }, label)));
    this.draw();
    // After a zoom to a frame, that frame lies in the middle. Keep it outlined.
    this.mark(this.boxes.find((box) => box.lane === pointed?.lane && box.node === pointed.node && box.x + box.width > this.width / 2));
  }

  /** @param {number} ns */
  columnOf(ns) {
    const { from, to } = this.drawn;
    return ((ns - from) / (to - from)) * this.width;
  }

  /**
   * Converts an offset from the root's edge to the y coordinate of the top of something that is `height` tall.
   * @type {(offset: number, height: number) => number}
   */
  topOf(offset, height) {
    return this.model.place.icicle ? offset : this.height - offset - height;
  }

  /** @param {Pick<ChartBox, 'lane' | 'depth'>} box */
  offsetOf({ lane, depth }) {
    return (this.lanes.get(lane)?.offset ?? 0) + LANE_HEAD + (depth - 1) * this.rowHeight;
  }

  /** @param {ChartBox} box */
  shape(box) {
    const { rowHeight } = this;
    return chartRect(box.x, this.topOf(this.offsetOf(box), rowHeight), box.width - (box.width > 3 ? 0.5 : 0), rowHeight - Number(rowHeight > 4));
  }

  /** @param {ChartBox} box */
  fillOf({ node, width, waiting }) {
    const { settings, reshaped, search } = this.model;
    const name = reshaped.name[node];
    if (search?.hits[name]) return settings.searchColour;
    const chosen = this.app.graph.colouring.fillOf((origins) => origins.links().byNode[node]);
    if (chosen) return chosen;
    if (settings.diffusion) return diffusedFill(settings.fills, width / this.width);
    return settings.waits && 2 * waiting > width ? waitingFill(settings.fills, reshaped.fill[name]) : settings.fills[reshaped.fill[name]];
  }

  /** Draws the rows that are in view. */
  draw() {
    const { model, layout, width, rowHeight, scroller, drawn } = this;
    const { settings, reshaped, range } = model;
    if (!layout) return;
    const near = Math.abs(scroller.scrollTop) - 100;
    const far = near + scroller.clientHeight + 200;
    /** @type {Record<string, string>[]} path data by fill, in the order of painting */
    const [paths, overlays] = [{}, {}];
    /** @type {(layer: Record<string, string>, fill: string, d: string) => void} */
    const paint = (layer, fill, d) => void (layer[fill] = (layer[fill] ?? '') + d);
    const labels = svg('g', { class: 'fo-labels' });
    const paper = this.app.background();
    /** @type {(share: number) => string} */
    const veil = (share) => paper + Math.round(255 * share).toString(16).padStart(2, '0');
    this.boxes = [];
    for (const [lane, room] of this.lanes) {
      const height = room.depth * rowHeight;
      if (room.offset > far || room.offset + LANE_HEAD + height < near) continue;
      const { boxes, busy, matches } = (room.placed ??= layout.place(lane, drawn, width, model.search?.hits));
      const head = this.topOf(room.offset, LANE_HEAD);
      const { name = '', id = '' } = model.samples?.threads[lane.thread] ?? {};
      labels.append(svg('text', { class: 'fo-chart-thread', x: CHART_MARGIN, y: head + 15 }, `${name} ${id}`));
      for (const x of matches) paint(paths, settings.searchColour, chartRect(x - 0.5, this.topOf(room.offset + LANE_HEAD - 5, 4), 2, 4));
      // A thread that runs briefly in every column must not look as busy as one that never rests.
      busy.forEach((share, x) => {
        const paleness = Math.floor(7 - 14 * share) / 10;
        if (paleness > 0) paint(overlays, veil(paleness), chartRect(x, this.topOf(room.offset + LANE_HEAD, height), 1, height));
      });
      for (const box of boxes) {
        this.boxes.push(box);
        const offset = this.offsetOf(box);
        if (offset < near || offset > far) continue;
        const fill = this.fillOf(box);
        paint(paths, fill, this.shape(box));
        const columns = rowHeight >= Math.min(settings.rowHeight, settings.fontSize) ? labelColumns(box.width, settings.columnWidth) : 0;
        const text = columns > 0 && fitLabel(reshaped.names.shown(reshaped.name[box.node]), columns, settings.truncateRight);
        const y = this.topOf(offset, rowHeight) + (rowHeight - 1) / 2 + settings.fontSize * 0.35;
        const isPale = 5 * box.filled < box.width;
        if (text) labels.append(svg('text', { x: CHART_MARGIN + box.x + LABEL_PADDING, y, fill: inkOn(isPale ? blend(blend(fill, paper), paper) : fill) }, text));
      }
    }
    if (range) {
      const [left, right] = [range.from, range.to].map((ns) => Math.max(0, Math.min(width, this.columnOf(ns))));
      paint(overlays, veil(0.6), chartRect(0, 0, left, this.height) + chartRect(right, 0, width - right, this.height));
    }
    this.drawing.replaceChildren(...[paths, overlays].flatMap(Object.entries).map(([fill, d]) => svg('path', { fill, d })), labels);
  }

  /** @param {MouseEvent} event */
  columnAt({ clientX }) {
    // A page may have scaled an inline graph.
    const { left, width } = this.canvas.getBoundingClientRect();
    return ((clientX - left) / width) * (this.width + 2 * CHART_MARGIN) - CHART_MARGIN;
  }

  /** @param {MouseEvent} event */
  boxAt(event) {
    const { top, height } = this.canvas.getBoundingClientRect();
    const x = this.columnAt(event);
    const offset = this.topOf(((event.clientY - top) / height) * this.height, 0);
    return this.boxes.find((box) => x >= box.x && x < box.x + box.width && Math.floor((offset - this.offsetOf(box)) / this.rowHeight) === 0);
  }

  /** @param {ChartBox | undefined} box is outlined, and its times are given */
  mark(box) {
    const { from, to } = this.drawn;
    const pixel = (to - from) / this.width;
    const extent = (this.extent = box && this.layout?.extent(box, from, pixel));
    this.pointed = box;
    this.outline.setAttribute('d', box ? this.shape(box) : '');
    this.when.textContent = 'Wheel or pinch to zoom, drag to pan';
    if (!box || !extent) return;
    const length = extent.to - extent.from;
    const precision = Math.max(extent.isExact ? 0 : pixel, Math.min(length, this.model.samples?.tick ?? 0));
    const percent = Math.round((100 * box.filled) / box.width);
    this.when.textContent = `Starts at ${timeText(extent.from, precision)} \u00b7 lasts ${timeText(length, precision)}`;
    if (!extent.isExact && percent < 100) this.when.append(`, on and off (${percent}%)`);
  }

  /** @param {ChartBox | undefined} box becomes the selection */
  point(box) {
    if (!box || box === this.pointed) return;
    const { reshaped, topDown } = this.model;
    const path = [];
    for (let { node } = box; node; node = reshaped.parent[node]) path.push(reshaped.names.raw(reshaped.name[node]));
    const frame = topDown.follow(path.reverse());
    this.mark(box);
    // A frame outside the selected range may not be in the model's tree. The details cannot name it then, so its name
    // goes before its times.
    if (frame.depth < box.depth) this.when.prepend(`${reshaped.names.shown(reshaped.name[box.node])} \u00b7 `);
    this.app.select(frame.depth < box.depth ? topDown.root : frame);
  }

  /**
   * @param {TimeRange} wanted is kept within the recording
   * @returns {string} the window, as a Place holds it
   */
  setWindow({ from, to }) {
    const length = Math.min(this.end, Math.max(LEAST_WINDOW_NS, to - from));
    const start = Math.max(0, Math.min(this.end - length, from));
    // The next turn of the wheel may come before this is drawn, and starts from here.
    this.shown = { from: start, to: start + length };
    return length < this.end ? rangeText(this.shown) : '';
  }

  /** @param {TimeRange} wanted */
  show(wanted) {
    this.app.goSoon({ window: this.setWindow(wanted) }, { run: 'window' });
  }

  /**
   * Zooms or pans the window.
   * @param {number} factor the new window's length, as a multiple of the old one's
   * @param {number} anchor the place that stays put, as a share of the width
   * @param {number} shift how far to pan, as a share of the width
   */
  move(factor, anchor = 0.5, shift = 0) {
    const length = this.shown.to - this.shown.from;
    const next = Math.max(LEAST_WINDOW_NS, length * factor);
    const from = this.shown.from + (length - next) * anchor + length * shift;
    this.show({ from, to: from + next });
  }

  zoomToPointed() {
    if (!this.extent) return;
    const { from, to } = this.extent;
    const margin = (to - from) / 20;
    this.show({ from: from - margin, to: to + margin });
  }

  /**
   * Points at the box of the same lane that scores highest, if any scores above 0, and scrolls to it.
   * @param {(box: ChartBox, pointed: ChartBox) => number | boolean} score
   */
  stepTo(score) {
    const { pointed, boxes } = this;
    if (!pointed) return this.point(boxes[0]);
    /** @param {ChartBox} box */
    const points = (box) => Number(box.lane === pointed.lane && score(box, pointed));
    const [best] = boxes.filter(points).sort((a, b) => points(b) - points(a));
    if (!best) return;
    this.point(best);
    this.outline.scrollIntoView({ block: 'nearest' });
  }

  /** @param {number} side -1 for left, 1 for right */
  stepSideways(side) {
    this.stepTo((box, from) => box.depth === from.depth && (box.x - from.x) * side > 0 && side / (box.x - from.x));
  }

  /** @param {boolean} up on the screen */
  stepVertically(up) {
    const rise = up === this.model.place.icicle ? -1 : 1;
    this.stepTo((box, from) => box.depth === from.depth + rise && box.x < from.x + from.width && from.x < box.x + box.width && box.width);
  }

  /**
   * Brings a frame's longest run into view, and outlines it.
   * @param {Frame} frame of the top-down view
   * @param {number} leastWidth in pixels; a run that has fewer is zoomed to
   */
  reveal({ nodes: [node], depth }, leastWidth) {
    const run = this.layout?.longestRun([...this.lanes.keys()], node, this.model.range);
    if (!run) return;
    const { lane, from, to } = run;
    const [left, right] = [from, to].map((ns) => Math.max(0, Math.min(this.width, this.columnOf(ns))));
    if (right - left < leastWidth) {
      const margin = 2 * (to - from);
      this.app.go({ window: this.setWindow({ from: from - margin, to: to + margin }) }, { run: 'matches' });
    }
    const offset = Math.max(0, this.offsetOf({ lane, depth }) - this.scroller.clientHeight / 2);
    this.scroller.scrollTop = this.model.place.icicle ? offset : -offset;
    this.draw();
    this.mark(this.boxes.find((box) => box.lane === lane && box.node === node && box.x + box.width > this.columnOf(from) + 1));
  }

  /**
   * What the details add about a frame: its start and length, if it is the one that is outlined here.
   * @param {Frame} frame
   */
  timesOf(frame) {
    if (frame.parent && frame.nodes[0] !== this.pointed?.node) this.mark(undefined);
    return this.when;
  }
}

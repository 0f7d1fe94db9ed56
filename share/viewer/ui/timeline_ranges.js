import { rangeText } from '../model/ranges.js';

/** @import { TimeRange } from '../model/ranges.js' */
/** @import { Timeline } from './timeline.js' */
/** @typedef {'range' | 'baseline'} RangeField */

/** A press that moves fewer pixels than this is a click. */
const LEAST_DRAG = 4;
/** An arrow key moves a range by this share of the strip. */
const ARROW_STEP = 0.02;

/** What the mouse, a finger and the keys do to the strip's ranges and to its zoom. */
export class RangeEditor {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.model = timeline.app.model;
    /** @type {RangeField} the one that the keys move */
    this.active = 'range';
  }

  /**
   * Rounds a time to the timeline's precision, which is no finer than the samples' and about as fine as a pixel.
   * @param {number} ns
   */
  snap(ns) {
    const { precision, end } = this.timeline;
    return Math.max(0, Math.min(end, Math.round(ns / precision) * precision));
  }

  /**
   * A range of some length that starts at a time, or as near to it as fits in the recording.
   * @param {number} start
   * @param {number} length
   */
  fitted(start, length) {
    const from = Math.max(0, Math.min(this.snap(start), this.timeline.end - length));
    return { from, to: from + length };
  }

  /**
   * @param {number} a
   * @param {number} b
   */
  between(a, b) {
    return this.fitted(Math.min(a, b), Math.max(this.timeline.precision, Math.abs(a - b)));
  }

  /**
   * Follows a press to its end. A drag moves the edge or the range that it starts on, or else draws a new range.
   * @param {PointerEvent} press
   */
  follow(press) {
    const { timeline, model } = this;
    const { app, tracks, shown } = timeline;
    const box = timeline.strip.getBoundingClientRect();
    const pixelNs = (shown.to - shown.from) / box.width;
    /** @type {(event: PointerEvent) => number} */
    const timeAt = (event) => shown.from + Math.max(0, Math.min(box.width, event.clientX - box.left)) * pixelNs;
    const start = timeAt(press);
    const lane = /** @type {Element} */ (press.target).closest('[data-lane]')?.getAttribute('data-lane');
    let isDrag = false;
    let isOnRange = false;
    /** @type {(now: number) => TimeRange} */
    let rangeAt = (now) => this.between(this.snap(start), this.snap(now));
    this.active = press.shiftKey && model.range && timeline.canCompare ? 'baseline' : 'range';
    for (const field of /** @type {RangeField[]} */ (press.shiftKey ? [] : ['baseline', 'range'])) {
      const { from = NaN, to = NaN } = model[field] ?? {};
      const [near, far] = start < (from + to) / 2 ? [from, to] : [to, from];
      if (Math.abs(start - near) < (press.pointerType === 'touch' ? 14 : 5) * pixelNs) rangeAt = (now) => this.between(far, this.snap(now));
      // A press inside a range moves it, unless the range fills the strip: then there would be nowhere to start a new
      // one.
      else if (start > from && start < to && (from > shown.from || to < shown.to)) rangeAt = (now) => this.fitted(from + now - start, to - from);
      else continue;
      this.active = field;
      isOnRange = true;
    }
    tracks.onpointermove = (event) => {
      isDrag ||= event.buttons > 0 && timeline.hasTimes && press.clientX > box.left - LEAST_DRAG && Math.abs(event.clientX - press.clientX) >= LEAST_DRAG;
      if (!isDrag) return;
      tracks.setPointerCapture(event.pointerId);
      app.goSoon({ [this.active]: rangeText(rangeAt(timeAt(event))) }, { run: `drag ${press.timeStamp}` });
    };
    tracks.onpointerup = tracks.onpointercancel = (event) => {
      tracks.onpointermove = tracks.onpointerup = null;
      if (isDrag || event.type !== 'pointerup') return;
      if (lane) timeline.lanes.toggle(Number(lane), press.shiftKey);
      else if (!isOnRange && press.target === timeline.strip) this.clear();
    };
  }

  clear() {
    this.timeline.app.go({ range: '', baseline: '' });
  }

  /** Adds a range to compare with, as long as the first and beside it, or takes it away. */
  toggleBaseline() {
    const { range, baseline } = this.model;
    const { end, app, canCompare } = this.timeline;
    if (!canCompare) return;
    const { from, to } = range ?? { from: 0, to: end };
    const beside = from >= Math.min(to - from, end - to) ? { from: Math.max(0, 2 * from - to), to: from } : { from: to, to: Math.min(end, 2 * to - from) };
    this.active = 'baseline';
    app.go({ baseline: baseline || beside.from >= beside.to ? '' : rangeText(beside) });
  }

  /** @param {boolean} inward zooms to the range, or by half if the strip already shows no more than that */
  zoom(inward) {
    const { shown, end, resolution, app } = this.timeline;
    const span = shown.to - shown.from;
    const { from, to } = (inward && this.model.range) || shown;
    const length = Math.max(4 * resolution, inward ? (to - from < span ? to - from : this.snap(span / 2)) : span * 4);
    const start = Math.round((from + to - length) / 2 / resolution) * resolution;
    const left = Math.max(0, Math.min(start, end - length));
    app.go({ window: length < end ? rangeText({ from: left, to: left + length }) : '' });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether it used the key
   */
  handleKey({ key, shiftKey }) {
    const { model, timeline: { shown, precision, app } } = this;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!model.baseline) this.active = 'range';
    const range = model[this.active];
    if (key === 'Escape' && range) {
      this.clear();
    } else if (key === 'ArrowUp' || key === 'ArrowDown') {
      this.active = this.active === 'range' ? 'baseline' : 'range';
      this.timeline.render();
    } else if (direction) {
      const span = shown.to - shown.from;
      const stride = Math.max(precision, this.snap(span * ARROW_STEP));
      const step = direction * stride;
      let next = this.fitted(shown.from, 5 * stride);
      if (range) next = shiftKey ? this.between(range.from, this.snap(Math.max(range.from, range.to + step))) : this.fitted(range.from + step, range.to - range.from);
      const isLeaving = model.window && (direction > 0 ? next.to > shown.to : next.from < shown.from);
      app.go({ [this.active]: rangeText(next), window: rangeText(isLeaving ? this.fitted(shown.from + step, span) : model.window) }, { run: 'range keys' });
    } else {
      return false;
    }
    return true;
  }
}

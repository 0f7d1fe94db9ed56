import { html } from './dom.js';
import { peaksOf } from './timeline_plot.js';

/** @import { Timeline } from './timeline.js' */

/** Only this many lanes are in the document at a time, which is more than fit on the screen. */
const LANES_DRAWN = 14;

/** The list of threads under the strip. */
export class ThreadLanes {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.rows = html('div');
    this.element = html('div', { class: 'fo-lanes', role: 'group', 'aria-label': 'Threads', tabindex: 0, hidden: '' }, this.rows);
    this.filter = html('input', { placeholder: 'Find threads', title: 'Enter picks all that are listed' });
    /** @type {{ index: number, label: string, totals: number[] }[]} */
    this.listed = [];
    /** @type {number[]} */
    this.peaks = [];
    /** The lane that keys act on. */
    this.cursor = 0;
    this.element.onscroll = () => this.draw();
    this.filter.oninput = () => {
      this.element.scrollTop = this.cursor = 0;
      timeline.render();
    };
    this.filter.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === 'Escape' || event.key === 'ArrowDown') this.element.focus();
      if (event.key === 'Enter') this.choose(this.listed.map((lane) => lane.index));
    };
  }

  get laneHeight() {
    return matchMedia('(pointer: coarse)').matches ? 32 : 22;
  }

  /** Puts the threads in order: by what the search matches in them, then by running, then by waiting. */
  rank() {
    const { timeline } = this;
    const { from, to } = timeline.shown;
    const wanted = this.filter.value.toLowerCase();
    /** @type {(totals: number[]) => number} */
    const matched = (totals) => (timeline.app.model.search ? totals[2] + totals[3] : 0);
    this.listed = timeline.samples.threads.map((thread, index) => ({
      index,
      label: `${thread.name} ${thread.id}`.trim() || `#${index}`,
      totals: timeline.activity.bins([thread], from, to - from, 1).map(([total]) => total),
    })).filter((lane) => lane.label.toLowerCase().includes(wanted));
    this.listed.sort(({ totals: a }, { totals: b }) => matched(b) - matched(a) || b[0] - a[0] || b[1] - a[1]);
    this.peaks = peaksOf(this.listed.slice(0, LANES_DRAWN).map((lane) => timeline.binsOf([timeline.samples.threads[lane.index]])));
  }

  draw() {
    const { timeline, laneHeight, listed } = this;
    const { amounts, chosenThreads, tree, reshaped } = timeline.app.model;
    // A differential of two ranges has more decimals than the samples do.
    const scale = 10 ** (tree.decimals - reshaped.decimals);
    this.rows.style.cssText = `height:${listed.length * laneHeight}px;--fo-lane:${laneHeight}px`;
    const first = Math.floor(this.element.scrollTop / laneHeight);
    this.rows.replaceChildren(...listed.slice(first, first + LANES_DRAWN).map(({ index, label, totals }, i) => {
      const [running, waiting] = totals.map((total) => amounts.readable(BigInt(Math.round(total * scale))));
      const title = `${label}: ${running}${totals[1] ? ` running, ${waiting} waiting` : ''}`;
      const picture = timeline.hasTimes ? timeline.plot([timeline.samples.threads[index]], this.peaks) : html('i');
      const row = html('div', { role: 'checkbox', 'aria-checked': String(chosenThreads?.[index] ?? 'mixed'), 'data-lane': first + i },
        html('div', { title }, html('b', {}, label), html('span', {}, totals[0] || !totals[1] ? running : `${waiting} waiting`)), picture);
      row.classList.toggle('fo-cursor', first + i === this.cursor);
      row.style.cssText = `top:${(first + i) * laneHeight}px;--fo-share:${totals[0] / this.peaks[0]}`;
      return row;
    }));
  }

  /** @param {number[]} indexes */
  choose(indexes) {
    const { app } = this.timeline;
    app.go({ threads: app.model.threadsText(indexes) });
  }

  /**
   * Adds a lane's thread to those that are picked, or takes it out.
   * @param {number} lane
   * @param {boolean} extend adds all lanes from the cursor to this one
   */
  toggle(lane, extend) {
    const chosen = [...(this.timeline.app.model.chosenThreads ?? [])];
    const ends = [extend ? this.cursor : lane, lane];
    for (const { index } of this.listed.slice(Math.min(...ends), Math.max(...ends) + 1)) chosen[index] = extend || !chosen[index];
    this.cursor = lane;
    this.choose(chosen.flatMap((isChosen, index) => (isChosen ? index : [])));
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether it used the key
   */
  handleKey({ key }) {
    const { element, laneHeight, listed } = this;
    const move = { ArrowUp: -1, ArrowDown: 1, PageUp: -8, PageDown: 8, Home: -Infinity, End: Infinity }[key];
    if (key === ' ' || key === 'Enter') this.toggle(this.cursor, false);
    else if (!move) return false;
    this.cursor = Math.max(0, Math.min(listed.length - 1, this.cursor + (move ?? 0)));
    const top = this.cursor * laneHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + laneHeight - element.clientHeight));
    this.draw();
    return true;
  }
}

import { Colouring } from './colouring.js';
import { blend, changeFill, diffusedFill, inkOn, waitingFill } from './colours.js';
import { weigh } from '../data/column.js';
import { html, svg } from './dom.js';
import { keptWhileSame } from '../model/kept.js';
import { LABEL_PADDING, fitLabel, labelColumns } from '../model/labels.js';
import { layOut } from '../model/layout.js';
import { waitingColumn } from '../model/waits.js';
import { findWakers } from '../model/wakers.js';

/** @import { Box, Row, Span } from '../model/layout.js' */
/** @import { Model } from '../model/model.js' */
/** @import { Frame } from '../model/view.js' */

const MARGIN = 10;
/** Rows drawn beyond each edge of the window, so that scrolling shows no blank. */
const SPARE_ROWS = 12;
/** Rows kept in view between a frame and the edge of the window. */
const CONTEXT_ROWS = 3;

/** @param {number} pixels */
const rounded = (pixels) => Math.round(pixels * 100) / 100;

/** The scrolling picture. Offsets are measured from the root's edge, which is the bottom unless it is an icicle. */
export class Graph {
  /** @param {Model} model */
  constructor(model) {
    const { fontFamily, fontSize } = model.settings;
    this.model = model;
    this.frames = svg('g', { class: 'fo-frames' });
    this.outline = svg('path', { class: 'fo-outline' });
    this.namesakes = svg('path', { class: 'fo-namesakes' });
    this.canvas = svg('svg', { 'font-family': fontFamily, 'font-size': fontSize, 'aria-hidden': 'true' }, this.frames, this.outline);
    this.element = html('div', { class: 'fo-graph', tabindex: 0, role: 'application', 'aria-label': 'Flame graph. Press ? for keys.' }, this.canvas);
    /** @type {Row[]} */
    this.rows = [];
    this.width = 0;
    this.drawn = { from: 0, to: 0 };
    this.background = '';
    this.changeFills = model.settings.fills;
    this.wakers = keptWhileSame(() => [model.tree.name], () => findWakers(model.tree));
    this.waiting = keptWhileSame(() => [model.tree.widths], () => waitingColumn(model.tree));
    this.colouring = new Colouring(model);
    this.highlights = svg('g');
    /** @type {{ box: Box, label: SVGElement | undefined, ink: string }[]} */
    this.painted = [];
    /** @type {unknown[]} everything that the drawing depends on, except the search */
    this.inputs = [];
    this.element.addEventListener('scroll', () => this.drawMissingRows());
  }

  availableWidth() {
    return Math.max(1, this.element.clientWidth - 2 * MARGIN);
  }

  /**
   * @param {string} background the colour that ancestors fade into
   * @param {boolean} toZoom scroll to show as much as possible beyond the zoomed frame
   */
  render(background, toZoom) {
    const { model, element } = this;
    const { rowHeight } = model.settings;
    const offset = toZoom ? (model.zoom.depth - CONTEXT_ROWS) * rowHeight : this.offset();
    this.background = background;
    this.width = this.availableWidth();
    this.rows = layOut(model.view, model.zoom, this.width, model.fullWeight(), model.search);
    const inputs = [model.tree, model.zoom, model.view.byWidth, model.place.icicle, this.width, background, this.changeFills, model.place.colourBy];
    if (!toZoom && inputs.every((input, i) => input === this.inputs[i])) {
      this.highlight();
      return;
    }
    this.inputs = inputs;
    this.frames.replaceChildren();
    element.classList.toggle('fo-icicle', model.place.icicle);
    this.canvas.style.height = `${this.rows.length * rowHeight}px`;
    this.scrollTo(offset);
    this.draw();
  }

  offset() {
    return Math.abs(this.element.scrollTop);
  }

  /** @param {number} offset */
  scrollTo(offset) {
    this.element.scrollTop = Math.max(0, offset) * (this.model.place.icicle ? 1 : -1);
  }

  /** @param {Frame} frame */
  scrollToShow({ depth }) {
    const { rowHeight } = this.model.settings;
    const least = (depth + 1 + CONTEXT_ROWS) * rowHeight - this.element.clientHeight;
    this.scrollTo(Math.min(Math.max(this.offset(), least), (depth - CONTEXT_ROWS) * rowHeight));
    this.drawMissingRows();
  }

  /** @param {number} spare */
  rowsInView(spare) {
    const { rowHeight } = this.model.settings;
    const offset = this.offset();
    return {
      from: Math.max(0, Math.floor(offset / rowHeight) - spare),
      to: Math.min(this.rows.length, Math.ceil((offset + this.element.clientHeight) / rowHeight) + spare),
    };
  }

  drawMissingRows() {
    const { from, to } = this.rowsInView(SPARE_ROWS / 2);
    if (from < this.drawn.from || to > this.drawn.to) this.draw();
  }

  /**
   * Converts a depth to a row that is counted from the top, or such a row to a depth.
   * @param {number} row
   */
  flip(row) {
    return this.model.place.icicle ? row : this.rows.length - 1 - row;
  }

  /**
   * Path data for a span. Frames that can spare it leave a hairline to their neighbour.
   * @param {Span} span
   * @param {number} depth
   */
  shape({ x, width }, depth) {
    const { rowHeight } = this.model.settings;
    const inked = rounded(width >= 3 ? width - 0.5 : width);
    return `M${rounded(MARGIN + x)} ${this.flip(depth) * rowHeight}h${inked}v${rowHeight - 1}h${-inked}z`;
  }

  /** @param {Box} box */
  fillOf({ frame, width }) {
    const { isDifferential, settings, tree, view } = this.model;
    if (isDifferential) {
      return changeFill(this.changeFills, tree.columns.map((column) => weigh(column, view.folding.total(frame.nodes))), settings.negate);
    }
    const chosen = this.colouring.fillOf((origins) => origins.of(frame));
    if (chosen) return chosen;
    if (settings.diffusion) return diffusedFill(settings.fills, width / this.width);
    if (settings.waits && 2 * weigh(this.waiting(), view.folding.total(frame.nodes)) > frame.total) {
      return waitingFill(settings.fills, tree.fill[frame.name]);
    }
    // Views other than top-down merge nodes from both sides of a `--`, so there a waker is known only by its name.
    const wakers = settings.wakers ? this.wakers() : null;
    const isWaker = view === this.model.topDown ? wakers?.byNode[frame.nodes[0]] : wakers?.byName[frame.name];
    return settings.fills[tree.fill[frame.name] + (isWaker ?? 0)];
  }

  /**
   * @param {string} fill
   * @param {number} depth
   */
  faded(fill, depth) {
    return depth < this.model.zoom.depth ? blend(fill, this.background) : fill;
  }

  /** Matches are laid over the frames, so that a search redraws nothing else. */
  highlight() {
    const { settings, search } = this.model;
    /** @type {Map<string, string>} */
    const paths = new Map();
    for (const { box, label, ink } of this.painted) {
      const { name, depth } = box.frame;
      const fill = search?.hits[name] && this.faded(settings.searchColour, depth);
      if (fill) paths.set(fill, (paths.get(fill) ?? '') + this.shape(box, depth));
      const wanted = fill && label ? inkOn(fill) : ink;
      if (label?.getAttribute('fill') !== wanted) label?.setAttribute('fill', wanted);
    }
    let thin = '';
    for (let depth = this.drawn.from; depth < this.drawn.to; depth++) {
      for (const span of this.rows[depth].thinMatches) thin += this.shape(span, depth);
    }
    this.highlights.replaceChildren(
      ...[...paths].map(([fill, d]) => svg('path', { fill, d, stroke: settings.strokeColour || 'none' })),
      svg('path', { class: 'fo-thin-matches', fill: settings.searchColour, d: thin }));
  }

  /** Marks the other frames of the selected function. */
  markNamesakes() {
    const { picked, selected } = this.model;
    const boxes = this.painted.map(({ box }) => box).filter(({ frame }) => frame.name === picked && frame !== selected);
    this.namesakes.setAttribute('d', boxes.map((box) => this.shape(box, box.frame.depth)).join(''));
  }

  draw() {
    const { settings, tree } = this.model;
    const { from, to } = (this.drawn = this.rowsInView(SPARE_ROWS));
    const baseline = (settings.rowHeight - 1) / 2 + settings.fontSize * 0.35;
    /** @type {Map<string, { fill: string, class: string, d: string }>} */
    const paths = new Map();
    const labels = svg('g', { class: 'fo-labels' });
    let thin = '';
    this.painted = [];
    for (let depth = from; depth < to; depth++) {
      const row = this.rows[depth];
      for (const span of row.thin) thin += this.shape(span, depth);
      for (const box of row.boxes) {
        const { name } = box.frame;
        const fill = this.faded(this.fillOf(box), depth);
        const className = settings.nameAttributes.get(name)?.className ?? '';
        const path = paths.get(fill + className) ?? { fill, class: className, d: '' };
        path.d += this.shape(box, depth);
        paths.set(fill + className, path);
        const columns = labelColumns(box.width, settings.columnWidth);
        const text = columns > 0 && fitLabel(tree.names.shown(name), columns, settings.truncateRight);
        const y = rounded(this.flip(depth) * settings.rowHeight + baseline);
        const label = text ? labels.appendChild(svg('text', { x: rounded(MARGIN + box.x + LABEL_PADDING), y }, text)) : undefined;
        this.painted.push({ box, label, ink: label ? inkOn(fill) : '' });
      }
    }
    this.highlight();
    this.markNamesakes();
    this.frames.replaceChildren(
      svg('path', { class: 'fo-thin', d: thin }),
      svg('g', { class: 'fo-boxes', stroke: settings.strokeColour || 'none' }, ...[...paths.values()].map((path) => svg('path', path))),
      this.highlights,
      this.namesakes,
      labels,
    );
  }

  /** @param {Frame} frame */
  boxOf(frame) {
    return this.rows[frame.depth]?.boxes.find((box) => box.frame === frame);
  }

  /**
   * The next frame that is drawn in the same row.
   * @param {Frame} frame
   * @param {number} direction -1 for left, 1 for right
   * @returns {Frame | undefined}
   */
  beside(frame, direction) {
    const boxes = this.rows[frame.depth]?.boxes ?? [];
    return boxes[boxes.findIndex((box) => box.frame === frame) + direction]?.frame;
  }

  /** @param {MouseEvent} event */
  frameAt({ clientX, clientY }) {
    const bounds = this.canvas.getBoundingClientRect();
    // A page may have scaled an inline graph.
    const scale = bounds.height / (this.rows.length * this.model.settings.rowHeight);
    const x = (clientX - bounds.left) / scale - MARGIN;
    const depth = this.flip(Math.floor(((clientY - bounds.top) / bounds.height) * this.rows.length));
    return this.rows[depth]?.boxes.find((box) => x >= box.x && x < box.x + box.width)?.frame;
  }

  /** @param {Frame | undefined} frame */
  outlineFrame(frame) {
    const box = frame && this.boxOf(frame);
    this.outline.setAttribute('d', box ? this.shape(box, box.frame.depth) : '');
  }
}

/** @import { App } from './app.js' */

/**
 * The pointer selects a frame only after resting on it this long, so that it can cross others on its way to a button.
 */
const REST_MS = 200;
/** A hand that clicks or types nudges the mouse by up to this many pixels. */
const NUDGE = 4;

/** What the mouse, a pen or a finger does on the graph. */
export class Pointer {
  /** @param {App} app */
  constructor(app) {
    const { graph } = app;
    this.app = app;
    /** @type {MouseEvent | undefined} where it last was over the graph */
    this.position = undefined;
    this.parked = false;
    this.restTimer = 0;
    graph.element.addEventListener('pointermove', (event) => {
      const { clientX = Infinity, clientY = 0 } = this.position ?? {};
      const nudged = this.parked && Math.hypot(event.clientX - clientX, event.clientY - clientY) < NUDGE;
      if (event.pointerType !== 'touch' && !nudged) this.pointAt(event);
    });
    graph.element.addEventListener('wheel', (event) => this.pointAt(event), { passive: true });
    graph.element.addEventListener('scroll', () => this.parked || this.pointAt(this.position));
    graph.element.addEventListener('pointerleave', () => this.pointAt(undefined));
    graph.element.addEventListener('click', (event) => {
      // By the second click of a double click, another frame has moved under the pointer.
      const frame = event.detail < 2 && graph.frameAt(event);
      if (frame) app.zoomTo(frame);
    });
  }

  /** @param {MouseEvent | undefined} position */
  pointAt(position) {
    this.position = position;
    this.parked = false;
    this.app.hover(position && this.app.graph.frameAt(position));
    clearTimeout(this.restTimer);
    this.restTimer = window.setTimeout(() => this.app.selectHovered(), REST_MS);
  }

  /** Ignores the pointer until it moves again. Call this when a frame was chosen in some other way. */
  park() {
    this.parked = true;
    this.app.hovered = undefined;
  }
}

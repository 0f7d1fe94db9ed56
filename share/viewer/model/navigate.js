/** @import { Search } from './search.js' */
/** @import { Frame, View } from './view.js' */

/** When the viewer zooms to reveal a frame, the frame gets at least this share of the width. */
const READABLE_SHARE = 0.05;

/**
 * Yields the matching frames at or beyond `top`, heaviest first. It also yields undefined for each other frame that it
 * visits, so that the caller can stop when its time is up.
 * @param {View} view
 * @param {Search} search
 * @param {Frame} top
 * @returns {Generator<Frame | undefined>}
 */
function* walkMatches(view, search, top) {
  // A queue sorted by matched weight, with the heaviest last. No match beyond a frame can outweigh that frame's matched
  // weight, so taking the last entry each time gives the matches in order.
  const waiting = [{ frame: top, weight: 0 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    yield search.hits[next.frame.name] ? next.frame : undefined;
    const found = view.children(next.frame).map((frame) => ({ frame, weight: view.matched(frame, search) }));
    for (const entry of found.filter(({ weight }) => weight).reverse().sort((a, b) => a.weight - b.weight)) {
      let low = 0;
      for (let high = waiting.length; low < high; ) {
        const middle = (low + high) >> 1;
        if (waiting[middle].weight > entry.weight) high = middle;
        else low = middle + 1;
      }
      waiting.splice(low, 0, entry);
    }
  }
}

/**
 * @param {View} view
 * @param {Search} search
 * @param {Frame} top
 */
export function heaviestMatch(view, search, top) {
  for (const frame of walkMatches(view, search, top)) if (frame) return frame;
  return undefined;
}

/** Steps through a view's matches. They are listed as time allows, since a bottom-up tree can hold millions. */
export class MatchTour {
  /**
   * @param {View} view
   * @param {Search} search
   */
  constructor(view, search) {
    this.walk = walkMatches(view, search, view.root);
    /** @type {Frame[]} */
    this.frames = [];
    this.isComplete = false;
    this.index = -1;
  }

  /**
   * The next lighter or heavier match, wrapping at the ends.
   * @param {boolean} backward
   * @param {number} deadline by `performance.now`; until then, matches are listed ahead so that they can be counted
   * @returns {Frame | undefined}
   */
  step(backward, deadline) {
    const { frames } = this;
    while (!this.isComplete && (frames.length <= this.index + 1 || performance.now() < deadline)) {
      const { value, done } = this.walk.next();
      if (value) frames.push(value);
      this.isComplete = Boolean(done);
    }
    if (!frames.length) return undefined;
    this.index = backward ? (this.index > 0 ? this.index : frames.length) - 1 : (this.index + 1) % frames.length;
    return frames[this.index];
  }
}

/**
 * The widest zoom in which a frame is still easy to see.
 * @param {Frame} frame
 */
export function zoomShowing(frame) {
  let zoom = frame;
  while (zoom.parent && zoom.parent.total * READABLE_SHARE <= frame.total) zoom = zoom.parent;
  return zoom;
}

/**
 * @param {View} view
 * @param {Frame} frame
 * @returns {Frame | undefined}
 */
export function widestChild(view, frame) {
  let widest;
  for (const child of view.children(frame)) {
    if (child.name && child.total > (widest?.total ?? 0)) widest = child;
  }
  return widest;
}

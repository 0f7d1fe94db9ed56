/** @import { Search } from './search.js' */
/** @import { Frame, View } from './view.js' */

/** A frame that is zoomed to, to be shown, gets at least this share of the width. */
const READABLE_SHARE = 0.05;

/**
 * The match after or before a frame, parents first and from left to right, wrapping at the ends.
 * @param {View} view
 * @param {Search} search
 * @param {Frame} from
 * @param {boolean} backward
 * @returns {Frame | undefined}
 */
export function adjacentMatch(view, search, from, backward) {
  /** @type {(frames: Frame[]) => Frame | undefined} */
  const nearest = (frames) => (backward ? [...frames].reverse() : frames).find((each) => view.matched(each, search));
  /** @type {(frame: Frame) => Frame | undefined} */
  const child = (frame) => nearest(view.children(frame));
  /** @type {(frame: Frame) => Frame | undefined} */
  const sibling = (frame) => {
    const all = frame.parent ? view.children(frame.parent) : [];
    const at = all.indexOf(frame);
    return nearest(backward ? all.slice(0, at) : all.slice(at + 1));
  };
  /** @type {(frame: Frame) => Frame} */
  const after = (frame) => {
    let next = child(frame);
    for (let step = frame; !next && step.parent; step = step.parent) next = sibling(step);
    return next ?? view.root;
  };
  /** @type {(frame: Frame) => Frame} */
  const before = (frame) => {
    let last = frame.parent ? sibling(frame) : frame;
    if (!last) return frame.parent ?? frame;
    for (let deeper = child(last); deeper; deeper = child(deeper)) last = deeper;
    return last;
  };

  if (!view.matched(view.root, search)) return undefined;
  let frame = from;
  do frame = backward ? before(frame) : after(frame);
  while (!search.hits[frame.name]);
  return frame;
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

import { weigh } from '../data/column.js';

/** @import { Measure } from '../data/column.js' */
/** @import { Search } from './search.js' */
/** @import { Tree } from '../data/unpack.js' */

/**
 * One box of a graph, standing for one or more nodes of the call tree.
 * @typedef {object} Frame
 * @property {number} name
 * @property {Frame | null} parent
 * @property {number} nth counts from 1 among siblings of one name, which only a chart has
 * @property {number} depth
 * @property {number} total
 * @property {number[] | Uint32Array} nodes
 * @property {Frame[] | null} children in the tree's order; null until needed
 * @property {Frame[] | null} widestFirst the same by width
 */

/**
 * How a view folds the call tree into frames.
 * @typedef {object} Folding
 * @property {number} name of the root frame
 * @property {number[] | Uint32Array} nodes of the root frame
 * @property {(frame: Frame, emit: (name: number, nodes: number[] | Uint32Array) => void) => void} split
 *   gives the frame's children; called once for each frame, parents first
 * @property {(nodes: number[] | Uint32Array) => Measure} total
 * @property {(frame: Frame, search: Search) => Measure} matched
 *   the weight with a match in the frame or further from the root
 * @property {(frame: Frame) => Measure} [self] absent where frames have no self weight of their own
 */

/**
 * A tree of frames whose children are made only when they are asked for. A whole bottom-up tree could be quadratic in
 * size.
 */
export class View {
  /**
   * @param {Tree} tree
   * @param {Folding} folding
   * @param {boolean} inTimeOrder
   */
  constructor(tree, folding, inTimeOrder = false) {
    this.inTimeOrder = inTimeOrder;
    this.tree = tree;
    this.folding = folding;
    this.byWidth = false;
    this.root = this.newFrame(folding.name, folding.nodes, null);
  }

  /**
   * @param {number} name
   * @param {Frame['nodes']} nodes
   * @param {Frame | null} parent
   * @returns {Frame}
   */
  newFrame(name, nodes, parent) {
    const total = weigh(this.tree.widths, this.folding.total(nodes));
    return { name, parent, nth: 1, depth: parent ? parent.depth + 1 : 0, total, nodes, children: null, widestFirst: null };
  }

  /**
   * From left to right. A child with name 0 is a gap, which takes room and is not drawn.
   * @param {Frame} frame
   */
  children(frame) {
    if (!frame.children) {
      /** @type {Frame[]} */
      const children = (frame.children = []);
      const seen = this.inTimeOrder && new Map();
      this.folding.split(frame, (name, nodes) => {
        const child = this.newFrame(name, nodes, frame);
        if (seen) seen.set(name, (child.nth += seen.get(name) ?? 0));
        if (child.total) children.push(child);
      });
    }
    if (!this.byWidth || frame.children.length < 2) return frame.children;
    return (frame.widestFirst ??= [...frame.children].sort((a, b) => b.total - a.total));
  }

  /**
   * @param {Frame} frame
   * @param {Search} search
   */
  matched(frame, search) {
    return weigh(this.tree.widths, this.folding.matched(frame, search));
  }

  /**
   * The raw names that lead from the root to a frame.
   * @param {Frame} frame
   */
  path(frame) {
    const path = [];
    for (let step = frame; step.parent; step = step.parent) path.push(this.tree.names.raw(step.name));
    return path.reverse();
  }

  /**
   * In a chart, siblings may share a name. This says which of them each step of a frame's path is, as in `1.3`. It is
   * empty if every step is the first.
   * @param {Frame} frame
   */
  nths(frame) {
    const nths = [];
    for (let step = frame; step.parent; step = step.parent) if (nths.length || step.nth > 1) nths.push(step.nth);
    return nths.reverse().join('.');
  }

  /**
   * The frame at a path, or its nearest ancestor that this profile has.
   * @param {string[]} path
   * @param {string} nths
   */
  follow(path, nths = '') {
    const wanted = this.inTimeOrder ? nths.split('.') : [];
    let frame = this.root;
    for (const raw of path) {
      const which = Number(wanted[frame.depth]) || 1;
      const child = this.children(frame).find(({ name, nth }) => name && nth === which && this.tree.names.raw(name) === raw);
      if (!child) break;
      frame = child;
    }
    return frame;
  }
}

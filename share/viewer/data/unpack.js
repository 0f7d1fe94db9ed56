import { moveColumn, readColumn } from './column.js';
import { Cursor } from './cursor.js';
import { hasNamesakes, mergeByName } from './merge.js';
import { Names } from './names.js';

/** @import { Column } from './column.js' */

/**
 * The call tree of one metric, with sibling frames of the same name merged. Nodes are numbered in preorder from the
 * root, which is 0, so a subtree is a range of numbers.
 * @typedef {object} Tree
 * @property {Names} names
 * @property {Uint32Array} name of each node; 0 for the root and for a flame chart's gaps
 * @property {Uint32Array} parent of each node
 * @property {Uint32Array} end the first node after each node's subtree
 * @property {Uint32Array} lastOfName the last node that has each name
 * @property {Uint32Array} earlier the node before each that has the same name, or 0
 * @property {Column[]} columns one, or before and after
 * @property {Column} widths what is drawn: at first, the sum of the columns
 * @property {number} decimals
 * @property {bigint} divisor a stored weight stands for `weight * divisor / 10^decimals`
 * @property {Uint32Array} fill of each name
 * @property {Uint32Array | null} places for each stored node, its node here, or 0 if its stack was dropped; null if
 *   the two are numbered alike
 */

/**
 * A Tree without weights. All metrics, ranges and threads share one, so a node may have no weight in some of them.
 * @typedef {Pick<Tree, 'name' | 'parent' | 'end' | 'lastOfName' | 'earlier' | 'places'>} Shape
 */

/**
 * @typedef {object} Metric
 * @property {string} name empty if it is not known
 * @property {string} unit empty if it is not known
 * @property {number} decimals
 * @property {bigint} divisor as in Tree
 * @property {bigint} factor what the packed weights are multiplied by as they are read
 * @property {number[]} samples how many the profiler took, for each column; 0 if that is not known
 * @property {Uint8Array} weights still packed
 */

/** The tags of the sections. */
export const SECTION = {
  sizes: 0, metrics: 1, names: 2, steps: 3, callees: 4, forks: 5, weights: 6, fills: 7, frames: 8, texts: 9, details: 10,
  clock: 11, threads: 12, ticks: 13, offsets: 14, stacks: 15, flags: 16, changes: 17, counts: 18, source: 19,
};

/** Each is a thousand of the one before. */
export const TIME_UNITS = ['nanoseconds', 'microseconds', 'milliseconds', 'seconds'];
/** The frame that takes the weight of a stack whose frames are all hidden. It is added to every profile's names. */
export const NO_STACK = '[no stack]';

const SHAPE_PASS_THROUGH = 1;
const SHAPE_FORK = 3;

/** Base64 is decoded this many characters at a time, so that little is wasted by stopping early. */
const BASE64_STEP = 65536;
/** A section's tag and length take at most this many bytes. */
const SECTION_HEAD_BYTES = 11;

/** @param {string[]} pieces */
function* decodedSteps(pieces) {
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += BASE64_STEP) {
      const text = atob(piece.slice(at, at + BASE64_STEP));
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      yield bytes;
    }
  }
}

/**
 * Where the first section with a tag of at least `tag` starts, or -1 if the bytes end before that is known.
 * @param {Uint8Array} bytes
 * @param {number} tag
 */
function findSection(bytes, tag) {
  for (const cursor = new Cursor(bytes); cursor.at + SECTION_HEAD_BYTES <= bytes.length; ) {
    const start = cursor.at;
    if (cursor.number() >= tag) return start;
    const length = cursor.number();
    cursor.at += length;
  }
  return -1;
}

/**
 * Decodes and inflates the packed tree, or only its start.
 * @param {string[]} pieces base64 of one zlib stream
 * @param {number} [endTag] stops before this section, or any later one. The stream's checksum is then not tested.
 * @returns {Promise<Uint8Array>}
 */
export async function inflatePieces(pieces, endTag) {
  const steps = decodedSteps(pieces);
  const reader = new ReadableStream({
    pull(stream) {
      const { value } = steps.next();
      if (value) stream.enqueue(value);
      else stream.close();
    },
  }).pipeThrough(new DecompressionStream('deflate')).getReader();
  let bytes = new Uint8Array();
  for (let length = 0; ; ) {
    const { value } = await reader.read();
    if (!value) return bytes.subarray(0, length);
    if (length + value.length > bytes.length) {
      const larger = new Uint8Array(4 * (length + value.length));
      larger.set(bytes);
      bytes = larger;
    }
    bytes.set(value, length);
    length += value.length;
    const end = endTag ? findSection(bytes.subarray(0, length), endTag) : -1;
    if (end < 0) continue;
    await reader.cancel();
    return bytes.subarray(0, end);
  }
}

/**
 * Decodes the shape of the stored tree. docs/svg-format.md explains the three sections.
 * @param {number} nodeCount
 * @param {number} frameCount
 * @param {Cursor} steps
 * @param {Cursor} callees
 * @param {Cursor} forks
 */
function readNodes(nodeCount, frameCount, steps, callees, forks) {
  const frame = new Uint32Array(nodeCount);
  const parent = new Uint32Array(nodeCount);
  const weighted = new Uint8Array(nodeCount);
  // Until its subtree is complete, a node's entry counts the children still to come.
  const end = new Uint32Array(nodeCount);
  /** @type {number[][]} */
  const calleesOf = new Array(frameCount);
  let open = 0;
  for (let node = 0; node < nodeCount; node++) {
    const step = steps.number();
    const shape = step & 3;
    const known = (calleesOf[frame[open]] ??= []);
    const slot = step >>> 2 || known.push(callees.number());
    if (!(known[slot - 1] < frameCount)) throw new Error('the packed tree refers to a missing frame');
    frame[node] = known[slot - 1];
    parent[node] = open;
    weighted[node] = shape === SHAPE_PASS_THROUGH ? 0 : 1;
    open = node;
    if (shape) {
      end[node] = shape === SHAPE_FORK ? forks.number() + 2 : 1;
      continue;
    }
    do {
      end[open] = node + 1;
      if (!open) {
        if (node + 1 < nodeCount) throw new Error('the packed tree has nodes outside its root');
        return { frame, parent, end, weighted };
      }
      open = parent[open];
    } while (!--end[open]);
  }
  throw new Error('the packed tree is cut off');
}

/**
 * Links the nodes of each name into a chain, which starts at `lastOfName` and goes on through `earlier`.
 * @param {Uint32Array} name of each node
 * @param {number} nameCount
 */
export function linkByName(name, nameCount) {
  const lastOfName = new Uint32Array(nameCount);
  const earlier = new Uint32Array(name.length);
  for (let node = 0; node < name.length; node++) {
    earlier[node] = lastOfName[name[node]];
    lastOfName[name[node]] = node;
  }
  return { lastOfName, earlier };
}

/**
 * Makes a metric of time count in nanoseconds or less, so that a span can be cut anywhere and still be a whole number.
 * @param {Metric} metric
 */
function refineToNanoseconds(metric) {
  if (!TIME_UNITS.includes(metric.unit)) return;
  const decimals = Math.max(metric.decimals, 3 * TIME_UNITS.indexOf(metric.unit));
  Object.assign(metric, { factor: metric.divisor * 10n ** BigInt(decimals - metric.decimals), divisor: 1n, decimals });
}

/**
 * Version 2 of the packed form (docs/svg-format.md). The constructor decodes only the names and the shape of the tree.
 * A metric's weights are decoded by `columns` or `tree`, and the rest by readFrameDetails and readSamples.
 */
export class PackedProfile {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    /** @type {Map<number, Uint8Array>} */
    this.sections = new Map();
    this.addSections(bytes);
    const sizes = this.section(SECTION.sizes);
    const [metricCount, sides, nameCount, frameCount, nodeCount] = Array.from({ length: 5 }, () => sizes.number());
    if (!metricCount || sides < 1 || sides > 2 || Math.max(metricCount, nameCount, frameCount, nodeCount) > bytes.length) {
      throw new Error('the packed tree has a bad header');
    }
    const [metrics, weights, fills, frames] = [SECTION.metrics, SECTION.weights, SECTION.fills, SECTION.frames].map((tag) => this.section(tag));
    /** @type {Metric[]} the first is the one that the graph opens on */
    this.metrics = Array.from({ length: metricCount }, () => ({
      name: metrics.text(),
      unit: metrics.text(),
      decimals: metrics.number(),
      divisor: metrics.bigint(),
      factor: 1n,
      samples: Array.from({ length: sides }, () => metrics.number()),
      weights: weights.counted(),
    }));
    if (this.section(SECTION.offsets).bytes.length) this.metrics.forEach(refineToNanoseconds);
    this.names = new Names(this.section(SECTION.names).bytes, nameCount, NO_STACK);
    this.fill = new Uint32Array(nameCount + 2).map((_, name) => (name > nameCount ? 0 : fills.number()));
    this.hasDetails = this.sections.has(SECTION.frames);
    this.hasSamples = this.sections.has(SECTION.clock);
    this.hasTimes = this.hasSamples && this.section(SECTION.clock).number() > 0;
    let name = 0;
    /** The name of each frame. The frames of one name are neighbours. */
    this.frameNames = new Uint32Array(frameCount + 1).map((_, frame) => (name += frame && (this.hasDetails ? frames.number() : 1)));
    /** The stored tree, in preorder. It has a node for each distinct stack of frames, in any metric. */
    this.nodes = readNodes(nodeCount, frameCount + 1, this.section(SECTION.steps), this.section(SECTION.callees), this.section(SECTION.forks));
  }

  /** @param {Uint8Array} bytes whole sections. The constructor needs only those before `stacks`. */
  addSections(bytes) {
    for (const all = new Cursor(bytes); all.at < bytes.length; ) this.sections.set(all.number(), all.counted());
  }

  /**
   * Returns a cursor at the start of a section. A section that is absent reads as empty.
   * @param {number} tag
   */
  section(tag) {
    return new Cursor(this.sections.get(tag) ?? new Uint8Array());
  }

  /**
   * A metric's weights on the stored nodes: one column, or before, after and their sum.
   * @param {number} metric
   * @returns {Column[]}
   */
  columns(metric) {
    const { weights, factor, samples: { length: sides } } = this.metrics[metric];
    return (sides > 1 ? [0, 1, -1] : [0]).map((index) => readColumn(weights, this.nodes.weighted, index, sides, factor));
  }

  /**
   * The stored tree, with sibling frames of the same name merged.
   * @returns {Shape}
   */
  shape() {
    const { frame, parent, end } = this.nodes;
    const stored = { name: this.hasDetails ? frame.map((each) => this.frameNames[each]) : frame, parent, end, places: null };
    const nodes = this.hasDetails && hasNamesakes(stored) ? mergeByName(stored, false) : stored;
    return { ...nodes, ...linkByName(nodes.name, this.names.count) };
  }

  /**
   * @param {number} metric
   * @param {Shape} shape
   * @returns {Tree}
   */
  tree(metric, shape = this.shape()) {
    const { names, fill } = this;
    const { decimals, divisor } = this.metrics[metric];
    const { places, name } = shape;
    const columns = this.columns(metric).map((column) => (places ? moveColumn(column, places, name.length) : column));
    return { ...shape, names, columns: columns.slice(0, 2), widths: columns[columns.length - 1], decimals, divisor, fill };
  }
}

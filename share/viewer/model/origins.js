import { selfWeight, sumInPlace } from '../data/column.js';
import { KIND_TASK, readFrameDetails } from '../data/frames.js';
import { runningNode } from './functions.js';
import { keptWhileSame } from './kept.js';
import { sliceWeights } from './slice.js';

/** @import { FrameDetails } from '../data/frames.js' */
/** @import { Tree } from '../data/unpack.js' */
/** @import { Model } from './model.js' */
/** @import { Frame } from './view.js' */

export const KIND_NAMES = ['user', 'kernel', 'JIT', 'inlined', 'waker', 'process or thread'];

/**
 * The entries of a table of weights, heaviest first.
 * @template Key
 * @param {Map<Key, number>} weights
 */
export const heaviestFirst = (weights) => [...weights].sort((a, b) => b[1] - a[1]);

/**
 * Says where the code in the model's tree comes from: its modules, files and lines. The tree has merged those away,
 * so this goes back to the stored nodes. An origin is the number of a stored frame.
 */
export class Origins {
  /**
   * @param {Model} model
   * @param {FrameDetails} details
   */
  constructor(model, details) {
    this.model = model;
    this.details = details;
    this.hasLines = details.line.some((line, origin) => line && details.file[origin]);
    this.groupings = /** @type {const} */ (['module', 'file']).filter((field) => details[field].some(Boolean));
    this.links = keptWhileSame(() => [model.tree.name], () => this.link());
  }

  /**
   * Relates the stored nodes to the model's tree. For each stored node, `positions` gives the tree's node that shows
   * it, and `byStoredNode` gives its origin. `byNode` and `byName` give one origin for each of the tree's nodes and
   * names.
   */
  link() {
    const { place, tree, profile: { nodes, frameNames } } = this.model;
    const places = tree.places ?? this.model.ownPlaces();
    // A filter may drop the stack that ends at a stored node, which then has no place. If longer stacks through it were
    // kept, its frame still shows, so its position is worked out from its children's.
    const positions = places.map((node) => runningNode(tree, node));
    for (let node = places.length; --node; ) {
      const at = positions[node];
      const parent = nodes.parent[node];
      const isMerged = frameNames[nodes.frame[node]] !== tree.name[at] || (place.mergeRecursion && frameNames[nodes.frame[parent]] === tree.name[at]);
      if (parent) positions[parent] ||= isMerged ? at : tree.parent[at];
    }
    // The weight of a hidden function, or of a chart's gap, belongs to the caller's origin.
    const byStoredNode = new Uint32Array(places.length);
    const byNode = new Uint32Array(tree.name.length);
    const byName = new Uint32Array(tree.names.count);
    for (let node = 1; node < places.length; node++) {
      const name = tree.name[positions[node]];
      const origin = frameNames[nodes.frame[node]] === name ? nodes.frame[node] : byStoredNode[nodes.parent[node]];
      byStoredNode[node] = origin;
      byNode[positions[node]] ||= origin;
      byName[name] ||= origin;
    }
    return { places, positions, byStoredNode, byNode, byName };
  }

  /**
   * Returns one of a frame's origins. Views other than top-down merge many nodes, so there it goes by the name alone.
   * @param {Frame} frame
   */
  of({ name, nodes }) {
    const { byNode, byName } = this.links();
    return name && (this.model.view === this.model.topDown ? byNode[nodes[0]] : byName[name]);
  }

  /**
   * Adds up self weights in a subtree of the model's tree.
   * @template Key
   * @param {(origin: number, node: number) => Key | false} keyOf gives the key to add a weight to; a falsy key skips it
   * @param {number} top the subtree's root
   */
  addUp(keyOf, top = this.model.scope.nodes[0]) {
    const { places, positions, byStoredNode } = this.links();
    const weights = this.model.storedWeights();
    const end = this.model.tree.end[top];
    /** @type {Map<Key, number>} */
    const sums = new Map();
    for (let node = 1; node < places.length; node++) {
      const at = positions[node];
      const key = weights[node] && places[node] && at >= top && at < end && keyOf(byStoredNode[node], at);
      if (key) sums.set(key, (sums.get(key) ?? 0) + weights[node]);
    }
    return sums;
  }

  /**
   * A frame's module, file and kind, and the line that has most of its self weight.
   * @param {Frame} frame
   */
  describe(frame) {
    const { model, details: { texts, module, file, line, kind } } = this;
    const isOneNode = model.view === model.topDown;
    const lines = heaviestFirst(this.addUp(
      (origin, node) => (isOneNode ? node === frame.nodes[0] : model.profile.frameNames[origin] === frame.name) && origin,
      (isOneNode ? frame : model.scope).nodes[0]));
    const origin = lines[0]?.[0] ?? this.of(frame);
    // A frame with no self weight has no hottest line. Its line is given only if its function has no other. The frames
    // of one name are neighbours, so it is enough to look at the two beside it.
    const isLineKnown = line[origin] && (lines.length || [-1, 1].every((step) => model.profile.frameNames[origin + step] !== frame.name));
    const location = texts.raw(file[origin]) + (isLineKnown ? `:${line[origin]}` : '');
    return [texts.raw(module[origin]), file[origin] && (isLineKnown && lines.length > 1 ? `hottest at ${location}` : location), kind[origin] && KIND_NAMES[kind[origin]]]
      .filter(Boolean).join(' \u00b7 ');
  }

  /**
   * What `--group-by` calls an origin.
   * @param {number} origin
   * @param {string} grouping `module` or `file`
   */
  groupName(origin, grouping) {
    const { details: { texts, module, file, kind }, model: { profile } } = this;
    if (kind[origin] === KIND_TASK) return profile.names.shown(profile.frameNames[origin]);
    const moduleName = texts.raw(module[origin]) || '[unknown]';
    return grouping === 'module' ? moduleName : texts.raw(file[origin]) || (moduleName[0] === '[' ? moduleName : `[${moduleName}]`);
  }

  /** Like the model's `storedWeights`, for the Before of a differential. */
  weightsBefore() {
    const { model } = this;
    const { baseline, profile } = model;
    const { length } = profile.nodes.frame;
    if (baseline && model.samples) {
      const scale = model.baselineScale * 10 ** (model.tree.decimals - model.unsliced.decimals);
      return sliceWeights(model.samples, model, baseline, null, length).subarray(1).map((weight) => Math.round(weight * scale));
    }
    const [before] = profile.columns(model.metricIndex);
    return new Float64Array(length).map((_, node) => selfWeight(before, node));
  }

  /**
   * The stored tree with modules or files for names, and with only the weight that is in the model's scope.
   * @param {string} grouping
   * @returns {Tree} complete enough for FunctionWeights
   */
  groupedTree(grouping) {
    const { tree, scope, profile } = this.model;
    const { places, positions, byStoredNode } = this.links();
    const labels = Array.from(profile.frameNames, (_, origin) => (origin ? this.groupName(origin, grouping) : ''));
    const sorted = [...new Set(labels)].sort();
    const numbers = new Map(sorted.map((label, i) => [label, i]));
    const groups = labels.map((label) => numbers.get(label) ?? 0);
    const [top] = scope.nodes;
    const name = byStoredNode.map((origin, node) => (positions[node] >= top && positions[node] < tree.end[top] ? groups[origin] : 0));
    const sides = [...(this.model.isDifferential ? [this.weightsBefore()] : []), this.model.storedWeights()];
    const columns = sides.map((weights) =>
      sumInPlace(new Float64Array(name.length + 1).map((_, at) => (name[at - 1] && places[at - 1] ? weights[at - 1] : 0))));
    const names = Object.assign(Object.create(tree.names), { count: sorted.length, shown: (/** @type {number} */ group) => sorted[group] });
    return { ...tree, ...profile.nodes, names, name, columns, widths: columns[0] };
  }
}

/** @type {WeakMap<Model, Origins | null>} */
const originsByModel = new WeakMap();

/**
 * The one Origins of a model, or null if its profile has only names.
 * @param {Model} model
 */
export function originsOf(model) {
  if (!originsByModel.has(model)) {
    const details = readFrameDetails(model.profile);
    originsByModel.set(model, details && new Origins(model, details));
  }
  return originsByModel.get(model) ?? null;
}

import { KIND_TASK, readFrameDetails } from '../data/frames.js';
import { mergeByName, subtreeEnds } from '../data/merge.js';
import { NO_STACK, linkByName } from '../data/unpack.js';

/** @import { Place } from './address.js' */
/** @import { Names } from '../data/names.js' */
/** @import { PackedProfile, Shape } from '../data/unpack.js' */

const MARK_FOCUSED = 1;
const MARK_IGNORED = 2;
const MARK_HIDDEN = 4;

/**
 * Equal for two places whose trees have the same shape, and empty if nothing is reshaped.
 * @param {Place} place
 */
export function reshapeKey({ hide, ignore, focus, mergeRecursion, mergeThreads }) {
  const lists = [hide, ignore, focus];
  return lists.flat().length || mergeRecursion || mergeThreads ? JSON.stringify([lists, mergeRecursion, mergeThreads]) : '';
}

/**
 * Returns the kind of each frame, or null if no frame names a process or a thread.
 * @param {PackedProfile} profile
 */
export function kindsWithThreads(profile) {
  const kinds = readFrameDetails(profile)?.kind;
  return kinds?.includes(KIND_TASK) ? kinds : null;
}

/**
 * Returns the marks of each name. As on the command line, `read` also stands for `read_[k]`.
 * @param {Names} names
 * @param {Place} place
 */
function markNames(names, { focus, ignore, hide }) {
  const marks = new Uint8Array(names.count);
  /** @type {[string[], number][]} */
  const lists = [[focus, MARK_FOCUSED], [ignore, MARK_IGNORED], [hide, MARK_HIDDEN]];
  for (const [list, mark] of lists) {
    for (let name = 1; list.length && name < names.count; name++) {
      if (list.includes(names.raw(name)) || list.includes(names.unmarked(name))) marks[name] |= mark;
    }
  }
  return marks;
}

/**
 * Applies --no-comm, and then --focus, --ignore, --hide and --merge-recursion as profile/filter.c does: a stack is
 * kept or dropped by all of its frames, hidden ones too, and recursion is merged once the hidden ones are gone.
 * @param {PackedProfile} profile
 * @param {Place} place
 * @param {boolean} inTimeOrder whether the stored tree is a flame chart, in which self weight is a nameless child
 * @returns {Shape}
 */
export function reshape(profile, place, inTimeOrder) {
  const { names, frameNames, nodes: { frame, parent, weighted } } = profile;
  const size = frame.length;
  const marks = markNames(names, place);
  const kinds = place.mergeThreads ? kindsWithThreads(profile) : null;
  /**
   * If no frame is known to name a thread, as in folded text, --no-comm removes each stack's first frame.
   * @type {(node: number) => boolean}
   */
  const isMergedThread = (node) => place.mergeThreads && (kinds ? kinds[frame[node]] === KIND_TASK : !parent[node]);

  const stackMarks = new Uint8Array(size);
  for (let node = 1; node < size; node++) {
    stackMarks[node] = stackMarks[parent[node]] | (isMergedThread(node) ? 0 : marks[frameNames[frame[node]]] & ~MARK_HIDDEN);
  }
  const required = place.focus.length ? MARK_FOCUSED : 0;
  const leadsToWeight = new Uint8Array(size);
  for (let node = size; --node; ) {
    if (weighted[node] && stackMarks[node] === required) leadsToWeight[node] = 1;
    leadsToWeight[parent[node]] |= leadsToWeight[node];
  }

  // First cut out the removed frames. That leaves a tree whose siblings may share a name, and those are then merged.
  const [cutName, cutParent] = [0, 1].map(() => new Uint32Array(2 * size));
  const [callers, places] = [0, 1].map(() => new Uint32Array(size));
  let count = 1;
  /** @type {(caller: number, name: number) => number} */
  const addNode = (caller, name) => {
    cutParent[count] = caller;
    cutName[count] = name;
    return count++;
  };
  const noStack = names.find(NO_STACK);
  for (let node = 1; node < size; node++) {
    if (!leadsToWeight[node]) continue;
    const name = frameNames[frame[node]];
    const caller = callers[parent[node]];
    const isRemoved = !name || marks[name] & MARK_HIDDEN || isMergedThread(node) || (place.mergeRecursion && name === cutName[caller]);
    const at = (callers[node] = isRemoved ? caller : addNode(caller, name));
    if (!weighted[node]) {
      places[node] = at;
    } else if (stackMarks[node] === required) {
      const owner = at || addNode(0, noStack);
      places[node] = inTimeOrder ? addNode(owner, 0) : owner;
    }
  }
  const parents = cutParent.subarray(0, count);
  const merged = mergeByName({ name: cutName.subarray(0, count), parent: parents, end: subtreeEnds(parents) }, inTimeOrder);
  return { ...merged, ...linkByName(merged.name, names.count), places: places.map((node) => merged.places[node]) };
}

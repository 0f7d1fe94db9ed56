import { Names } from './names.js';
import { SECTION } from './unpack.js';

/** @import { PackedProfile } from './unpack.js' */

/**
 * What the profile says about each frame besides its name. The arrays are indexed by frame, and a stored node's frame
 * is `profile.nodes.frame[node]`.
 * @typedef {object} FrameDetails
 * @property {Names} texts `texts.raw(0)` is empty, and stands for what is not known
 * @property {Uint32Array} bareName a number in `texts`: the function alone, if the name also has a module or a line
 * @property {Uint32Array} module a number in `texts`
 * @property {Uint32Array} file a number in `texts`
 * @property {Uint32Array} line 0 if it is not known
 * @property {Uint32Array} kind 0 plain, 1 kernel, 2 JIT, 3 inlined, 4 waker, 5 process or thread
 */

/** The kind of a frame that names a process or a thread. */
export const KIND_TASK = 5;

/**
 * @param {PackedProfile} profile
 * @returns {FrameDetails | null}
 */
export function readFrameDetails(profile) {
  if (!profile.hasDetails) return null;
  const list = profile.section(SECTION.texts);
  const textCount = list.number();
  const details = profile.section(SECTION.details);
  const fields = Array.from({ length: 5 }, () => new Uint32Array(profile.frameNames.length));
  for (let frame = 1; frame < profile.frameNames.length; frame++) {
    for (const field of fields) field[frame] = details.number();
  }
  const [bareName, module, file, line, kind] = fields;
  return { texts: new Names(list.bytes.subarray(list.at), textCount), bareName, module, file, line, kind };
}

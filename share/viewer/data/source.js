import { SECTION } from './unpack.js';

/** @import { PackedProfile } from './unpack.js' */

/**
 * Reads the source text that `--source` put into the graph.
 * @param {PackedProfile} profile
 * @returns {Map<number, { isNewer: boolean, lines: Map<number, string> }>} by file, as a number in the details' texts
 */
export function readSource(profile) {
  const files = new Map();
  for (const cursor = profile.section(SECTION.source); cursor.at < cursor.bytes.length; ) {
    const [file, line, isNewer] = [cursor.number(), cursor.number(), cursor.number() > 0];
    if (!files.has(file)) files.set(file, { isNewer, lines: new Map() });
    files.get(file).lines.set(line, cursor.text());
  }
  return files;
}

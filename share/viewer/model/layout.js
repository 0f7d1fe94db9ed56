/** @import { Search } from './search.js' */
/** @import { Frame, View } from './view.js' */

/**
 * @typedef {{ x: number, width: number }} Span in pixels
 * @typedef {Span & { frame: Frame }} Box
 * @typedef {object} Row each list runs from left to right
 * @property {Box[]} boxes frames at least a pixel wide
 * @property {Span[]} thin runs of thinner frames
 * @property {Span[]} thinMatches where those, or frames beyond them, match the search
 */

/** @returns {Row} */
const emptyRow = () => ({ boxes: [], thin: [], thinMatches: [] });

/**
 * @param {Span[]} spans
 * @param {number} x
 * @param {number} width
 */
function addSpan(spans, x, width) {
  const last = spans.at(-1);
  // Spans with an invisible gap between them are joined. That limits their number, even in a chart of a million
  // samples.
  if (last && x < last.x + last.width + 0.25) last.width = Math.max(last.width, x + width - last.x);
  else spans.push({ x, width });
}

/**
 * Places the zoomed frame, its ancestors, and those of its descendants that are wide enough to see.
 * @param {View} view
 * @param {Frame} zoom
 * @param {number} width in pixels
 * @param {number} fullWeight what that width stands for
 * @param {Search | null} search
 * @returns {Row[]} by depth
 */
export function layOut(view, zoom, width, fullWeight, search) {
  const scale = width / (fullWeight || 1);
  const rows = Array.from({ length: zoom.depth + 1 }, emptyRow);
  for (let frame = zoom.parent; frame; frame = frame.parent) rows[frame.depth].boxes.push({ frame, x: 0, width });
  rows[zoom.depth].boxes.push({ frame: zoom, x: 0, width: zoom.total * scale });
  for (let depth = zoom.depth; depth < rows.length; depth++) {
    const row = emptyRow();
    for (const box of rows[depth].boxes) {
      let passed = 0;
      for (const frame of view.children(box.frame)) {
        const x = box.x + passed * scale;
        const frameWidth = frame.total * scale;
        passed += frame.total;
        if (!frame.name) continue;
        if (frameWidth >= 1) {
          row.boxes.push({ frame, x, width: frameWidth });
          continue;
        }
        addSpan(row.thin, x, frameWidth);
        if (search && view.matched(frame, search)) addSpan(row.thinMatches, Math.min(Math.floor(x), width - 1), 1);
      }
    }
    if (row.boxes.length || row.thin.length) rows.push(row);
  }
  return rows;
}

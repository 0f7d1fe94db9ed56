import { Cursor } from './cursor.js';

/**
 * A column of weights is kept as running sums in preorder: `sums[i]` is the self weight of all nodes before `i`, so
 * any node's self or total weight is one subtraction.
 *
 * Doubles are exact only up to 2^53. In a column with a larger total, each weight is split into 24-bit digits, and
 * each digit position gets its own array of running sums, called a plane. Every figure that we show is a sum of
 * weights, so it can be computed exactly on each plane, and the results combined.
 * @typedef {Float64Array[]} Column the planes, lowest first; nearly always just one
 * @typedef {(sums: Float64Array) => number} Measure adds up some weights of one plane
 */

const PLANE_BITS = 24;

/**
 * Decodes one column from a metric's packed weights.
 * @param {Uint8Array} section for each weighted node, a varint per column
 * @param {Uint8Array} weighted 1 for each node that is in the section
 * @param {number} index of the column, or -1 for the sum of all
 * @param {number} columnCount
 * @param {bigint} factor that each weight is multiplied by
 * @returns {Column}
 */
export function readColumn(section, weighted, index, columnCount, factor) {
  const scale = Number(factor);
  const cursor = new Cursor(section);
  const sums = new Float64Array(weighted.length + 1);
  let sum = 0;
  for (let node = 0; node < weighted.length; node++) {
    for (let column = 0; weighted[node] && column < columnCount; column++) {
      const weight = cursor.number();
      if (column === index || index < 0) sum += weight * scale;
    }
    sums[node + 1] = sum;
  }
  if (sum <= Number.MAX_SAFE_INTEGER) return [sums];

  cursor.at = 0;
  return splitIntoPlanes(weighted.length, sum, (node) => {
    let weight = 0n;
    for (let column = 0; weighted[node] && column < columnCount; column++) {
      const stored = cursor.bigint();
      if (column === index || index < 0) weight += stored;
    }
    return weight * factor;
  });
}

/**
 * @param {number} count of nodes
 * @param {number} sum of all weights, roughly
 * @param {(node: number) => bigint} weightOf is called for each node in turn
 * @returns {Column}
 */
function splitIntoPlanes(count, sum, weightOf) {
  const planes = Array.from({ length: Math.log2(sum) / PLANE_BITS + 1 }, () => new Float64Array(count + 1));
  for (let node = 0; node < count; node++) {
    let weight = weightOf(node);
    for (const plane of planes) {
      plane[node + 1] = plane[node] + Number(BigInt.asUintN(PLANE_BITS, weight));
      weight >>= BigInt(PLANE_BITS);
    }
  }
  return planes;
}

/**
 * Turns self weights into a Column, and reuses their array if it can.
 * @param {Float64Array} weights 0, and then the self weight of each node. It is overwritten.
 * @returns {Column}
 */
export function sumInPlace(weights) {
  const { length } = weights;
  let at = 1;
  for (let sum = 0; at < length && (sum += weights[at]) <= Number.MAX_SAFE_INTEGER; at++) weights[at] = sum;
  if (at >= length) return [weights];
  // The sums so far are exact, so they can be turned back into weights.
  while (--at) weights[at] -= weights[at - 1];
  return splitIntoPlanes(length - 1, weights.reduce((sum, weight) => sum + weight), (node) => BigInt(weights[node + 1]));
}

/**
 * Moves a column to another tree.
 * @param {Column} column
 * @param {Uint32Array} places for each node, its node in the other tree, or 0 if its weight is dropped
 * @param {number} count of nodes in the other tree
 * @returns {Column}
 */
export function moveColumn(column, places, count) {
  return column.map((sums) => {
    const moved = new Float64Array(count + 1);
    for (let node = 0; node < places.length; node++) moved[places[node] + 1] += sums[node + 1] - sums[node];
    moved[1] = 0;
    for (let node = 0; node < count; node++) moved[node + 1] += moved[node];
    return moved;
  });
}

/**
 * The self weight of one node.
 * @param {Column} column
 * @param {number} node
 */
export function selfWeight(column, node) {
  return weigh(column, (sums) => sums[node + 1] - sums[node]);
}

/**
 * Applies a measure to a column. The result may be rounded, which is fine for widths, shares and sorting.
 * @param {Column} column
 * @param {Measure} measure
 */
export function weigh(column, measure) {
  let weight = 0;
  for (let plane = column.length; plane--; ) weight = weight * 2 ** PLANE_BITS + measure(column[plane]);
  return weight;
}

/**
 * Like `weigh`, but gives the exact result as a bigint.
 * @param {Column} column
 * @param {Measure} measure
 */
export function weighExactly(column, measure) {
  return column.reduceRight((weight, sums) => (weight << BigInt(PLANE_BITS)) + BigInt(measure(sums)), 0n);
}

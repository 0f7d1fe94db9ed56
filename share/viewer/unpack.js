import { readColumn } from './column.js';
import { Cursor } from './cursor.js';
import { Names } from './names.js';

/** @import { Column } from './column.js' */

/**
 * The call tree. Nodes are numbered in preorder from the root, 0, so a subtree is a range of numbers.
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
 */

const SHAPE_PASS_THROUGH = 1;
const SHAPE_FORK = 3;

/**
 * @param {string[]} pieces base64 of one zlib stream
 * @returns {Promise<Uint8Array>}
 */
export async function inflatePieces(pieces) {
  const deflated = new ReadableStream({
    start(stream) {
      for (const piece of pieces) {
        const text = atob(piece);
        const bytes = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
        stream.enqueue(bytes);
      }
      stream.close();
    },
  });
  return new Uint8Array(await new Response(deflated.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer());
}

/**
 * @param {number} nodeCount
 * @param {number} nameCount
 * @param {Cursor} steps
 * @param {Cursor} callees
 * @param {Cursor} forks
 */
function readNodes(nodeCount, nameCount, steps, callees, forks) {
  const name = new Uint32Array(nodeCount);
  const parent = new Uint32Array(nodeCount);
  const weighted = new Uint8Array(nodeCount);
  const lastOfName = new Uint32Array(nameCount);
  const earlier = new Uint32Array(nodeCount);
  // Until its subtree is complete, a node's entry counts the children still to come.
  const end = new Uint32Array(nodeCount);
  /** @type {number[][]} */
  const calleesOf = new Array(nameCount);
  let open = 0;
  for (let node = 0; node < nodeCount; node++) {
    const step = steps.number();
    const shape = step & 3;
    const known = (calleesOf[name[open]] ??= []);
    const slot = step >>> 2 || known.push(callees.number());
    if (!(known[slot - 1] < nameCount)) throw new Error('the packed tree refers to a missing name');
    name[node] = known[slot - 1];
    earlier[node] = lastOfName[name[node]];
    lastOfName[name[node]] = node;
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
        return { name, parent, end, lastOfName, earlier, weighted };
      }
      open = parent[open];
    } while (!--end[open]);
  }
  throw new Error('the packed tree is cut off');
}

/**
 * Reads version 1 of the packed form (docs/svg-format.md).
 * @param {Uint8Array} bytes
 * @returns {Tree}
 */
export function unpackTree(bytes) {
  const header = new Cursor(bytes);
  const columnCount = header.number();
  const decimals = header.number();
  const divisor = header.bigint();
  const nameCount = header.number();
  const nodeCount = header.number();
  if (columnCount < 1 || columnCount > 2 || Math.max(nameCount, nodeCount) > bytes.length) {
    throw new Error('the packed tree has a bad header');
  }
  const section = () => new Cursor(header.counted());
  const names = new Names(header.counted(), nameCount);
  const { weighted, ...nodes } = readNodes(nodeCount, names.count, section(), section(), section());
  const weights = header.counted();
  const columns = Array.from({ length: columnCount }, (_, index) => readColumn(weights, weighted, index, columnCount));
  const widths = columnCount > 1 ? readColumn(weights, weighted, -1, columnCount) : columns[0];
  const fills = section();
  const fill = new Uint32Array(names.count).map(() => fills.number());
  return { names, ...nodes, columns, widths, decimals, divisor, fill };
}

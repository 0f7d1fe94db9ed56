import { weighExactly } from '../data/column.js';
import { decimalText } from './amounts.js';
import { outermostCalls } from './functions.js';

/** @import { Model } from './model.js' */

/**
 * The stacks that the view covers, whole and from their root, as lines of folded text.
 * @param {Model} model
 */
export function foldedLines({ tree, scope, view }) {
  const { names, name, parent, end, columns, divisor, decimals } = tree;
  const [top] = scope.nodes;
  /** @type {[string, string][]} */
  const lines = [];
  for (const first of view.root.name ? outermostCalls(tree, view.root.name, top) : [top]) {
    const callers = [];
    for (let node = parent[first]; node; node = parent[node]) callers.push(names.raw(name[node]));
    // The open nodes, each with its stack.
    const open = [{ node: parent[first], stack: callers.reverse().join(';') }];
    for (let node = first || 1; node < end[first]; node++) {
      while (open[open.length - 1].node !== parent[node]) open.pop();
      const before = open[open.length - 1].stack;
      const stack = before + (before && name[node] ? ';' : '') + names.raw(name[node]);
      open.push({ node, stack });
      const weights = columns.map((column) => weighExactly(column, (sums) => sums[node + 1] - sums[node]));
      if (weights.some(Boolean)) lines.push([stack, weights.map((weight) => decimalText(weight * divisor, decimals).replaceAll(',', '')).join(' ')]);
    }
  }
  // As in export/folded.c, a leading blank keeps a line from being read as a comment. A second blank before the weight
  // keeps a name that ends in a number from being read as a differential.
  const separator = columns.length === 1 && lines.every(([stack]) => / [\d.]+$/.test(stack)) ? '  ' : ' ';
  return lines.map(([stack, weights]) => `${/^[#$]( |;|$)/.test(stack) ? ' ' : ''}${stack}${separator}${weights}\n`);
}

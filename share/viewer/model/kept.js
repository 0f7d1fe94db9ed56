/**
 * A function that gives the result of `compute`, which is called again only once one of its inputs is another.
 * @template Result
 * @param {() => unknown[]} inputs
 * @param {() => Result} compute
 * @returns {() => Result}
 */
export function keptWhileSame(inputs, compute) {
  /** @type {{ inputs: unknown[], result: Result } | undefined} */
  let kept;
  return () => {
    const now = inputs();
    if (!kept || now.some((input, i) => input !== kept?.inputs[i])) kept = { inputs: now, result: compute() };
    return kept.result;
  };
}

/**
 * Returns a function that caches the result of `compute`. It computes again only when one of the values that `inputs`
 * returns is no longer the same (by `===`).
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

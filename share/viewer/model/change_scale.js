const CHANGE_STOPS = [[0x4f, 0x8f, 0xea], [0xe9, 0xe6, 0xe1], [0xf0, 0x58, 0x4a]];
const STEPS_EACH_WAY = 10;

/**
 * The colours of a differential, from gone to new, as in flamegraph/palette.c. A graph that was not drawn as a
 * differential needs them to compare two time ranges.
 */
export function changeScale() {
  return Array.from({ length: 2 * STEPS_EACH_WAY + 1 }, (_, step) => {
    const far = CHANGE_STOPS[step < STEPS_EACH_WAY ? 0 : 2];
    const share = Math.abs(step / STEPS_EACH_WAY - 1);
    return '#' + CHANGE_STOPS[1].map((value, i) => Math.round(value + (far[i] - value) * share).toString(16)).join('');
  });
}

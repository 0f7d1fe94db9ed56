/** @import { Chart } from './chart.js' */

/** A press that moves this many pixels is a drag, and not a click. */
const CHART_DRAG_PIXELS = 4;

/**
 * The wheel and a pinch zoom, a drag pans, and a click zooms to a frame.
 * @param {Chart} chart
 */
export function listenToChartGestures(chart) {
  const { scroller } = chart;
  /** @type {Map<number, PointerEvent>} where each pressed pointer last was */
  const pressed = new Map();
  let travelled = 0;
  scroller.onwheel = (event) => {
    const { deltaX, deltaY, deltaMode, shiftKey, ctrlKey } = event;
    // In an embedded graph the wheel must scroll the page, unless Ctrl is held.
    if (!chart.app.ownsHistory && !ctrlKey) return;
    event.preventDefault();
    const pixels = deltaMode ? 20 : 1;
    if (shiftKey) scroller.scrollTop += (deltaX + deltaY) * pixels;
    else if (Math.abs(deltaX) > Math.abs(deltaY)) chart.move(1, 0, (deltaX * pixels) / chart.width);
    else chart.move(2 ** ((deltaY * pixels) / 200), chart.columnAt(event) / chart.width);
  };
  scroller.onpointerdown = (event) => {
    if (event.button || event.offsetX > scroller.clientWidth) return;
    pressed.set(event.pointerId, event);
    scroller.setPointerCapture(event.pointerId);
    travelled = 0;
  };
  scroller.onpointermove = (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return chart.point(chart.boxAt(event));
    travelled += Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    pressed.set(event.pointerId, event);
    if (travelled < CHART_DRAG_PIXELS) return;
    const [now, before] = [event, last].map((each) => chart.columnAt(each) / chart.width);
    const other = [...pressed.values()].find((each) => each !== event);
    if (other) {
      const anchor = chart.columnAt(other) / chart.width;
      const [was, is] = [before, now].map((each) => Math.max(0.05, Math.abs(each - anchor)));
      return chart.move(was / is, anchor);
    }
    scroller.scrollTop -= event.clientY - last.clientY;
    chart.move(1, 0, before - now);
  };
  scroller.onlostpointercapture = (event) => pressed.delete(event.pointerId);
  scroller.onclick = (event) => {
    if (travelled >= CHART_DRAG_PIXELS || event.detail > 1) return;
    chart.point(chart.boxAt(event));
    chart.zoomToPointed();
  };
}

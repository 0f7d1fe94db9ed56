/**
 * @param {string} namespace
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function createNode(namespace, tag, attributes, children) {
  const element = document.createElementNS(namespace, tag);
  for (const name in attributes) element.setAttribute(name, String(attributes[name]));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {(Node | string)[]} children strings become text
 */
export function html(tag, attributes = {}, ...children) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (createNode('http://www.w3.org/1999/xhtml', tag, attributes, children));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return /** @type {SVGElement} */ (createNode('http://www.w3.org/2000/svg', tag, attributes, children));
}

/** @param {string} word */
export const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/**
 * Shows a toggle button as on or off.
 * @param {HTMLElement} element
 * @param {boolean} isOn
 */
export function setPressed(element, isOn) {
  element.setAttribute('aria-pressed', String(isOn));
}

/**
 * @param {string} label
 * @param {string} hint
 * @param {() => void} act
 */
export function button(label, hint, act) {
  const element = html('button', { type: 'button', title: hint }, label);
  // A label such as `?` or `Aa` tells a screen reader nothing.
  if (label.length < 3) element.setAttribute('aria-label', hint);
  element.addEventListener('click', act);
  return element;
}

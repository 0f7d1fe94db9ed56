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

/**
 * @param {string} label
 * @param {string} hint
 * @param {() => void} act
 */
export function button(label, hint, act) {
  const element = html('button', { type: 'button', title: hint }, label);
  if (label.length < 3) element.setAttribute('aria-label', hint);
  element.addEventListener('click', act);
  return element;
}

/**
 * @param {string} text
 * @param {HTMLElement} host where a scratch field may be put
 * @returns {Promise<boolean>} whether it worked
 */
export async function copyText(text, host) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Pages served over plain http have no clipboard object, and only HTML documents have execCommand.
    const field = host.appendChild(html('textarea', {}, text));
    field.select();
    const copied = Boolean(document.execCommand?.('copy'));
    field.remove();
    return copied;
  }
}

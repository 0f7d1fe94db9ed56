import { html } from './dom.js';

/** Copies text, also on pages served over plain http, which have no `navigator.clipboard`. */
export class Copier {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    // The fallback, execCommand, needs an HTML document, which an SVG file is not. An iframe supplies one. It is added
    // now, because a click permits copying only in the frames that existed when it happened.
    this.frame = html('iframe', { class: 'fo-scratch', tabindex: -1, 'aria-hidden': 'true' });
    if (!navigator.clipboard) host.append(this.frame);
  }

  /**
   * @param {string} text
   * @returns {Promise<boolean>} whether it worked
   */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      if (!this.frame.isConnected) this.host.append(this.frame);
      const page = this.frame.contentDocument;
      if (!page?.body) return false;
      const focused = /** @type {HTMLElement | null} */ (document.activeElement);
      const field = page.body.appendChild(html('textarea', {}, text));
      field.focus({ preventScroll: true });
      field.select();
      const copied = page.execCommand('copy');
      field.remove();
      focused?.focus({ preventScroll: true });
      return copied;
    }
  }
}

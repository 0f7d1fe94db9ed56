import { html } from './dom.js';

/** Copies text, also on pages served over plain http, which have no `navigator.clipboard`. */
export class Copier {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    // The older way needs an HTML document, which an SVG file is not. A frame supplies one. It is made now, because
    // a click only permits copying in the frames that were there at the time.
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

import { Cursor } from './cursor.js';

// eslint-disable-next-line no-control-regex
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

/** The names of a profile, by number. Number 0 is the root's. */
export class Names {
  /**
   * @param {Uint8Array} section each name is the length that it shares with the one before, and then the rest
   * @param {number} stored how many it holds
   * @param {string} [extra] a short ASCII name, which is added after them
   */
  constructor(section, stored, extra = '') {
    const cursor = new Cursor(section);
    const added = new Cursor(new TextEncoder().encode(String.fromCharCode(0, extra.length) + extra));
    this.count = stored + (extra ? 2 : 1);
    const starts = new Uint32Array(this.count + 1);
    let bytes = new Uint8Array(section.length * 3);
    for (let name = 1; name < this.count; name++) {
      const source = name > stored ? added : cursor;
      const shared = source.number();
      const rest = source.counted();
      const start = starts[name];
      const end = (starts[name + 1] = start + shared + rest.length);
      if (end > bytes.length) {
        const grown = new Uint8Array(end * 2);
        grown.set(bytes);
        bytes = grown;
      }
      bytes.copyWithin(start, starts[name - 1], starts[name - 1] + shared);
      bytes.set(rest, start + shared);
    }
    this.bytes = bytes;
    this.starts = starts;
    this.decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    // If the names are all ASCII, byte offsets are string offsets, and slicing one string is far faster than decoding
    // each name.
    const text = this.decoder.decode(bytes.subarray(0, starts[this.count]));
    this.text = text.length === starts[this.count] ? text : '';
  }

  /**
   * The name as folded text has it, with any mark, as in `read_[k]`.
   * @param {number} name
   */
  raw(name) {
    const start = this.starts[name];
    const end = this.starts[name + 1];
    return this.text ? this.text.slice(start, end) : this.decoder.decode(this.bytes.subarray(start, end));
  }

  /**
   * The name without its mark, which is what a search looks at.
   * @param {number} name
   */
  unmarked(name) {
    const raw = name ? this.raw(name) : 'all';
    return raw.endsWith(']') ? raw.replace(/_\[[kjiw]\]$/, '') : raw;
  }

  /**
   * The name as people see it.
   * @param {number} name
   */
  shown(name) {
    return this.unmarked(name).replace(NOT_IN_XML, '\ufffd');
  }

  /**
   * The number of a raw name, or 0 if the profile lacks it.
   * @param {string} raw
   */
  find(raw) {
    for (let name = 1; name < this.count; name++) {
      if (this.raw(name) === raw) return name;
    }
    return 0;
  }
}

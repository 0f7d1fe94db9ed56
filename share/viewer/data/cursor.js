/** Reads LEB128 varints from bytes, and throws if the bytes run out. */
export class Cursor {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  byte() {
    if (this.at >= this.bytes.length) throw new Error('the packed tree is cut off');
    return this.bytes[this.at++];
  }

  /** Reads an unsigned number, which is exact up to 2^53. */
  number() {
    let byte = this.byte();
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.byte();
      value += (byte & 127) * scale;
    }
    return value;
  }

  /** Reads a signed number. The stored values 0, 1, 2, 3... stand for 0, -1, 1, -2... */
  signed() {
    const start = this.at;
    const size = Math.ceil(this.number() / 2);
    return this.bytes[start] & 1 ? -size : size;
  }

  bigint() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** Reads a length, and returns a view of that many bytes. */
  counted() {
    const length = this.number();
    if (length > this.bytes.length - this.at) throw new Error('the packed tree is cut off');
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** Reads a length, and that many bytes of UTF-8. */
  text() {
    return new TextDecoder().decode(this.counted());
  }
}

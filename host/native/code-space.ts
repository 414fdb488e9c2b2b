// Address space for code and what it reads. A page is writable only while it is being filled, and then not executable.

import { type Address, type Bridge, Protection } from "./bridge.js";
import type { NamedCode } from "./perf-map.js";

/** A library's code, and the functions of its C interface. */
export interface MappedCode {
  space: CodeSpace;
  exports: NamedCode[];
}

export class CodeSpace {
  readonly start: Address;

  /** Pages cost nothing until they are written. */
  constructor(
    private readonly bridge: Bridge,
    readonly size: number,
  ) {
    this.start = bridge.reserve(size);
  }

  /** May add to a page that holds code already, if no other thread runs that. */
  writeCode(offset: number, bytes: Uint8Array): void {
    this.protect(offset, bytes.length, Protection.readWrite);
    this.bridge.writeCode(this.start + offset, bytes);
    this.protect(offset, bytes.length, Protection.readExecute);
  }

  /** These must not share a page with code. */
  writeConstants(offset: number, bytes: Uint8Array): void {
    this.protect(offset, bytes.length, Protection.readWrite);
    this.bridge.write(this.start + offset, bytes);
    this.protect(offset, bytes.length, Protection.read);
  }

  release(): void {
    this.bridge.release(this.start, this.size);
  }

  private protect(offset: number, size: number, protection: number): void {
    const intoPage = (this.start + offset) % this.bridge.pageBytes;
    this.bridge.protect(this.start + offset - intoPage, intoPage + size, protection);
  }
}

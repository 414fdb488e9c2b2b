// Joins a few fragments that refer only to each other into code that runs at any address where a page starts. Code
// that only calls, and takes no address, runs at any multiple of `CODE_ALIGNMENT`.

import { CODE_ALIGNMENT, Fragment } from "../../backend/machine/fragment";
import { Target } from "../../backend/machine/target";
import { STUB_NAMES, Stub, SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { ByteWriter } from "../../support/byte-writer";

const NO_SYMBOL: SymbolId = u32.MAX_VALUE;

export const enum PartRole {
  Tree,
  /** A thunk that the host calls. */
  Entry,
  Other,
}

export class Part {
  constructor(
    readonly fragment: Fragment,
    readonly start: i32,
    readonly role: PartRole,
    /** For debuggers. */
    readonly name: string,
  ) {}
}

export class Bundle {
  readonly parts: Part[] = [];
  readonly bytes: ByteWriter = new ByteWriter();
  private readonly starts: Map<SymbolId, i32> = new Map<SymbolId, i32>();

  constructor(readonly target: Target) {}

  /** Returns where it starts. The fragment must last as long as the bundle is used. */
  add(fragment: Fragment, role: PartRole, name: string, symbol: SymbolId = NO_SYMBOL): i32 {
    this.bytes.align(CODE_ALIGNMENT, this.target.codeFiller);
    const start = this.bytes.length;
    this.bytes.bytes(fragment.code, fragment.codeSize);
    this.parts.push(new Part(fragment, start, role, name));
    this.starts.set(symbol, start);
    return start;
  }

  addStub(stub: Stub, symbol: SymbolId = symbolFor(SymbolKind.Stub, stub)): void {
    this.add(this.target.stub(stub, 0), PartRole.Other, `gyre_stub_${STUB_NAMES[stub]}`, symbol);
  }

  /** Once all parts are there. */
  relocate(): void {
    for (let i = 0; i < this.parts.length; i++) {
      const part = this.parts[i];
      for (let j = 0; j < part.fragment.relocationCount; j++) {
        const relocation = part.fragment.relocation(j);
        const field = part.start + relocation.offset;
        this.target.relocate(relocation.kind, this.bytes.start + field, field, this.starts.get(relocation.symbol));
      }
    }
  }

  toBuffer(): ArrayBuffer {
    const buffer = new ArrayBuffer(this.bytes.length);
    memory.copy(changetype<usize>(buffer), this.bytes.start, this.bytes.length);
    return buffer;
  }
}

// A module's mapped code, which lasts while its `Module` or any store that has run it does.

import { loadBridge } from "./bridge.js";
import {
  type CInterface,
  DESCRIPTION_BYTES,
  type Description,
  findInterface,
  readDescription,
  readType,
  type Signature,
  TYPE_BYTES,
} from "./c-interface.js";
import type { CodeSpace, MappedCode } from "./code-space.js";

export class Code {
  readonly api: CInterface;
  readonly imports: Description[];
  readonly exports: Description[];
  private readonly space: CodeSpace;
  private users = 1;
  private knownSignatures: Signature[] | undefined;

  /** The caller is its first user. */
  constructor(mapped: MappedCode) {
    this.space = mapped.space;
    this.api = findInterface(mapped);
    this.imports = describeAll(this.api.import_count, this.api.import_describe);
    this.exports = describeAll(this.api.export_count, this.api.export_describe);
  }

  /** Of all the types that the module defines. */
  signatures(): Signature[] {
    const bridge = loadBridge();
    this.knownSignatures ??= bridge.withRecord(TYPE_BYTES, (at) =>
      Array.from({ length: bridge.call(this.api.js_signature_count) }, (_, index) => {
        bridge.call(this.api.js_signature_describe, index, bridge.stackAddress + at);
        return readType(bridge, at);
      }),
    );
    return this.knownSignatures;
  }

  retain(): void {
    this.users++;
  }

  release(): void {
    if (--this.users === 0) this.space.release();
  }
}

function describeAll(count: number, describe: number): Description[] {
  const bridge = loadBridge();
  return bridge.withRecord(DESCRIPTION_BYTES, (at) =>
    Array.from({ length: bridge.call(count) }, (_, index) => {
      bridge.call(describe, index, bridge.stackAddress + at);
      return readDescription(bridge, at);
    }),
  );
}

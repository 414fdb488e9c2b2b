// Joins a few fragments that refer only to each other into code that runs at any address where a page starts. Code
// that only calls, and takes no address, runs at any multiple of `CODE_ALIGNMENT`.

import { CODE_ALIGNMENT, Fragment } from "../../backend/machine/fragment";
import { Target } from "../../backend/machine/target";
import { SymbolId } from "../../model/abi/symbol";
import { ByteWriter } from "../../support/byte-writer";

/** The first fragment comes first. `symbols` names the others. */
export function bundle(target: Target, fragments: Fragment[], symbols: SymbolId[]): ArrayBuffer {
  const code = new ByteWriter();
  const starts = new StaticArray<i32>(fragments.length);
  for (let i = 0; i < fragments.length; i++) {
    code.align(CODE_ALIGNMENT, target.codeFiller);
    starts[i] = code.length;
    code.bytes(fragments[i].code, fragments[i].codeSize);
  }
  for (let i = 0; i < fragments.length; i++) {
    for (let j = 0; j < fragments[i].relocationCount; j++) {
      const relocation = fragments[i].relocation(j);
      const field = starts[i] + relocation.offset;
      assert(symbols.includes(relocation.symbol));
      target.relocate(relocation.kind, code.start + field, field, starts[1 + symbols.indexOf(relocation.symbol)]);
    }
  }
  const bytes = new ArrayBuffer(code.length);
  memory.copy(changetype<usize>(bytes), code.start, code.length);
  return bytes;
}

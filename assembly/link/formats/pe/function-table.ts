// `.pdata`: for each function, where it starts and ends, and where its unwind codes are.

import { ByteWriter } from "../../../support/byte-writer";
import { Patchwork } from "../../patchwork";
import { UnwindTable } from "./unwind";

/** Code's addresses count from `codeBias`, and the unwind codes start at `unwindCodes`. */
export function writeFunctionTable(unwind: UnwindTable, codeBias: u32, unwindCodes: u32): Patchwork {
  const table = new ByteWriter();
  for (let i = 0; i < unwind.entries.length; i++) {
    const entry = unwind.entries.at(i);
    table.write<u32>(entry.start - codeBias);
    table.write<u32>(entry.end - codeBias);
    table.write<u32>(unwindCodes + entry.infoOffset);
  }
  return Patchwork.of(table);
}

// The names of all placed code, each ended by NUL. Backtraces and the symbol table share them. Those that the modules
// give come first, with controls escaped, and mostly stay in the input; the rest are made up here.

import { STUB_NAMES, Stub, switchesStacks } from "../model/abi/symbol";
import { ByteWriter } from "../support/byte-writer";
import { printable } from "../support/text/printable";
import { CodeLayout, Placement, Role } from "./code-layout";
import { Patchwork } from "./patchwork";

/** By `Role`, for those that are named by their index. */
const ROLE_PREFIXES: StaticArray<string> = ["function_", "entry_", "export_", "callback_", "", "", "veneer_"];

/** gdb takes a caller's frame below its callee's for corruption, unless the caller has this name from GCC's split stacks. */
const STACK_SWITCH: string = "__morestack";

const USUAL_INVENTED_BYTES: i32 = 17;

export class Names {
  /** Starts with an empty name. */
  readonly bytes: Patchwork = new Patchwork();
  /** Per placement: where its name starts. */
  readonly offsets: StaticArray<u32>;

  constructor(layout: CodeLayout) {
    const placements = layout.placements;
    this.offsets = new StaticArray<u32>(placements.length);
    this.bytes.pad(1);
    let namedCount = 0;
    for (let i = 0; i < placements.length; i++) {
      const placement = placements[i];
      if (!isNamedByModule(placement)) continue;
      const names = placement.owner!.compiled.module.names;
      this.offsets[i] = this.bytes.size as u32;
      this.addPrintably(names.starts[placement.index], names.sizes[placement.index]);
      this.bytes.pad(1);
      namedCount++;
    }
    const invented = new ByteWriter();
    invented.expect((placements.length - namedCount) * USUAL_INVENTED_BYTES);
    for (let i = 0; i < placements.length; i++) {
      if (isNamedByModule(placements[i])) continue;
      this.offsets[i] = (this.bytes.size as u32) + invented.length;
      inventName(invented, placements[i], layout);
      invented.byte(0);
    }
    this.bytes.adopt(invented);
  }

  /** By placement. */
  toStrings(): string[] {
    const copy = new Patchwork();
    const bytes = new ByteWriter();
    copy.repeat(this.bytes);
    copy.read(bytes.extend(copy.size as i32), copy.size as i32);
    const strings = new Array<string>(this.offsets.length);
    for (let i = 0; i < strings.length; i++) {
      const start = bytes.start + this.offsets[i];
      let end = start;
      while (load<u8>(end) !== 0) end++;
      strings[i] = String.UTF8.decodeUnsafe(start, end - start);
    }
    return strings;
  }

  private addPrintably(start: usize, size: i32): void {
    if (isPrintableAscii(start, size)) {
      this.bytes.borrow(start, size);
      return;
    }
    const escaped = String.UTF8.encode(printable(String.UTF8.decodeUnsafe(start, size)));
    const writer = new ByteWriter();
    writer.bytes(changetype<usize>(escaped), escaped.byteLength);
    this.bytes.adopt(writer);
  }
}

/** Nearly all names are, and so need not be decoded. */
function isPrintableAscii(start: usize, size: i32): bool {
  for (let i = 0; i < size; i++) if ((load<u8>(start + i) as u32) - 0x20 >= 0x5f) return false;
  return true;
}

export function isNamedByModule(placement: Placement): bool {
  return placement.role === Role.Function && placement.owner!.compiled.module.names.sizes[placement.index] > 0;
}

function inventName(writer: ByteWriter, placement: Placement, layout: CodeLayout): void {
  assert(STUB_NAMES.length === Stub.Count);
  const index = placement.index;
  if (placement.role === Role.RuntimeFunction) {
    writer.ascii(`gyre_${layout.runtime.functionName(index)}`);
  } else if (placement.role === Role.Stub) {
    writer.ascii(switchesStacks(index) ? STACK_SWITCH : `gyre_stub_${STUB_NAMES[index]}`);
  } else {
    writer.ascii(ROLE_PREFIXES[placement.role]);
    writer.digits(index, 10);
  }
}

// The names of all placed code, each ended by NUL. Backtraces and the symbol table share them. Those that can stay in
// the input come first. The rest are demangled, have their controls escaped, or are made up here.

import { STUB_NAMES, Stub, switchesStacks } from "../model/abi/symbol";
import { ByteWriter } from "../support/byte-writer";
import { isPrintableAscii, makePrintable, Utf8Text } from "../support/utf8-text";
import { CodeLayout, Placement, Role } from "./code-layout";
import { demangleItanium } from "./demangling/itanium";
import { demangleRust } from "./demangling/rust";
import { mayBeMangled } from "./demangling/scanner";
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

  /** If it `isStripped`, all have the empty name. */
  constructor(
    private readonly layout: CodeLayout,
    readonly isStripped: bool,
  ) {
    this.offsets = new StaticArray<u32>(layout.placements.length);
    this.bytes.pad(1);
    if (!isStripped) this.writeOthers(this.borrowPlainNames());
  }

  /** By placement. A listing needs labels even if the names are stripped, so those are then made up. */
  toStrings(): string[] {
    if (this.isStripped) return this.inventAll();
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

  /** Returns how many are left. */
  private borrowPlainNames(): i32 {
    const placements = this.layout.placements;
    let left = placements.length;
    for (let i = 0; i < placements.length; i++) {
      if (!isNamedByModule(placements[i])) continue;
      const names = placements[i].owner!.compiled.module.names;
      const start = names.starts[placements[i].index];
      const size = names.sizes[placements[i].index];
      if (mayBeMangled(start, size) || !isPrintableAscii(start, size)) continue;
      this.offsets[i] = this.bytes.size as u32;
      this.bytes.borrow(start, size);
      this.bytes.pad(1);
      left--;
    }
    return left;
  }

  private writeOthers(count: i32): void {
    const placements = this.layout.placements;
    const written = new ByteWriter();
    written.expect(count * USUAL_INVENTED_BYTES);
    for (let i = 0; i < placements.length; i++) {
      const placement = placements[i];
      if (this.offsets[i] !== 0) continue;
      this.offsets[i] = (this.bytes.size as u32) + written.length;
      if (isNamedByModule(placement)) {
        const names = placement.owner!.compiled.module.names;
        writeReadably(written, names.starts[placement.index], names.sizes[placement.index]);
      } else {
        inventName(written, placement, this.layout);
      }
      written.byte(0);
    }
    this.bytes.adopt(written);
  }

  private inventAll(): string[] {
    const strings: string[] = [];
    const name = new ByteWriter();
    for (let i = 0; i < this.layout.placements.length; i++, name.length = 0) {
      inventName(name, this.layout.placements[i], this.layout);
      strings.push(String.UTF8.decodeUnsafe(name.start, name.length));
    }
    return strings;
  }
}

/** A name from a module, as backtraces and symbols give it. */
export function readableName(start: usize, size: i32): Utf8Text {
  const writer = new ByteWriter();
  writeReadably(writer, start, size);
  return Utf8Text.of(String.UTF8.decodeUnsafe(writer.start, writer.length));
}

function writeReadably(writer: ByteWriter, start: usize, size: i32): void {
  const first = writer.length;
  if (!demangleRust(start, size, writer) && !demangleItanium(start, size, writer)) writer.bytes(start, size);
  makePrintable(writer, first);
}

export function isNamedByModule(placement: Placement): bool {
  return placement.role === Role.Function && placement.owner!.compiled.module.names.sizes[placement.index] > 0;
}

/** Of the code through which C calls a function of the runtime. */
export function adapterName(layout: CodeLayout, runtimeFunction: i32): string {
  return `gyre_from_c_${layout.runtime.functionName(runtimeFunction)}`;
}

function inventName(writer: ByteWriter, placement: Placement, layout: CodeLayout): void {
  assert(STUB_NAMES.length === Stub.Count);
  const index = placement.index;
  if (placement.role === Role.RuntimeFunction) {
    writer.ascii(`gyre_${layout.runtime.functionName(index)}`);
  } else if (placement.role === Role.Adapter) {
    writer.ascii(adapterName(layout, index));
  } else if (placement.role === Role.Stub) {
    writer.ascii(switchesStacks(index) ? STACK_SWITCH : `gyre_stub_${STUB_NAMES[index]}`);
  } else {
    writer.ascii(ROLE_PREFIXES[placement.role]);
    writer.digits(index, 10);
  }
}

// What the pipeline and the linker need from an architecture.

import { Stub, SymbolId } from "../../model/abi/symbol";
import { ByteWriter } from "../../support/byte-writer";
import { Convention } from "./convention";
import { Disassembler, Labels } from "./disassembler";
import { Emitter } from "./emitter";
import { Fragment, RelocationKind } from "./fragment";
import { FrameColumns } from "./frame-rows";
import { Names } from "./names";
import { Selector } from "./selector";

export abstract class Target {
  /** A direct call spans less than this many bytes. */
  callReach: u32 = u32.MAX_VALUE;

  constructor(
    readonly convention: Convention,
    readonly selector: Selector,
    readonly emitter: Emitter,
    /** Pads the gaps between functions with something that faults. */
    readonly codeFiller: u8,
  ) {}

  abstract names(): Names;
  abstract disassembler(text: ByteWriter, labels: Labels): Disassembler;
  abstract frameColumns(): FrameColumns;

  /** The fragment lives in the function arena. `callee` is where the `Start` and `TrapExit` stubs go on. */
  abstract stub(stub: Stub, callee: SymbolId): Fragment;

  /** Code that jumps on to a symbol at any distance, for a target whose calls may fall short. */
  veneer(_symbol: SymbolId): Fragment | null {
    return null;
  }

  /** Fills in the field at `field`, which will be loaded at `fieldAddress`. */
  abstract relocate(kind: RelocationKind, field: usize, fieldAddress: u64, symbolAddress: u64): void;
}

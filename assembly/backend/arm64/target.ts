// ARMv8.0-A.

import { Stub, SymbolId } from "../../model/abi/symbol";
import { CodeModel } from "../../model/code-model";
import { ByteWriter } from "../../support/byte-writer";
import { Disassembler, Labels } from "../machine/disassembler";
import { Fragment, RelocationKind } from "../machine/fragment";
import { FrameColumns } from "../machine/frame-rows";
import { Names } from "../machine/names";
import { Target } from "../machine/target";
import { Assembler } from "./assembler";
import { Arm64Disassembler } from "./disassembler";
import { Arm64Emitter } from "./emitter";
import { Arm64Names } from "./names";
import { BRANCH_REACH, withAddressDistance, withBranchDistance } from "./reach";
import { CONVENTION } from "./registers";
import { Arm64Selector } from "./selector";
import { assembleStub, assembleVeneer } from "./stubs";

/** Four of these are `udf #0`. */
const UNDEFINED_BYTE: u8 = 0;
/** `adrp` counts in 4 KiB, whatever the size of the system's pages. */
const PAGE_SHIFT: u64 = 12;
const PAGE_OFFSET_MASK: u32 = 0xfff;

export class Arm64Target extends Target {
  constructor(
    model: CodeModel,
    private readonly assembler: Assembler = new Assembler(),
  ) {
    super(CONVENTION, new Arm64Selector(), new Arm64Emitter(assembler, model), UNDEFINED_BYTE);
    this.callReach = BRANCH_REACH;
  }

  names(): Names {
    return new Arm64Names();
  }

  /** "DWARF for the Arm 64-bit Architecture": a general register has its own number, and v0 is 64. */
  frameColumns(): FrameColumns {
    const calleeSaved: StaticArray<u8> = [19, 20, 21, 22, 23, 24, 25, 26, 29, 72, 73, 74, 75, 76, 77, 78, 79, 27];
    return { stackPointer: 31, returnAddress: 30, link: 30, outerStack: 19, calleeSaved, entryDepth: 0 };
  }

  disassembler(text: ByteWriter, labels: Labels): Disassembler {
    return new Arm64Disassembler(text, labels);
  }

  stub(stub: Stub, callee: SymbolId): Fragment {
    return assembleStub(this.assembler, stub, callee);
  }

  veneer(symbol: SymbolId): Fragment | null {
    return assembleVeneer(this.assembler, symbol);
  }

  relocate(kind: RelocationKind, field: usize, fieldAddress: u64, symbolAddress: u64): void {
    let word = load<u32>(field);
    if (kind === RelocationKind.Call26) {
      word = withBranchDistance(word, (symbolAddress - fieldAddress) as i32);
    } else if (kind === RelocationKind.Page21) {
      word = withAddressDistance(word, ((symbolAddress >> PAGE_SHIFT) - (fieldAddress >> PAGE_SHIFT)) as i32);
    } else {
      word = (word & ~(PAGE_OFFSET_MASK << 10)) | (((symbolAddress as u32) & PAGE_OFFSET_MASK) << 10);
    }
    store<u32>(field, word);
  }
}

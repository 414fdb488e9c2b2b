// x86-64-v3.

import { Stub, SymbolId } from "../../model/abi/symbol";
import { CodeModel } from "../../model/code-model";
import { ByteWriter } from "../../support/byte-writer";
import { Disassembler, Labels } from "../machine/disassembler";
import { Fragment, RelocationKind } from "../machine/fragment";
import { FrameColumns } from "../machine/frame-rows";
import { Names } from "../machine/names";
import { Target } from "../machine/target";
import { Assembler } from "./assembler";
import { X64Disassembler } from "./disassembler";
import { X64Emitter } from "./emitter";
import { X64Names } from "./names";
import { conventionFor } from "./registers";
import { X64Selector } from "./selector";
import { assembleStub } from "./stubs";

const INT3: u8 = 0xcc;

export class X64Target extends Target {
  constructor(
    private readonly model: CodeModel,
    private readonly assembler: Assembler = new Assembler(),
  ) {
    const convention = conventionFor(model);
    super(convention, new X64Selector(convention, model), new X64Emitter(assembler, convention, model), INT3);
  }

  names(): Names {
    return new X64Names();
  }

  /** The psABI's figure 3.36. */
  frameColumns(): FrameColumns {
    const calleeSaved: StaticArray<u8> = [3, 6, 12, 13, 14, 15];
    return { stackPointer: 7, returnAddress: 16, link: 11, outerStack: 3, calleeSaved, entryDepth: 1 };
  }

  disassembler(text: ByteWriter, labels: Labels): Disassembler {
    return new X64Disassembler(text, labels);
  }

  stub(stub: Stub, callee: SymbolId): Fragment {
    return assembleStub(this.assembler, this.convention, this.model, stub, callee);
  }

  relocate(_kind: RelocationKind, field: usize, fieldAddress: u64, symbolAddress: u64): void {
    store<i32>(field, (symbolAddress - fieldAddress - sizeof<i32>()) as i32);
  }
}

// One side of a call: a guest with its canonical options, or the host, whose memory is the whole address space. A guest's
// memory is read and written with ordinary instructions, and only a checked range of it is ever given an absolute address.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { StringEncoding, Violation } from "../../../model/abi/component";
import { NO_INDEX, ValueType } from "../../wasm/module/module";
import { PrivilegeKind } from "../../wasm/module/privilege";
import { HAS_MEMORY_INDEX } from "../../wasm/scan/immediates";
import { Opcode } from "../../wasm/scan/opcodes";
import { Boundary, ComponentInstance } from "../instantiate/items";
import { Layout } from "../types/layout";
import { signatureOf } from "../types/signature";
import { Type } from "../types/type";
import { Code, Numeric } from "./code";
import { Glue, identityOf, Task } from "./glue";

const enum MemoryOpcode {
  I32Load = 0x28,
  Load8 = 0x2d,
  Load16 = 0x2f,
  I32Store = 0x36,
  Store8 = 0x3a,
  Store16 = 0x3b,
}

export class Side {
  /** Equal for two sides exactly if code for one serves the other. */
  readonly key: string;
  /** Of addresses and lengths. */
  readonly addressType: ValueType;
  readonly encoding: StringEncoding;

  private constructor(
    private readonly glue: Glue,
    /** Null for the host. */
    readonly options: Boundary | null,
    /** The host is done with its arguments before any guest runs again, so they may stay where they are. */
    readonly readsInPlace: bool,
    private readonly memory: i32,
    /** It is a library's host, and not the runtime. Its values are laid out for C, and must have been checked. */
    readonly isEmbedder: bool = false,
  ) {
    this.addressType = options ? ValueType.I32 : ValueType.I64;
    this.encoding = options ? options.encoding : StringEncoding.Utf8;
    this.key = options
      ? `${options.owner.index}/${memory}/${options.encoding}/${identityOf(options.realloc)}`
      : `host/${readsInPlace}/${isEmbedder}`;
  }

  static guest(glue: Glue, options: Boundary): Side {
    const memory = options.memory;
    return new Side(glue, options, false, memory ? glue.module.importMemory(memory) : NO_INDEX);
  }

  static host(glue: Glue, readsInPlace: bool): Side {
    return new Side(glue, null, readsInPlace, NO_INDEX);
  }

  /** What it does not read in place, it keeps until it frees it. */
  static embedder(glue: Glue, readsInPlace: bool): Side {
    return new Side(glue, null, readsInPlace, NO_INDEX, true);
  }

  get isHost(): bool {
    return this.options === null;
  }

  get owner(): ComponentInstance | null {
    return this.isHost ? null : this.options!.owner;
  }

  layoutOf(type: Type): Layout {
    return type.layout(this.isHost, this.isEmbedder);
  }

  /** What `load` and `store` take first. */
  pushAddress(code: Code, local: i32, offset: u32): void {
    code.get(local);
    if (this.isHost && offset !== 0) code.long(offset).op(Numeric.I64Add);
  }

  /** Fewer bytes than the type has are padded with zeros. */
  load(code: Code, type: ValueType, bytes: u32, offset: u32): void {
    if (this.isHost) {
      code.call(this.glue.module.importPrivilege(PrivilegeKind.Load, bytes, signatureOf([ValueType.I64], [type])));
      return;
    }
    const whole = MemoryOpcode.I32Load + ValueType.I32 - type;
    this.access(code, bytes === 1 ? MemoryOpcode.Load8 : bytes === 2 ? MemoryOpcode.Load16 : whole, offset);
  }

  store(code: Code, type: ValueType, bytes: u32, offset: u32): void {
    if (this.isHost) {
      code.call(this.glue.module.importPrivilege(PrivilegeKind.Store, bytes, signatureOf([ValueType.I64, type], [])));
      return;
    }
    const whole = MemoryOpcode.I32Store + ValueType.I32 - type;
    this.access(code, bytes === 1 ? MemoryOpcode.Store8 : bytes === 2 ? MemoryOpcode.Store16 : whole, offset);
  }

  /** A memory never moves, so the address stays good. */
  pushAbsolute(code: Code, pointer: i32): Code {
    code.get(pointer);
    if (this.isHost) return code;
    const base = this.glue.module.importPrivilege(
      PrivilegeKind.MemoryAddress,
      this.memory,
      signatureOf([], [ValueType.I64]),
    );
    return code.op(Numeric.ZeroExtend).call(base).op(Numeric.I64Add);
  }

  /** Of the pointer in a local. */
  checkAlignment(code: Code, pointer: i32, alignment: u32): void {
    if (this.isHost || alignment === 1) return;
    this.glue.trapIf(
      code
        .get(pointer)
        .int(alignment - 1)
        .op(Numeric.I32And),
      Violation.UnalignedPointer,
    );
  }

  /** Pops an `i64`: the bytes that must lie at the pointer. */
  checkBounds(code: Code, pointer: i32, violation: Violation): void {
    if (this.isHost) {
      code.op(Opcode.Drop);
      return;
    }
    code.get(pointer).op(Numeric.ZeroExtend).op(Numeric.I64Add);
    code
      .op(Opcode.MemorySize)
      .number(this.memory)
      .op(Numeric.ZeroExtend)
      .long(this.options!.memory!.limits.pageShift)
      .op(Numeric.I64ShiftLeft);
    this.glue.trapIf(code.op(Numeric.I64Above), violation);
  }

  /** Takes the arguments of `realloc`, and gives room that is aligned and in bounds. */
  callRealloc(code: Code): Code {
    const word = ValueType.I32;
    const signature = signatureOf([this.addressType, word, word, word], [this.addressType]);
    return code.call(this.glue.request(`realloc ${this.key}`, signature, "canon realloc", new ReallocTask(this)));
  }

  private access(code: Code, opcode: i32, offset: u32): void {
    code.op(opcode).number(HAS_MEMORY_INDEX).number(this.memory).number(offset);
  }
}

const enum ReallocParameter {
  Old,
  OldBytes,
  Alignment,
  Bytes,
}

class ReallocTask extends Task {
  constructor(private readonly side: Side) {
    super();
  }

  write(glue: Glue, code: Code): void {
    const options = this.side.options;
    if (!options) {
      const isKept = this.side.isEmbedder && !this.side.readsInPlace;
      if (isKept) glue.pushInstance(code);
      else glue.pushState(code);
      code.get(ReallocParameter.Old).get(ReallocParameter.OldBytes).get(ReallocParameter.Bytes);
      glue.callRuntime(code, isKept ? RuntimeFunction.embedderReallocate : RuntimeFunction.componentReallocate);
      return;
    }
    for (let i = 0; i <= ReallocParameter.Bytes; i++) code.get(i);
    glue.callBack(code, options.owner, options.realloc!, code.signature);
    const pointer = code.keep(ValueType.I32);
    code.get(pointer).get(ReallocParameter.Alignment).int(1).op(Numeric.I32Subtract).op(Numeric.I32And);
    glue.trapIf(code, Violation.UnalignedAllocation);
    this.side.checkBounds(
      code.get(ReallocParameter.Bytes).op(Numeric.ZeroExtend),
      pointer,
      Violation.AllocationOutOfBounds,
    );
    code.get(pointer);
  }
}

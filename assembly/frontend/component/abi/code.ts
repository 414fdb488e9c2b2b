// Writes the body of one function in WebAssembly. Each method appends an instruction, and returns the writer.

import { ByteWriter } from "../../../support/byte-writer";
import { FunctionType, NO_INDEX, ValueType } from "../../wasm/module/module";
import { Opcode } from "../../wasm/scan/opcodes";

/** The numeric instructions that the canonical ABI needs. */
export const enum Numeric {
  I32IsZero = 0x45,
  I32Equal = 0x46,
  I32Below = 0x49,
  I32AboveOrEqual = 0x4f,
  I64IsZero = 0x50,
  I64NotEqual = 0x52,
  I64Above = 0x56,
  I32Add = 0x6a,
  I32Subtract = 0x6b,
  I32And = 0x71,
  I32Or = 0x72,
  I32Xor = 0x73,
  I32ShiftRight = 0x76,
  I64Add = 0x7c,
  I64Subtract = 0x7d,
  I64Multiply = 0x7e,
  I64ShiftLeft = 0x86,
  Wrap = 0xa7,
  SignExtend = 0xac,
  ZeroExtend = 0xad,
  F32Bits = 0xbc,
  F64Bits = 0xbd,
  BitsToF32 = 0xbe,
  BitsToF64 = 0xbf,
  I32Extend8 = 0xc0,
  I32Extend16 = 0xc1,
}

const EMPTY_BLOCK: u32 = 0x40;
const PADDED_INDEX_BYTES: i32 = 5;

/** A function that the code may call. Imports come first, so its index is known only when all code has been written. */
export class Callee {
  index: i32 = NO_INDEX;

  constructor(readonly signature: FunctionType) {}
}

export class Code {
  private readonly instructions: ByteWriter = new ByteWriter();
  /** The parameters' too. */
  private readonly locals: ValueType[] = [];
  private readonly callees: Callee[] = [];
  private readonly callOffsets: i32[] = [];
  /** What is called on entry, and the local that keeps its result. */
  private prologue: Callee | null = null;
  private prologueResult: i32 = NO_INDEX;

  constructor(readonly signature: FunctionType) {
    for (let i = 0; i < signature.parameters.length; i++) this.locals.push(signature.parameters[i]);
  }

  get size(): i32 {
    return this.instructions.length;
  }

  addLocal(type: ValueType): i32 {
    return this.locals.push(type) - 1;
  }

  /** Moves the value on top of the stack to a new local, and returns that. */
  keep(type: ValueType): i32 {
    const local = this.addLocal(type);
    this.set(local);
    return local;
  }

  typeOf(local: i32): ValueType {
    return this.locals[local];
  }

  op(opcode: i32): Code {
    this.instructions.byte(opcode);
    return this;
  }

  number(value: u32): Code {
    this.instructions.unsignedLeb(value);
    return this;
  }

  get(local: i32): Code {
    return this.op(Opcode.LocalGet).number(local);
  }

  set(local: i32): Code {
    return this.op(Opcode.LocalSet).number(local);
  }

  tee(local: i32): Code {
    return this.op(Opcode.LocalTee).number(local);
  }

  getGlobal(global: i32): Code {
    return this.op(Opcode.GlobalGet).number(global);
  }

  setGlobal(global: i32): Code {
    return this.op(Opcode.GlobalSet).number(global);
  }

  constant(type: ValueType, value: i64): Code {
    this.op(type === ValueType.I64 ? Opcode.I64Const : Opcode.I32Const);
    this.instructions.signedLeb(type === ValueType.I64 ? value : (value as i32 as i64));
    return this;
  }

  int(value: i32): Code {
    return this.constant(ValueType.I32, value);
  }

  long(value: i64): Code {
    return this.constant(ValueType.I64, value);
  }

  /** A block, loop or if with no parameters and no results. */
  open(opcode: Opcode): Code {
    return this.op(opcode).op(EMPTY_BLOCK);
  }

  end(): Code {
    return this.op(Opcode.End);
  }

  call(callee: Callee): Code {
    this.op(Opcode.Call);
    this.callees.push(callee);
    this.callOffsets.push(this.instructions.length);
    this.instructions.zeros(PADDED_INDEX_BYTES);
    return this;
  }

  /** Pushes the result of a function that is called just once, on entry. There can be one such. */
  getOnce(callee: Callee): Code {
    if (!this.prologue) this.prologueResult = this.addLocal(callee.signature.results[0]);
    this.prologue = callee;
    return this.get(this.prologueResult);
  }

  /** Turns the value on top of the stack into one with the same bits, cut off or padded with zeros. */
  coerce(from: ValueType, to: ValueType): Code {
    if (from === to) return this;
    const isFromWide = from === ValueType.I64 || from === ValueType.F64;
    const isToWide = to === ValueType.I64 || to === ValueType.F64;
    if (from === ValueType.F32 || from === ValueType.F64) this.op(isFromWide ? Numeric.F64Bits : Numeric.F32Bits);
    if (isFromWide !== isToWide) this.op(isToWide ? Numeric.ZeroExtend : Numeric.Wrap);
    if (to === ValueType.F32 || to === ValueType.F64) this.op(isToWide ? Numeric.BitsToF64 : Numeric.BitsToF32);
    return this;
  }

  /** Runs what follows, up to `endCounting`, once for each that an `i64` local counts down. */
  beginCounting(count: i32): Code {
    this.open(Opcode.Block).open(Opcode.Loop);
    return this.get(count).op(Numeric.I64IsZero).op(Opcode.BranchIf).number(1);
  }

  endCounting(count: i32): Code {
    return this.advance(count, -1).op(Opcode.Branch).number(0).end().end();
  }

  advance(local: i32, step: i64): Code {
    const type = this.typeOf(local);
    return this.get(local)
      .constant(type, step)
      .op(type === ValueType.I64 ? Numeric.I64Add : Numeric.I32Add)
      .set(local);
  }

  /** Appends the body with its size, once every callee has its index. */
  encode(section: ByteWriter): void {
    const instructions = this.instructions;
    for (let i = 0; i < this.callees.length; i++) {
      for (let j = 0; j < PADDED_INDEX_BYTES; j++) {
        const bits = (this.callees[i].index >> (7 * j)) & 0x7f;
        instructions.patch<u8>(this.callOffsets[i] + j, (j + 1 < PADDED_INDEX_BYTES ? bits | 0x80 : bits) as u8);
      }
    }
    const head = new ByteWriter();
    const first = this.signature.parameters.length;
    head.unsignedLeb(this.locals.length - first);
    for (let i = first; i < this.locals.length; i++) {
      head.byte(1);
      head.byte(this.locals[i]);
    }
    const prologue = this.prologue;
    if (prologue) {
      head.byte(Opcode.Call);
      head.unsignedLeb(prologue.index);
      head.byte(Opcode.LocalSet);
      head.unsignedLeb(this.prologueResult);
    }
    section.unsignedLeb(head.length + instructions.length + 1);
    section.bytes(head.start, head.length);
    section.bytes(instructions.start, instructions.length);
    section.byte(Opcode.End);
  }
}

// Constant expressions: the values of globals, and the offsets and items of segments.

import { ByteReader } from "../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { Feature, refuse } from "./features";
import { readFunctionReference, readIndex } from "./indices";
import { Initializer, InitializerKind, Module, NO_INDEX, ValueType } from "./module";
import { readNullType, typeName } from "./types";

const enum ConstantOpcode {
  End = 0x0b,
  GlobalGet = 0x23,
  I32Const = 0x41,
  I64Const = 0x42,
  F32Const = 0x43,
  F64Const = 0x44,
  I32Add = 0x6a,
  I32Sub = 0x6b,
  I32Mul = 0x6c,
  I64Add = 0x7c,
  I64Sub = 0x7d,
  I64Mul = 0x7e,
  RefNull = 0xd0,
  RefFunc = 0xd2,
  GarbageCollectionPrefix = 0xfb,
  SimdPrefix = 0xfd,
}

export class InitializerReader {
  // The value that the latest instruction pushed. Without extended constants, no instruction pops one.
  private type: ValueType = ValueType.Unknown;
  private kind: InitializerKind = InitializerKind.Constant;
  private value: u64 = 0;

  constructor(private readonly module: Module) {}

  /** Reads an expression, with its `end`, that must give one value of type `expected`. */
  read(reader: ByteReader, expected: ValueType): Initializer {
    const offset = reader.offset;
    let valueCount = 0;
    for (; !hasFailed() && reader.peek() !== (ConstantOpcode.End as u32); valueCount++) this.readInstruction(reader);
    reader.byte();
    if (valueCount !== 1 || this.type !== expected) {
      const found = valueCount === 1 ? typeName(this.type) : `${valueCount} values`;
      fail(FailureKind.Invalid, `type mismatch: expected a constant ${typeName(expected)}, found ${found}`, offset);
    }
    return new Initializer(this.kind, this.value);
  }

  private readInstruction(reader: ByteReader): void {
    const offset = reader.offset;
    const opcode = reader.byte() as i32;
    switch (opcode) {
      case ConstantOpcode.I32Const:
        this.push(ValueType.I32, reader.signed(32) as u32);
        break;
      case ConstantOpcode.I64Const:
        this.push(ValueType.I64, reader.signed(64));
        break;
      case ConstantOpcode.F32Const:
        this.push(ValueType.F32, reader.fixed<u32>());
        break;
      case ConstantOpcode.F64Const:
        this.push(ValueType.F64, reader.fixed<u64>());
        break;
      case ConstantOpcode.RefNull:
        this.push(readNullType(reader), 0);
        break;
      case ConstantOpcode.RefFunc:
        this.push(ValueType.FuncRef, readFunctionReference(reader, this.module), InitializerKind.Function);
        break;
      case ConstantOpcode.GlobalGet:
        this.pushGlobal(readIndex(reader, this.module.globals.length, "global"), offset);
        break;
      case ConstantOpcode.I32Add:
      case ConstantOpcode.I32Sub:
      case ConstantOpcode.I32Mul:
      case ConstantOpcode.I64Add:
      case ConstantOpcode.I64Sub:
      case ConstantOpcode.I64Mul:
        refuse(Feature.ExtendedConstants, offset);
        break;
      case ConstantOpcode.GarbageCollectionPrefix:
        refuse(Feature.GarbageCollection, offset);
        break;
      case ConstantOpcode.SimdPrefix:
        refuse(Feature.Simd, offset);
        break;
      default:
        if (isAssignedOpcode(opcode)) fail(FailureKind.Invalid, "constant expression required", offset);
        else fail(FailureKind.Malformed, `illegal opcode 0x${opcode.toString(16)}`, offset);
    }
  }

  private push(type: ValueType, value: u64, kind: InitializerKind = InitializerKind.Constant): void {
    this.type = type;
    this.kind = kind;
    this.value = value;
  }

  private pushGlobal(index: i32, offset: i32): void {
    if (index === NO_INDEX) return;
    const global = this.module.globals[index];
    if (global.isMutable) fail(FailureKind.Invalid, `constant expression required: global ${index} is mutable`, offset);
    // A global that the module defines stands for its own initializer, so only imports are left to be read at launch.
    const definition = global.initializer;
    if (definition) this.push(global.type, definition.value, definition.kind);
    else this.push(global.type, index, InitializerKind.Global);
  }
}

/** Whether some instruction of WebAssembly 3.0, threads or legacy exceptions starts with this byte. */
function isAssignedOpcode(opcode: i32): bool {
  if (opcode <= 0xc4)
    return opcode !== 0x16 && opcode !== 0x17 && opcode !== 0x1d && opcode !== 0x1e && opcode !== 0x27;
  return (opcode >= 0xd0 && opcode <= 0xd6) || (opcode >= 0xfb && opcode <= 0xfe);
}

// Constant expressions: the values of globals, and the offsets and items of segments.

import { Arithmetic, calculate } from "../../../model/abi/arithmetic";
import { ConstructionKind } from "../../../model/abi/construction";
import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../../support/failure";
import { ConstantTyping, GcOpcode, isExternal } from "./gc-types";
import { readFunctionReference, readIndex } from "./indices";
import { Computation, Initializer, InitializerKind, Module, NO_INDEX, ValueType } from "./module";
import { isSubtype, nonNull, readNullType, referenceTo, typeName } from "./types";
import { VectorOpcode } from "./vector-opcodes";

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
  private readonly types: ValueType[] = [];
  private readonly typing: ConstantTyping = new ConstantTyping();
  private readonly values: Initializer[] = [];

  constructor(private readonly module: Module) {}

  /** Reads an expression, with its `end`, that must give one value of type `expected`. */
  read(reader: ByteReader, expected: ValueType): Initializer {
    const offset = reader.offset;
    while (!hasFailed() && reader.peek() !== (ConstantOpcode.End as u32)) this.readInstruction(reader);
    reader.byte();
    const count = this.types.length;
    if (count > 1) fail(FailureKind.Invalid, `type mismatch: expected one constant, found ${count} values`, offset);
    return this.pop(expected, offset);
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
        this.push(readNullType(reader, this.module), 0);
        break;
      case ConstantOpcode.RefFunc:
        this.pushFunction(readFunctionReference(reader, this.module));
        break;
      case ConstantOpcode.GlobalGet:
        this.pushGlobal(readIndex(reader, this.module.globals.length, "global"), offset);
        break;
      case ConstantOpcode.I32Add:
      case ConstantOpcode.I32Sub:
      case ConstantOpcode.I32Mul:
        this.calculate(ValueType.I32, (opcode - ConstantOpcode.I32Add) as Arithmetic, offset);
        break;
      case ConstantOpcode.I64Add:
      case ConstantOpcode.I64Sub:
      case ConstantOpcode.I64Mul:
        this.calculate(ValueType.I64, (opcode - ConstantOpcode.I64Add) as Arithmetic, offset);
        break;
      case ConstantOpcode.GarbageCollectionPrefix:
        this.readGcInstruction(reader, offset);
        break;
      case ConstantOpcode.SimdPrefix:
        this.readVector(reader, offset);
        break;
      default:
        if (isAssignedOpcode(opcode)) fail(FailureKind.Invalid, "constant expression required", offset);
        else fail(FailureKind.Malformed, `illegal opcode 0x${opcode.toString(16)}`, offset);
    }
  }

  private push(
    type: ValueType,
    value: u64,
    kind: InitializerKind = InitializerKind.Constant,
    upperHalf: u64 = 0,
  ): void {
    this.types.push(type);
    this.values.push(new Initializer(kind, value, upperHalf));
  }

  private readVector(reader: ByteReader, offset: i32): void {
    if (reader.unsigned32() !== (VectorOpcode.Const as u32))
      fail(FailureKind.Invalid, "constant expression required", offset);
    const low = reader.fixed<u64>();
    this.push(ValueType.V128, low, InitializerKind.Constant, reader.fixed<u64>());
  }

  private pop(expected: ValueType, offset: i32): Initializer {
    const isEmpty = this.types.length === 0;
    const type = isEmpty ? ValueType.Unknown : this.types.pop();
    if (isEmpty || !isSubtype(this.module, type, expected)) {
      const found = isEmpty ? "no value" : typeName(type);
      fail(FailureKind.Invalid, `type mismatch: expected a constant ${typeName(expected)}, found ${found}`, offset);
    }
    return isEmpty ? new Initializer(InitializerKind.Constant, 0) : this.values.pop();
  }

  private calculate(type: ValueType, operation: Arithmetic, offset: i32): void {
    this.module.hasConstantArithmetic = true;
    const right = this.pop(type, offset);
    const left = this.pop(type, offset);
    if (left.kind === InitializerKind.Constant && right.kind === InitializerKind.Constant) {
      const bits = calculate(operation, left.value, right.value);
      this.push(type, type === ValueType.I32 ? (bits as u32 as u64) : bits);
    } else {
      const count = this.module.computations.push(new Computation(operation, left, right));
      this.push(type, count - 1, InitializerKind.Computed);
    }
  }

  private readGcInstruction(reader: ByteReader, offset: i32): void {
    const top = this.types.length > 0 ? this.types[this.types.length - 1] : ValueType.Unknown;
    const typing = this.typing;
    this.module.hasGcConstants = true;
    const opcode = reader.unsigned32() as GcOpcode;
    if (!typing.read(reader, this.module, opcode, top)) {
      fail(FailureKind.Invalid, "constant expression required", offset);
      return;
    }
    const operands: Initializer[] = [];
    for (let i = typing.operandCount - 1; i >= 0 && !hasFailed(); i--) {
      const operand = this.pop(typing.operand(i), offset);
      const isStored = opcode < GcOpcode.AnyFromExtern && isExternal(typing.operand(i));
      operands.push(isStored ? this.convert(ConstructionKind.AnyFromExtern, operand) : operand);
    }
    if (hasFailed()) return;
    this.types.push(typing.result);
    this.values.push(this.construct(opcode, operands.reverse()));
  }

  private construct(opcode: GcOpcode, operands: Initializer[]): Initializer {
    if (opcode === GcOpcode.AnyFromExtern) return this.convert(ConstructionKind.AnyFromExtern, operands[0]);
    if (opcode === GcOpcode.ExternFromAny) return this.convert(ConstructionKind.ExternFromAny, operands[0]);
    if (opcode === GcOpcode.RefI31) {
      if (operands[0].kind !== InitializerKind.Constant)
        return this.module.construct(ConstructionKind.I31, NO_INDEX, operands);
      return new Initializer(InitializerKind.Constant, (((operands[0].value as u32) << 1) | 1) as u64);
    }
    const typeIndex = this.typing.type!.canonicalIndex;
    if (opcode <= GcOpcode.StructNewDefault) return this.module.construct(ConstructionKind.Struct, typeIndex, operands);
    const isListed = opcode === GcOpcode.ArrayNewFixed;
    const length = isListed ? new Initializer(InitializerKind.Constant, operands.length) : operands.pop();
    operands.unshift(length);
    return this.module.construct(
      isListed ? ConstructionKind.ListedArray : ConstructionKind.FilledArray,
      typeIndex,
      operands,
    );
  }

  /** Null is the same in both hierarchies. */
  private convert(kind: ConstructionKind, operand: Initializer): Initializer {
    const isNull = operand.kind === InitializerKind.Constant && operand.value === 0;
    return isNull ? operand : this.module.construct(kind, NO_INDEX, [operand]);
  }

  private pushFunction(index: i32): void {
    if (index === NO_INDEX) return;
    this.push(nonNull(referenceTo(this.module.typeOfFunction(index))), index, InitializerKind.Function);
  }

  private pushGlobal(index: i32, offset: i32): void {
    if (index === NO_INDEX) return;
    const global = this.module.globals[index];
    if (global.isMutable) fail(FailureKind.Invalid, `constant expression required: global ${index} is mutable`, offset);
    // A global that the module defines stands for its own initializer, so only imports are left to be read at launch.
    const definition = global.initializer;
    if (definition) this.module.hasGcConstants = true;
    if (definition) this.push(global.type, definition.value, definition.kind, definition.upperHalf);
    else this.push(global.type, index, InitializerKind.Global);
  }
}

/** Whether some instruction of WebAssembly 3.0, threads or legacy exceptions starts with this byte. */
function isAssignedOpcode(opcode: i32): bool {
  if (opcode <= 0xc4)
    return opcode !== 0x16 && opcode !== 0x17 && opcode !== 0x1d && opcode !== 0x1e && opcode !== 0x27;
  return (opcode >= 0xd0 && opcode <= 0xd6) || (opcode >= 0xfb && opcode <= 0xfe);
}

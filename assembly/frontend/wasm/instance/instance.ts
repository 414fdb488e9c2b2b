// Builds the graph for everything that goes through the instance: globals, memories, tables and calls. The instance is
// a value in the graph: a parameter, or an operator that the back end folds into addresses.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { Environment } from "../../../ir/builder/environment";
import { binary, compare, compareWithConstant, confine, unary, withConstant } from "../../../ir/builder/fold";
import { vectorConstant } from "../../../ir/builder/vectors";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Access, AliasClass, Signature, Type } from "../../../ir/graph/type";
import {
  CLOSED_MEMORY_ADDRESS,
  FunctionRecord,
  MemoryRecord,
  PAGE_BYTES,
  TableRecord,
  TypeRecord,
} from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { Trap } from "../../../model/abi/trap";
import { Check } from "../../../model/checks";
import { HeapPlace, ImportForm, InstancePlace, MemoryPlace, ReferenceForm } from "../../../model/code-model";
import { allocate } from "../../../support/arena";
import { hasFailed } from "../../../support/failure";
import { DefinedType, InitializerKind, ValueType } from "../module/module";
import { Privilege, PrivilegeKind } from "../module/privilege";
import { depthOf } from "../module/types";
import { machineType } from "../scan/opcodes";
import { buildBridgeImport } from "./bridge-imports";
import { ModuleContext } from "./context";
import { callEmbedder } from "./embedder-call";
import { closedSignatureId } from "./instance-layout";
import { buildIntrinsic } from "./intrinsics";
import { closedHeader } from "./shapes";

const REFERENCE_BYTES: i64 = 8;

@unmanaged
export class Instance {
  private environment: Environment;
  private context: ModuleContext;
  private parameter: Node | null;
  /** Set where the first memory has a fixed place, or one behind the instance. */
  private fixedMemoryBase: Node | null;

  static create(environment: Environment, context: ModuleContext): Instance {
    const instance = allocate<Instance>();
    instance.environment = environment;
    instance.context = context;
    const model = context.model;
    if (model.takesInstance) instance.parameter = environment.parameter(0);
    if (model.memory === MemoryPlace.Fixed) instance.fixedMemoryBase = environment.unplaced(Op.MemoryBase, Type.I64, 0);
    const distance = context.layout.memoryDistance;
    if (distance !== 0)
      instance.fixedMemoryBase = environment.floating(
        Op.MemoryBehind,
        Type.I64,
        0,
        distance,
        instance.parameter,
        null,
        null,
      );
    return instance;
  }

  /** An instance in front of its memory is reached from that, so that only one of the two takes a register. */
  get address(): Node {
    const distance = this.context.layout.memoryDistance as i64;
    if (distance !== 0) return withConstant(this.environment, Op.Add, this.fixedMemoryBase!, -distance);
    const parameter = this.parameter;
    return parameter ? parameter : this.environment.floating(Op.InstanceAddress, Type.I64, 0, 0, null, null, null);
  }

  getGlobal(index: i32): Node {
    const environment = this.environment;
    const global = this.context.module.globals[index];
    const type = machineType(global.type);
    const initializer = global.initializer;
    if (global.isMutable) return environment.load(type, Access.Whole, this.globalAddress(index), 0, AliasClass.Globals);
    if (initializer && initializer.kind === InitializerKind.Constant) {
      if (type === Type.V128) return vectorConstant(environment, initializer.value, initializer.upperHalf);
      return environment.constant(type, initializer.value);
    }
    const objects = this.context.layout.constantObjects;
    if (initializer && objects.isKnown(initializer)) return environment.constant(type, objects.bitsOf(initializer));
    return environment.loadImmutable(type, this.globalAddress(index), 0);
  }

  /** A module with no objects of its own may be running when the heap is made. */
  get heapBase(): Node {
    const environment = this.environment;
    const offset = offsetof<InstanceHeader>("heapBase") as u32;
    if (this.context.model.heap === HeapPlace.Zero) return environment.constant(Type.I64, 0);
    if (this.context.module.hasObjects) return environment.loadImmutable(Type.I64, this.address, offset);
    return environment.load(Type.I64, Access.Whole, this.address, offset);
  }

  /** That of the objects of a struct or array type. */
  header(type: DefinedType): Node {
    if (this.context.model.ownsHeap) return this.environment.constant(Type.I32, closedHeader(type));
    return this.environment.loadImmutable(Type.I32, this.address, this.context.layout.header(type));
  }

  setGlobal(index: i32, value: Node): void {
    this.environment.store(Access.Whole, this.globalAddress(index), 0, value, AliasClass.Globals);
  }

  memoryRecord(index: i32): Node {
    return this.locate(this.context.layout.memory(index), this.context.module.pointsToMemory(index));
  }

  /** The base for `load_memory` and `store_memory`. */
  @inline
  memoryBase(index: i32): Node {
    const fixed = this.fixedMemoryBase;
    return fixed && index === 0 ? fixed : this.findMemoryBase(index);
  }

  /** The same as a number, to compute with. */
  memoryAddress(index: i32): Node {
    const base = this.memoryBase(index);
    if (base.op !== Op.MemoryBase) return base;
    if (this.context.model.hasMemoryRegister) return this.findMemoryBase(index);
    return this.environment.constant(Type.I64, CLOSED_MEMORY_ADDRESS);
  }

  /** An I64. Of a shared memory, it is read in order with all other atomic accesses. */
  memoryPages(index: i32): Node {
    const limits = this.context.module.memories[index];
    const length = limits.isShared ? this.sharedLength(index) : this.memoryLength(index);
    return withConstant(this.environment, Op.ShiftRightUnsigned, length, limits.pageShift);
  }

  /**
   * An I64. Another thread's growth need only show once this one has synchronized with it. That takes a call or an atomic
   * operator, and no load is reused across those.
   */
  memoryLength(index: i32): Node {
    const offset = offsetof<MemoryRecord>("byteLength") as u32;
    return this.environment.load(Type.I64, Access.Whole, this.memoryRecord(index), offset, AliasClass.Lengths);
  }

  /** What `check_bounds` compares with. */
  memoryBound(index: i32): Node {
    return index === 0 && this.context.layout.memoryDistance !== 0 ? this.memoryBase(0) : this.memoryLength(index);
  }

  /** An I64 that never changes: the memory's reservation, less its spare page. */
  memoryCapacity(index: i32): Node {
    const offset = offsetof<MemoryRecord>("reservedBytes") as u32;
    const reserved = this.environment.loadImmutable(Type.I64, this.memoryRecord(index), offset);
    return withConstant(this.environment, Op.Subtract, reserved, PAGE_BYTES);
  }

  tableRecord(index: i32): Node {
    return this.locate(this.context.layout.table(index), index < this.context.module.importedTableCount);
  }

  tableLength(index: i32): Node {
    if (this.context.layout.inlineElements[index] !== 0) {
      return this.environment.constant(Type.I32, this.context.module.tables[index].limits.minimum);
    }
    return this.environment.load(
      Type.I32,
      Access.Whole,
      this.tableRecord(index),
      offsetof<TableRecord>("length") as u32,
      AliasClass.Tables,
    );
  }

  /** The address of a table's element, behind a check of its bounds. */
  elementAddress(table: i32, index: Node, trap: Trap): Node {
    const environment = this.environment;
    const isWide = this.context.module.tables[table].limits.addressType === ValueType.I64;
    const length = this.tableLength(table);
    const bound = isWide ? unary(environment, Op.ZeroExtend32, Type.I64, length) : length;
    environment.trapIf(compare(environment, Condition.AboveOrEqual, index, bound), trap);
    const inline = this.context.layout.inlineElements[table];
    const field = offsetof<TableRecord>("elements") as u32;
    const start =
      inline !== 0
        ? this.address
        : environment.load(Type.I64, Access.Whole, this.tableRecord(table), field, AliasClass.Tables);
    const checked = this.context.model.makes(Check.Speculation) ? confine(environment, index, bound) : index;
    const wideIndex = isWide ? checked : unary(environment, Op.ZeroExtend32, Type.I64, checked);
    const offset = withConstant(environment, Op.Multiply, wideIndex, REFERENCE_BYTES);
    // The constant comes last, where an access takes it for its offset.
    return withConstant(environment, Op.Add, binary(environment, Op.Add, start, offset), inline);
  }

  tagAddress(index: i32): Node {
    return this.locate(this.context.layout.tag(index), index < this.context.module.importedTagCount);
  }

  functionReference(index: i32): Node {
    const context = this.context;
    if (this.refersToRecords) return this.locate(context.layout.function(index), false);
    const signatureId = closedSignatureId(context.module, context.module.functionTypes[index]) as i64;
    const code = this.environment.symbolAddress(symbolFor(SymbolKind.Function, index));
    const distance = withConstant(
      this.environment,
      Op.And,
      binary(this.environment, Op.Subtract, code, this.referenceBase),
      u32.MAX_VALUE,
    );
    return withConstant(this.environment, Op.Or, distance, signatureId << 32);
  }

  /** Like the other calls, this replaces the arguments on top of the stack with the results. */
  call(index: i32, isTail: bool = false): void {
    const environment = this.environment;
    const context = this.context;
    const signature = context.signatureOfFunction(index);
    const model = context.model;
    const isImport = context.module.importedFunctionCount > index;
    if (isImport && model.imports === ImportForm.Record) {
      callRecord(environment, signature, this.functionReference(index), isTail);
    } else if (isImport && model.imports === ImportForm.Intrinsic) {
      if (context.module.imports[index].moduleName !== "intrinsics") buildBridgeImport(environment, context, index);
      else buildIntrinsic(environment, context.importNames[index], signature, context);
    } else if (isImport && context.module.isBuiltInPlace(index) && environment.isReachable) {
      if (context.module.callsEmbedder(index)) callEmbedder(environment, this.address, index, signature);
      else this.usePrivilege(context.module.privileges[index], signature);
    } else {
      if (model.takesInstance) environment.insertBelow(signature.parameters.length - 1, this.address);
      environment.call(signature, symbolFor(SymbolKind.Function, index), isTail);
    }
  }

  callIndirect(typeIndex: i32, table: i32, index: Node, isTail: bool = false): void {
    const signature = this.context.signatureOf(typeIndex);
    const target = this.checkCallee(typeIndex, table, index);
    if (this.refersToRecords) callRecord(this.environment, signature, target, isTail, this.ownerOfAll(table));
    else this.environment.callIndirect(signature, target, isTail);
  }

  /** Traps unless the table has a function of the type there. Gives its record, or in a closed world its code. */
  checkCallee(typeIndex: i32, table: i32, index: Node): Node {
    const environment = this.environment;
    const element = this.elementAddress(table, index, Trap.UndefinedElement);
    const isRecord = this.refersToRecords;
    const target = environment.load(Type.I64, isRecord ? Access.Whole : Access.Signed32, element, 0, AliasClass.Tables);
    environment.trapIf(compareWithConstant(environment, Condition.Equal, target, 0), Trap.UninitializedElement);
    if (isRecord) this.checkTypeRecord(typeIndex, target);
    else this.checkSignatureId(typeIndex, element);
    return isRecord ? target : this.codeAt(target);
  }

  /** The reference is not null, and has the type. */
  callReference(typeIndex: i32, reference: Node, isTail: bool = false): void {
    const environment = this.environment;
    const signature = this.context.signatureOf(typeIndex);
    if (this.refersToRecords) callRecord(environment, signature, reference, isTail);
    else
      environment.callIndirect(
        signature,
        this.codeAt(unary(environment, Op.SignExtend32, Type.I64, unary(environment, Op.Wrap, Type.I32, reference))),
        isTail,
      );
  }

  /** `result` is for one that gives a reference. */
  callRuntime(callee: RuntimeFunction, result: Type = Type.None): void {
    callRuntime(this.environment, this.context, callee, result);
  }

  private usePrivilege(privilege: Privilege, signature: Signature): void {
    const environment = this.environment;
    const stack = environment.stack;
    const kind = privilege.kind;
    const operand = privilege.operand;
    const access = operand === 1 ? Access.Unsigned8 : operand === 2 ? Access.Unsigned16 : Access.Whole;
    if (kind === PrivilegeKind.CallRuntime) this.callRuntime(operand as RuntimeFunction);
    else if (kind === PrivilegeKind.InstanceAddress) stack.push(this.address);
    else if (kind === PrivilegeKind.MemoryAddress) stack.push(this.memoryAddress(operand));
    else if (kind === PrivilegeKind.Load) stack.push(environment.load(signature.results[0], access, stack.pop(), 0));
    else {
      const value = stack.pop();
      environment.store(access, stack.pop(), 0, value);
    }
  }

  /**
   * The instance of every function in the table, if that is known. One that comes from a record makes all that the callee
   * loads wait for the lookup, and in a chain of tail calls those waits add up.
   */
  private ownerOfAll(table: i32): Node | null {
    const content = this.environment.isReachable && !hasFailed() ? this.context.staticTable(table) : null;
    return content && !content.holdsImports ? this.address : null;
  }

  private codeAt(distance: Node): Node {
    return binary(this.environment, Op.Add, this.referenceBase, distance);
  }

  /** The static instance, which is the first thread's. */
  private get referenceBase(): Node {
    if (this.context.model.instance !== InstancePlace.Register) return this.address;
    return this.environment.symbolAddress(symbolFor(SymbolKind.Instance, 0));
  }

  private get refersToRecords(): bool {
    return this.context.model.references === ReferenceForm.Record;
  }

  /** The ids of a type's subtypes follow its own. */
  private checkSignatureId(typeIndex: i32, element: Node): void {
    const environment = this.environment;
    const type = this.context.module.types[typeIndex];
    const found = environment.load(Type.I32, Access.Whole, element, 4, AliasClass.Tables);
    const expected = environment.constant(Type.I32, type.signatureId);
    const differs = type.isFinal
      ? compare(environment, Condition.NotEqual, found, expected)
      : compareWithConstant(
          environment,
          Condition.AboveOrEqual,
          binary(environment, Op.Subtract, found, expected),
          type.subtypeCount,
        );
    environment.trapIf(differs, Trap.SignatureMismatch);
  }

  /** A subtype has the expected type in its list of supertypes, at that one's depth. */
  private checkTypeRecord(typeIndex: i32, record: Node): void {
    const environment = this.environment;
    const types = this.context.module.types;
    let found = environment.load(Type.I64, Access.Whole, record, offsetof<FunctionRecord>("type") as u32);
    if (!types[typeIndex].isFinal) {
      const depth = depthOf(this.context.module, types[typeIndex]);
      const foundDepth = environment.load(Type.I64, Access.Whole, found, offsetof<TypeRecord>("depth") as u32);
      environment.trapIf(compareWithConstant(environment, Condition.Below, foundDepth, depth), Trap.SignatureMismatch);
      found = environment.load(Type.I64, Access.Whole, found, (offsetof<TypeRecord>() as u32) + depth * 8);
    }
    // A plain load, which joins the comparison. An immutable one would hold a register between calls.
    const expected = environment.load(Type.I64, Access.Whole, this.address, this.context.layout.signature(typeIndex));
    environment.trapIf(compare(environment, Condition.NotEqual, found, expected), Trap.SignatureMismatch);
  }

  private globalAddress(index: i32): Node {
    return this.locate(this.context.layout.global(index), index < this.context.module.importedGlobalCount);
  }

  private sharedLength(index: i32): Node {
    const offset = offsetof<MemoryRecord>("byteLength") as i64;
    const address = withConstant(this.environment, Op.Add, this.memoryRecord(index), offset);
    return this.environment.atomic(Op.AtomicLoad, Type.I64, Access.Whole, address);
  }

  private findMemoryBase(index: i32): Node {
    const environment = this.environment;
    if (this.context.model.memory === MemoryPlace.RuntimeData)
      return environment.symbolAddress(symbolFor(SymbolKind.RuntimeData, 0));
    return environment.loadImmutable(Type.I64, this.memoryRecord(index), offsetof<MemoryRecord>("base") as u32);
  }

  /** The address of what has its place at `offset` in the instance. */
  private locate(offset: u32, isImported: bool): Node {
    const environment = this.environment;
    if (isImported) return environment.loadImmutable(Type.I64, this.address, offset);
    return withConstant(environment, Op.Add, this.address, offset);
  }
}

export function callRuntime(
  environment: Environment,
  context: ModuleContext,
  callee: RuntimeFunction,
  result: Type,
): void {
  const signature = context.runtimeSignature(callee, environment.stack, result);
  environment.call(signature, symbolFor(SymbolKind.RuntimeFunction, callee));
}

/** Calls the function of an open world's `FunctionRecord`, with its own instance before the arguments. */
export function callRecord(
  environment: Environment,
  signature: Signature,
  record: Node,
  isTail: bool = false,
  knownInstance: Node | null = null,
): void {
  const field = offsetof<FunctionRecord>("instance") as u32;
  const instance = knownInstance ? knownInstance : environment.load(Type.I64, Access.Whole, record, field);
  const code = environment.load(Type.I64, Access.Whole, record, offsetof<FunctionRecord>("code") as u32);
  environment.insertBelow(signature.parameters.length - 1, instance);
  environment.callIndirect(signature, code, isTail);
}

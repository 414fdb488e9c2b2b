// The state that the parts of the function decoder share. It is made anew for each body, so decoding is re-entrant.

import { Environment } from "../../../ir/builder/environment";
import { FrameLocals } from "../../../ir/builder/frame-locals";
import { Label } from "../../../ir/builder/label";
import { forkOnThrow } from "../../../ir/builder/try";
import { Node } from "../../../ir/graph/node";
import { Type } from "../../../ir/graph/type";
import { HeapType } from "../../../model/abi/type-bits";
import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { ModuleContext } from "../instance/context";
import { Instance } from "../instance/instance";
import { readTypeIndex } from "../module/indices";
import { Module, NO_INDEX, ValueType } from "../module/module";
import { firstOf, Immediate, Immediates, restOf } from "../scan/immediates";
import { machineType } from "../scan/opcodes";
import { Guidance } from "./guidance";
import { Inliner } from "./inliner";
import { Knowledge } from "./knowledge";
import { Operands } from "./operands";

/** Added to the type of a non-null local while it may not be read. It makes the type negative. */
export const UNSET_LOCAL: i32 = i32.MIN_VALUE;

@unmanaged
export class Body {
  context: ModuleContext;
  module: Module;
  reader: ByteReader;
  environment: Environment;
  operands: Operands;
  instance: Instance;
  knowledge: Knowledge;
  localTypes: Vector<ValueType>;
  /** Set where the environment cannot afford to keep all locals. */
  frameLocals: FrameLocals | null;
  /** See frame-base.ts. */
  frameBaseSetter: i32;
  inliner: Inliner;
  /** Set if it is being built in place of a call, behind which this stands. */
  callerReader: ByteReader | null;
  /** Where an exception from the instruction at hand goes, if not to the caller. */
  handler: Label | null;
  /** The non-null locals that have been set, in that order. Each is unset again when its construct ends. */
  setLocals: Vector<i32>;
  /** What the instruction at hand names, once `readDeclarations` has passed. */
  firstIndex: i32;
  secondIndex: i32;
  /** False if the body is only validated. */
  builds: bool;
  /** Whether its code counts for a profile. */
  counts: bool;
  /** Set where a profile has seen the function that is being compiled run. */
  guidance: Guidance | null;
  /** With either: what turns a file offset in this body into the number of a counter. */
  counterBias: i32;

  /** The first of the instruction at hand. */
  get counter(): i32 {
    return this.operands.offset + this.counterBias;
  }

  /** How often a profile has seen the call at hand made. */
  @inline
  get callCount(): f64 {
    return this.guidance ? this.guidance!.countAt(this.counter) : 0;
  }

  @inline
  get isInlined(): bool {
    return this.callerReader !== null;
  }

  /** Follows the call that has just been built, to a function with these results. */
  @inline
  completeCall(results: StaticArray<ValueType>, mayThrow: bool = true): void {
    this.operands.retype(this.operands.height, results);
    if (this.handler !== null && mayThrow) forkOnThrow(this.environment, this.handler!);
    this.knowledge.learnTop(this.operands, results.length);
  }

  @inline
  getLocal(local: i32): Node {
    return !this.frameLocals ? this.environment.locals.get(local) : this.frameLocals!.get(local);
  }

  @inline
  setLocal(local: i32, value: Node): void {
    if (!this.frameLocals) this.environment.locals.set(local, value);
    else this.frameLocals!.set(local, value);
  }

  machineTypeOfLocal(local: i32): Type {
    return machineType((this.localTypes[local] & ~UNSET_LOCAL) as ValueType);
  }

  markSet(local: i32): void {
    this.localTypes[local] = (this.localTypes[local] & ~UNSET_LOCAL) as ValueType;
    this.setLocals.push(local);
  }

  @inline
  unsetLocalsFrom(count: i32): void {
    while (this.setLocals.length > count) {
      const local = this.setLocals.pop();
      this.localTypes[local] = (this.localTypes[local] | UNSET_LOCAL) as ValueType;
    }
  }

  /** Reads an index into a space of `count` things. `NO_INDEX` after a failure. */
  @inline
  readIndex(count: i32, what: string): i32 {
    const index = this.reader.unsigned32();
    return index < (count as u32) ? index : this.rejectIndex(index, what);
  }

  /** Reads immediates that are all indices of what the module declares. Returns false on failure. */
  readDeclarations(immediates: Immediates): bool {
    this.firstIndex = this.readDeclaration(firstOf(immediates));
    if (restOf(immediates) !== 0) this.secondIndex = this.readDeclaration(firstOf(restOf(immediates)));
    return !hasFailed();
  }

  /** `NO_INDEX` after a failure. */
  readDeclaration(kind: Immediate): i32 {
    const module = this.module;
    switch (kind) {
      case Immediate.Function:
        return this.readIndex(module.functionCount, "function");
      case Immediate.FunctionType:
        return readTypeIndex(this.reader, module, HeapType.Func);
      case Immediate.Global:
        return this.readIndex(module.globals.length, "global");
      case Immediate.Table:
        return this.readIndex(module.tables.length, "table");
      case Immediate.Memory:
        return this.readIndex(module.memories.length, "memory");
      case Immediate.Elements:
        return this.readIndex(module.elementSegments.length, "elem segment");
      case Immediate.Data:
        if (!module.hasDataCount) this.reader.reject("data count section required");
        return this.readIndex(module.dataSegments.length, "data segment");
      default:
        return this.readIndex(module.tags.length, "tag");
    }
  }

  rejectIndex(index: u32, what: string): i32 {
    this.operands.reject(`unknown ${what} ${index}`);
    return NO_INDEX;
  }
}

// Builds the tests of a reference's type. Each is a few plain branches, for null, for an `i31` and on the object's header,
// less those that the known type decides. So the passes that decide any branch decide these too.

import { jumpWhen } from "../../../ir/builder/control";
import { Environment } from "../../../ir/builder/environment";
import { binary, compare, compareWithConstant, unary, withConstant } from "../../../ir/builder/fold";
import { Label } from "../../../ir/builder/label";
import { isSmall, loadField } from "../../../ir/builder/objects";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Likelihood, Op } from "../../../ir/graph/operator";
import { Access, AliasClass, Type } from "../../../ir/graph/type";
import {
  ANCESTORS_OFFSET,
  DEPTH_OFFSET,
  LAYOUT_BYTES,
  LAYOUTS_START,
  Layout,
  LayoutKind,
  LEAST_ANCESTORS,
} from "../../../model/abi/heap";
import { FunctionRecord, TypeRecord } from "../../../model/abi/instance";
import { Trap } from "../../../model/abi/trap";
import { CODE_MASK, definedIndexOf, HeapType } from "../../../model/abi/type-bits";
import { ReferenceForm } from "../../../model/code-model";
import { enables, Optimization } from "../../../model/optimizations";
import { allocateScaffolding } from "../../../support/arena";
import { closedHeader } from "../instance/shapes";
import { DefinedType, ValueType } from "../module/module";
import { depthOf, isDefaultable, isSubtype, nonNull, nullable } from "../module/types";
import { Body } from "./body";

/** Traps unless the reference has the type. `source` is its type on the stack. */
export function buildCast(body: Body, value: Node, source: ValueType, target: ValueType): void {
  Cast.create(body, value, null).check(source, target);
}

/** An I32 that says whether it has. `isTested`: nothing comes next but a branch on that. */
export function buildTypeTest(body: Body, value: Node, source: ValueType, target: ValueType, isTested: bool): Node {
  const environment = body.environment;
  const stack = environment.stack;
  if (!environment.isReachable) return environment.placeholder;
  const failure = Label.create(environment, stack.length, 0);
  const verdict = Label.create(environment, stack.length, 1);
  Cast.create(body, value, failure).check(source, target);
  stack.push(environment.constant(Type.I32, 1));
  verdict.jump(environment);
  failure.bind(environment);
  stack.push(environment.constant(Type.I32, 0));
  verdict.jump(environment);
  verdict.bind(environment);
  if (isTested && enables(body.context.optimizations, Optimization.JumpThreading)) verdict.expectTest(environment);
  return stack.pop();
}

/** Traps on null. Returns the reference's known type. */
export function checkNotNull(body: Body, value: Node, declared: ValueType): ValueType {
  const type = body.knowledge.typeOf(value, declared);
  if (isDefaultable(type)) {
    body.environment.trapIf(compareWithConstant(body.environment, Condition.Equal, value, 0), Trap.NullReference);
    body.knowledge.learn(value, nonNull(type));
  }
  return nonNull(type);
}

@unmanaged
class Cast {
  private body: Body;
  private environment: Environment;
  private value: Node;
  /** Null to trap. */
  private failure: Label | null;
  private success: Label;

  static create(body: Body, value: Node, failure: Label | null): Cast {
    const cast = allocateScaffolding<Cast>();
    cast.body = body;
    cast.environment = body.environment;
    cast.value = value;
    cast.failure = failure;
    cast.success = Label.create(body.environment, body.environment.stack.length, 0);
    return cast;
  }

  /** Goes on where the reference has the type. */
  check(declared: ValueType, target: ValueType): void {
    const environment = this.environment;
    const module = this.body.module;
    if (!environment.isReachable) return;
    const source = this.body.knowledge.typeOf(this.value, declared);
    if (isSubtype(module, source, target)) return;
    // Each hierarchy is a tree, so two types have a value other than null in common only if one is below the other.
    const code = target & CODE_MASK;
    const isBelow = code < HeapType.None && isSubtype(module, nonNull(target), nullable(source));
    const wantsSmall = isBelow && code === HeapType.I31;
    // Null is no `i31`, so one test serves for both.
    if (isDefaultable(source) && (isDefaultable(target) || !wantsSmall)) {
      const isNull = compareWithConstant(environment, Condition.Equal, this.value, 0);
      if (isDefaultable(target)) jumpWhen(environment, isNull, this.success, Likelihood.Unknown);
      else this.failIf(isNull);
    }
    if (wantsSmall) {
      this.failIf(compareWithConstant(environment, Condition.Equal, isSmall(environment, this.value), 0));
    } else if (!isSubtype(module, nonNull(source), target)) {
      if (isBelow) this.checkValue(source, target);
      else this.failIf(environment.constant(Type.I32, 1));
    }
    this.success.jump(environment);
    this.success.bind(environment);
    this.body.knowledge.learn(this.value, target);
  }

  /** The reference is not null. */
  private checkValue(source: ValueType, target: ValueType): void {
    const environment = this.environment;
    const index = definedIndexOf(target);
    const code = target & CODE_MASK;
    if (code === HeapType.Func) {
      this.checkFunction(this.body.module.types[index]);
      return;
    }
    const sourceCode = source & CODE_MASK;
    if (sourceCode === HeapType.Any || sourceCode === HeapType.Eq) {
      if (code === HeapType.Eq)
        jumpWhen(environment, isSmall(environment, this.value), this.success, Likelihood.Unknown);
      else this.failIf(isSmall(environment, this.value));
    }
    const base = this.body.instance.heapBase;
    const header = loadField(environment, Op.LoadConstantField, Type.I32, Access.Whole, base, this.value, null, 0);
    if (index >= 0) {
      this.checkHeader(base, header, this.body.module.types[index]);
      return;
    }
    const least = code === HeapType.Array ? LayoutKind.NumberArray : LayoutKind.Struct;
    const most = code === HeapType.Struct ? LayoutKind.LongStruct : LayoutKind.ReferenceArray;
    this.checkRange(this.loadFromLayout(base, header, offsetof<Layout>("kind") as u32), least, most - least + 1);
  }

  private checkHeader(base: Node, header: Node, type: DefinedType): void {
    const environment = this.environment;
    if (this.body.context.model.ownsHeap) {
      this.checkRange(header, closedHeader(type), (type.subtypeCount - 1) * LAYOUT_BYTES + 1);
      return;
    }
    const depth = depthOf(this.body.module, type);
    if (!type.isFinal && depth >= LEAST_ANCESTORS) {
      this.failIf(
        compareWithConstant(environment, Condition.Below, this.loadFromLayout(base, header, DEPTH_OFFSET), depth),
      );
    }
    const found = type.isFinal ? header : this.loadFromLayout(base, header, ANCESTORS_OFFSET + depth * 4);
    this.failIf(compare(environment, Condition.NotEqual, found, this.body.instance.header(type)));
  }

  /** A closed world's reference has its type's id. An open world's leads to a list of its supertypes. */
  private checkFunction(type: DefinedType): void {
    const environment = this.environment;
    const context = this.body.context;
    if (context.model.references === ReferenceForm.Code) {
      const id = unary(
        environment,
        Op.Wrap,
        Type.I32,
        withConstant(environment, Op.ShiftRightUnsigned, this.value, 32),
      );
      this.checkRange(id, type.signatureId, type.subtypeCount);
      return;
    }
    const depth = depthOf(context.module, type);
    const record = this.loadWord(this.value, offsetof<FunctionRecord>("type"));
    this.failIf(
      compareWithConstant(environment, Condition.Below, this.loadWord(record, offsetof<TypeRecord>("depth")), depth),
    );
    const found = this.loadWord(record, offsetof<TypeRecord>() + depth * 8);
    const expected = this.loadWord(this.body.instance.address, context.layout.signature(type.canonicalIndex));
    this.failIf(compare(environment, Condition.NotEqual, found, expected));
  }

  private checkRange(number: Node, least: u32, count: u32): void {
    const environment = this.environment;
    if (count === 1) {
      this.failIf(compareWithConstant(environment, Condition.NotEqual, number, least));
    } else {
      const distance = withConstant(environment, Op.Subtract, number, least);
      this.failIf(compareWithConstant(environment, Condition.AboveOrEqual, distance, count));
    }
  }

  private loadFromLayout(base: Node, header: Node, offset: u32): Node {
    const environment = this.environment;
    const layout = binary(environment, Op.Add, base, unary(environment, Op.ZeroExtend32, Type.I64, header));
    return environment.load(Type.I32, Access.Whole, layout, LAYOUTS_START + offset, AliasClass.Immutable);
  }

  private loadWord(address: Node, offset: usize): Node {
    return this.environment.load(Type.I64, Access.Whole, address, offset as u32);
  }

  private failIf(condition: Node): void {
    if (this.failure) jumpWhen(this.environment, condition, this.failure!, Likelihood.Unknown);
    else this.environment.trapIf(condition, Trap.CastFailure);
  }
}

// Writes expressions of a wanted type. Most cannot trap, so that a call goes on long enough to build a graph of objects.

import type { Choices } from "#samples";
import { allocation, concreteType, functionReference, numberConstant } from "./constants.js";
import { type Callee, type Scope, SEGMENT_LENGTH, segmentOf, TABLE_LENGTH, type World } from "./scope.js";
import * as types from "./types.js";
import {
  ANY,
  ARRAY,
  EQ,
  EXN,
  EXTERN,
  FUNC,
  type HeapType,
  I31,
  METHOD,
  type NumberType,
  nonNull,
  nullable,
  OVERRIDE,
  type Reference,
  STRUCT,
  textOf,
  type ValueType,
} from "./types.js";

/** Undefined where the module has nothing that fits. */
type Attempt = string | undefined;

const METHOD_COST = 6;
const OPERATORS = ["add", "sub", "mul", "xor", "and", "rotl", "shr_u"];
const FROM_I32: Record<NumberType, string> = {
  i32: "i32.extend8_s",
  i64: "i64.extend_i32_s",
  f32: "f32.convert_i32_s",
  f64: "f64.convert_i32_u",
  v128: "i32x4.splat",
};

export class Expressions {
  private readonly world: World;
  private readonly choices: Choices;

  constructor(private readonly scope: Scope) {
    this.world = scope.world;
    this.choices = scope.world.choices;
  }

  value(type: ValueType, depth: number): string {
    const { choices } = this;
    if (types.isReference(type) && type.heap.kind === "methods" && !this.world.makesMethodTables) {
      return this.variable(type) as string;
    }
    if (depth <= 0) return this.leaf(type);
    const attempt = choices.weighted<Attempt>([
      [5, () => this.variable(type)],
      [5, () => this.load(type, depth - 1)],
      [2, () => this.call(type, depth - 1)],
      [1, () => this.choice(type, depth - 1)],
      [10, () => (types.isReference(type) ? this.reference(type, depth) : this.number(type, depth - 1))],
    ]);
    return attempt ?? (types.isReference(type) ? this.fresh(type, depth) : this.leaf(type));
  }

  values(wanted: ValueType[], depth: number): string {
    return wanted.map((type) => this.value(type, depth)).join(" ");
  }

  condition(depth: number): string {
    if (this.choices.oneIn(2)) return this.test(depth - 1);
    return `(i32.and ${this.value("i32", depth)} (i32.const ${this.choices.pick([1, 2, 3])}))`;
  }

  get risksTrap(): boolean {
    return this.choices.oneIn(this.world.trapRarity);
  }

  /** An object to access. */
  receiver(heap: HeapType, depth: number): string {
    const confined = this.scope.confined.filter(({ type }) => types.fits(type, nullable(heap)));
    if (confined.length > 0 && !this.choices.oneIn(4)) return `(local.get ${this.choices.pick(confined).name})`;
    const type = { heap, isNullable: this.risksTrap };
    return (this.choices.oneIn(3) ? undefined : this.variable(type)) ?? this.value(type, depth);
  }

  /** An array, and an index into it. */
  element(heap: HeapType, depth: number): string {
    const array = this.receiver(heap, depth);
    if (this.risksTrap) return `${array} (i32.const ${this.choices.pick([1, 2, 4, 8, -1, 2 ** 30])})`;
    if (this.choices.oneIn(4)) return `${array} (i32.const 0)`;
    const { name } = this.scope.local(nullable(heap));
    return `(local.tee ${name} ${array}) ${this.index(name, depth)}`;
  }

  /** Below the length of the array in that local, unless it is empty. */
  index(array: string, depth: number): string {
    const last = `(i32.sub (array.len (local.get ${array})) (i32.const 1))`;
    return this.choices.oneIn(4) ? last : `(i32.and ${this.value("i32", depth)} ${last})`;
  }

  tableIndex(): string {
    return `(i32.const ${this.choices.below(TABLE_LENGTH)})`;
  }

  /** One that the function can afford, which is then paid for. */
  callee(isWanted: (callee: Callee) => boolean): Callee | undefined {
    const { scope } = this;
    const callees = this.world.functions.filter((callee) => scope.affords(callee.cost) && isWanted(callee));
    if (!scope.mayCall || callees.length === 0) return undefined;
    const callee = this.choices.pick(callees);
    scope.spend(callee.cost);
    return callee;
  }

  /** What follows `call_ref`: through an object's method table, if a class has one. */
  methodCall(depth: number): Attempt {
    const { choices, scope } = this;
    if (!scope.mayCall) return undefined;
    scope.spend(METHOD_COST);
    const tableOf = ({ fields: [first] }: HeapType): HeapType | undefined =>
      first && types.isReference(first.type) && !first.type.isNullable ? first.type.heap : undefined;
    const classes = this.world.hierarchy.defined.filter(
      (heap) => heap.kind === "struct" && tableOf(heap)?.kind === "methods",
    );
    if (classes.length === 0 || choices.oneIn(5)) {
      return `$method ${this.values([nullable(ANY), "i32", { heap: METHOD, isNullable: this.risksTrap }], depth)}`;
    }
    const heap = choices.pick(classes);
    const { name } = scope.local(nullable(heap));
    const method = `(struct.get ${tableOf(heap)?.name} ${choices.below(2)} (struct.get ${heap.name} 0 (local.get ${name})))`;
    return `$method (local.tee ${name} ${this.receiver(heap, depth)}) ${this.value("i32", depth)} ${method}`;
  }

  fresh({ heap }: Reference, depth: number): string {
    const { choices, world } = this;
    if (heap === EXTERN) return `(extern.convert_any ${this.value(nonNull(ANY), depth - 1)})`;
    if (heap === EXN)
      return `(ref.as_non_null (call $capture ${this.values([nullable(ANY), world.payload], depth - 1)}))`;
    if (types.topOf(heap) === FUNC) return functionReference(world, heap);
    const made = concreteType(world, heap, depth);
    if (made === I31) return `(ref.i31 ${this.value("i32", depth - 1)})`;
    if (made.kind === "array" && choices.oneIn(4)) return this.unusualArray(made, depth - 1);
    const operandDepth = made.fields.length > 5 ? 0 : depth - 1;
    return allocation(world, made, (type) => this.value(type, operandDepth), this.scope.repeats === 1);
  }

  /** From a segment, or with a length that is no constant. */
  private unusualArray(heap: HeapType, depth: number): string {
    const { choices } = this;
    const { type } = types.elementOf(heap);
    const count = 1 + choices.below(SEGMENT_LENGTH);
    const beyond = this.risksTrap ? 70 : 0;
    const range = (start: number): string => `(i32.const ${start + beyond}) (i32.const ${count})`;
    if (choices.oneIn(2)) {
      const length = `(i32.add (i32.and ${this.value("i32", depth)} (i32.const 15)) (i32.const 1))`;
      return `(array.new ${heap.name} ${this.value(types.unpacked(type), depth)} ${length})`;
    }
    if (!types.isReference(type)) return `(array.new_data ${heap.name} $bytes ${range(choices.below(16))})`;
    this.world.segmented.add(heap);
    return `(array.new_elem ${heap.name} ${segmentOf(heap)} ${range(choices.below(SEGMENT_LENGTH - count + 1))})`;
  }

  private variable(type: ValueType): Attempt {
    const { choices } = this;
    const locals = this.scope.variables.filter((local) => types.fits(local.type, type));
    if (locals.length > 0 && !choices.oneIn(5)) return `(local.get ${choices.pick(locals).name})`;
    const globals = this.world.globals.filter((global) => types.fits(global.type, type));
    if (globals.length > 0) return `(global.get ${choices.pick(globals).name})`;
    return locals.length > 0 ? `(local.get ${choices.pick(locals).name})` : undefined;
  }

  private leaf(type: ValueType): string {
    const isPlain = this.choices.oneIn(types.isReference(type) ? 8 : 3);
    if (!types.isReference(type))
      return (isPlain ? undefined : this.variable(type)) ?? numberConstant(this.world, type);
    if (!type.isNullable) return this.variable(type) ?? this.fresh(type, 0);
    return (isPlain ? undefined : this.variable(type)) ?? `(ref.null ${type.heap.name})`;
  }

  private load(wanted: ValueType, depth: number): Attempt {
    const places: [HeapType, number, types.StorageType][] = [];
    for (const heap of this.world.hierarchy.defined) {
      for (const [i, { type }] of heap.fields.entries()) {
        if (types.fits(types.unpacked(type), wanted)) places.push([heap, i, type]);
      }
    }
    if (places.length === 0) return undefined;
    const [heap, i, type] = this.choices.pick(places);
    const get = types.isPacked(type) ? this.choices.pick(["get_s", "get_u"]) : "get";
    if (heap.kind === "array") return `(array.${get} ${heap.name} ${this.element(heap, depth)})`;
    return `(struct.${get} ${heap.name} ${i} ${this.receiver(heap, depth)})`;
  }

  private call(type: ValueType, depth: number): Attempt {
    const callee = this.callee(({ results }) => results.length === 1 && types.fits(results[0] as ValueType, type));
    if (callee) return `(call ${callee.name} ${this.values(callee.parameters, Math.min(depth, 1))})`;
    const operands = type === "i32" ? this.methodCall(depth) : undefined;
    return operands && `(call_ref ${operands})`;
  }

  private choice(type: ValueType, depth: number): string {
    const [first, second, condition] = [this.value(type, depth), this.value(type, depth), this.condition(depth)];
    const result = `(result ${textOf(type)})`;
    if (this.choices.oneIn(2)) return `(select ${result} ${first} ${second} ${condition})`;
    return `(if ${result} ${condition} (then ${first}) (else ${second}))`;
  }

  private number(type: NumberType, depth: number): Attempt {
    const { choices } = this;
    // Floats are never computed with, so no engine has a NaN to choose.
    if (type !== "i32") return `(${FROM_I32[type]} ${this.value("i32", depth)})`;
    return choices.weighted<Attempt>([
      [3, () => `(i32.${choices.pick(OPERATORS)} ${this.values(["i32", "i32"], depth)})`],
      [3, () => this.test(depth)],
      [1, () => `(i31.get_${choices.pick(["s", "u"])} ${this.receiver(I31, depth)})`],
      [1, () => `(array.len ${this.receiver(ARRAY, depth)})`],
      [2, () => this.call(type, depth)],
    ]);
  }

  private test(depth: number): string {
    const { choices } = this;
    return choices.weighted<string>([
      [1, () => `(ref.is_null ${this.value(nullable(this.world.hierarchy.reference().heap), depth)})`],
      [1, () => `(ref.eq ${this.values([nullable(EQ), nullable(EQ)], depth)})`],
      [1, () => `(ref.test (ref ${choices.pick(["null none", "none"])}) ${this.value(nullable(ANY), depth)})`],
      [
        5,
        () => {
          const target = this.castTarget();
          return `(ref.test ${textOf(target)} ${this.value(this.castSource(target), depth)})`;
        },
      ],
    ]);
  }

  castTarget(): Reference {
    const { choices } = this;
    const others = [EQ, I31, STRUCT, ARRAY, ANY, METHOD, OVERRIDE, EXTERN];
    return {
      heap: choices.pick(choices.oneIn(3) ? others : this.world.hierarchy.defined),
      isNullable: choices.oneIn(3),
    };
  }

  /** A supertype. */
  castSource(target: Reference): Reference {
    let { heap } = target;
    while (heap.parent && !this.choices.oneIn(heap === target.heap ? 8 : 4)) heap = heap.parent;
    return { heap, isNullable: target.isNullable || this.choices.oneIn(2) };
  }

  private reference(type: Reference, depth: number): Attempt {
    const { choices } = this;
    const roundTrip = (): string => `(any.convert_extern ${this.value({ ...type, heap: EXTERN }, depth - 1)})`;
    return choices.weighted<Attempt>([
      [5, () => this.fresh(type, depth)],
      [4, () => this.cast(type, depth - 1)],
      [type.isNullable ? 0 : 1, () => this.unlessNull(type, depth - 1)],
      [type.heap === ANY ? 2 : 0, roundTrip],
      [type.heap === ANY && type.isNullable ? 3 : 0, () => `(table.get $objects ${this.tableIndex()})`],
    ]);
  }

  /** Where the cast fails, another value stands in. */
  private cast(wanted: Reference, depth: number): string {
    const { choices, scope } = this;
    const below = this.world.hierarchy.defined.filter((heap) => types.isBelow(heap, wanted.heap));
    const heap = below.length > 0 && choices.oneIn(2) ? choices.pick(below) : wanted.heap;
    const target = { heap, isNullable: wanted.isNullable && choices.oneIn(2) };
    const source = this.castSource(target);
    const [from, to, result] = [textOf(source), textOf(target), `(result ${textOf(wanted)})`];
    if (this.risksTrap) return `(ref.cast ${to} ${this.value(source, depth)})`;
    if (choices.oneIn(5)) {
      return `(ref.cast ${to} (call $hide-${types.topOf(heap).name} ${this.value(target, depth)}))`;
    }
    const [operand, other, done] = [this.value(source, depth), this.value(wanted, 0), scope.label()];
    if (choices.oneIn(3))
      return `(block ${done} ${result} (drop (br_on_cast ${done} ${from} ${to} ${operand})) ${other})`;
    if (choices.oneIn(2)) {
      const attempt = `(block (result ${from}) (br ${done} (br_on_cast_fail 0 ${from} ${to} ${operand})))`;
      return `(block ${done} ${result} (drop ${attempt}) ${other})`;
    }
    const { name } = scope.local(source);
    const test = `(ref.test ${to} (local.tee ${name} ${operand}))`;
    return `(if ${result} ${test} (then (ref.cast ${to} (local.get ${name}))) (else ${other}))`;
  }

  private unlessNull(type: Reference, depth: number): string {
    const operand = this.value(nullable(type.heap), depth);
    if (this.risksTrap) return `(ref.as_non_null ${operand})`;
    const done = this.scope.label();
    const attempt = this.choices.oneIn(2)
      ? `(br_on_non_null ${done} ${operand})`
      : `(block (br ${done} (br_on_null 0 ${operand})))`;
    return `(block ${done} (result ${textOf(type)}) ${attempt} ${this.value(type, 0)})`;
  }
}

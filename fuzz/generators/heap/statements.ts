// Writes the bodies of functions.

import type { Choices } from "#samples";
import { bulkStatement, countedLoop } from "./arrays.js";
import { Expressions } from "./expressions.js";
import { storeAcrossGenerations } from "./generations.js";
import type { Scope, Variable, World } from "./scope.js";
import * as types from "./types.js";
import { ANY, EXN, type HeapType, nonNull, nullable, textOf, type ValueType } from "./types.js";
import { FORGET, observation } from "./walker.js";

/** Undefined where the module has nothing that fits. */
type Attempt = string | undefined;

export class Statements {
  readonly expressions: Expressions;
  private readonly world: World;
  private readonly choices: Choices;

  constructor(private readonly scope: Scope) {
    this.expressions = new Expressions(scope);
    this.world = scope.world;
    this.choices = scope.world.choices;
  }

  /** The locals are made first and observed last, so they are live across all that lies between. */
  body(localCount: number, statementCount: number): string {
    const { scope, choices } = this;
    const setUp = choices.list(localCount, () => {
      const local = scope.local(this.world.hierarchy.valueType());
      const code = `(local.set ${local.name} ${this.expressions.value(local.type, localCount > 6 ? 1 : 2)})`;
      scope.variables.push(local);
      return code;
    });
    const middle = this.list(statementCount, 2);
    const observed = scope.variables.filter(() => !choices.oneIn(4));
    return `${setUp.join("\n")}\n${middle}\n${this.observe(observed)}\n${this.ending()}`;
  }

  list(count: number, depth: number): string {
    return this.choices.list(count, () => this.statement(depth)).join("\n");
  }

  /** Takes values from the stack into new locals, which `rest` may use. */
  receive(received: ValueType[], rest: (locals: Variable[]) => string): string {
    const locals = received.map((type) => this.scope.local(type));
    const sets = locals.map(({ name }) => `(local.set ${name})`).reverse();
    return `${sets.join(" ")} ${this.scope.seeing(locals, () => rest(locals))}`;
  }

  observe(locals: Variable[]): string {
    const depth = this.choices.below(3);
    return [FORGET, ...locals.map(({ name, type }) => observation(type, `(local.get ${name})`, depth))].join(" ");
  }

  private ending(): string {
    const { expressions, scope } = this;
    const returnsAlike = (results: ValueType[]): boolean =>
      results.length === scope.results.length &&
      results.every((type, i) => types.fits(type, scope.results[i] as ValueType));
    const callee = this.choices.oneIn(2) ? expressions.callee(({ results }) => returnsAlike(results)) : undefined;
    if (callee) return `(return_call ${callee.name} ${expressions.values(callee.parameters, 1)})`;
    const operands = returnsAlike(["i32"]) && this.choices.oneIn(2) ? expressions.methodCall(1) : undefined;
    return operands ? `(return_call_ref ${operands})` : expressions.values(scope.results, 1);
  }

  private statement(depth: number): string {
    const { choices, expressions, scope } = this;
    scope.spend(1);
    const nests = depth > 0 && scope.affords(12) ? 1 : 0;
    const inner = (): string => this.list(1 + choices.below(2), depth - 1);
    const attempt = choices.weighted<Attempt>([
      [9, () => this.store()],
      [3, () => this.assign("local", scope.variables)],
      [2, () => this.assign("global", this.world.globals)],
      [1, () => this.tableStatement()],
      [4, () => this.call(() => (nests ? inner() : ""))],
      [2, () => this.withArray(true, (heap) => bulkStatement(scope, expressions, heap))],
      [1, () => `(if ${expressions.condition(1)} (then ${this.raise()}))`],
      [2 * nests, () => `(if ${expressions.condition(2)} (then ${inner()}) (else ${choices.oneIn(2) ? inner() : ""}))`],
      [2 * nests, () => this.loop(2 + choices.below(3), inner)],
      [2 * nests, () => this.withArray(false, (heap) => countedLoop(scope, expressions, heap, inner))],
      [2 * nests, () => this.tryCatch(inner)],
      [2 * nests, () => this.typeSwitch(inner)],
      [3 * nests, () => this.newObject(inner)],
      [1, () => storeAcrossGenerations(scope, expressions)],
      [3, () => undefined],
    ]);
    if (attempt) return attempt;
    const type = choices.oneIn(2) ? "i32" : this.world.hierarchy.valueType();
    return observation(type, expressions.value(type, 3), 1);
  }

  loop(trips: number, inner: () => string): string {
    const counter = { ...this.scope.local("i32"), isMutable: false };
    const { name } = counter;
    const body = this.scope.repeating(trips, () => this.scope.seeing([counter], inner));
    const again = `(br_if 0 (local.tee ${name} (i32.sub (local.get ${name}) (i32.const 1))))`;
    return `(local.set ${name} (i32.const ${trips})) (loop ${body} ${again})`;
  }

  private assign(kind: "local" | "global", variables: Variable[]): Attempt {
    const mutable = variables.filter(({ isMutable }) => isMutable);
    if (mutable.length === 0) return undefined;
    const { name, type } = this.choices.pick(mutable);
    return `(${kind}.set ${name} ${this.expressions.value(type, 2)})`;
  }

  /** Often of a new object, which only a barrier can tell the collector about. `object` is one of that type. */
  private store(heap = this.choices.pick(this.world.hierarchy.defined), object?: string): Attempt {
    const { choices, expressions } = this;
    const mutable = heap.fields.filter(({ isMutable }) => isMutable);
    if (mutable.length === 0) return undefined;
    const field = choices.pick(mutable);
    const type = types.unpacked(field.type);
    const isNew = types.isReference(type) && type.heap.kind !== "methods" && choices.oneIn(2);
    const value = isNew ? expressions.fresh(type, 1) : expressions.value(type, choices.below(3));
    if (heap.kind === "array") return `(array.set ${heap.name} ${expressions.element(heap, 1)} ${value})`;
    return `(struct.set ${heap.name} ${heap.fields.indexOf(field)} ${object ?? expressions.receiver(heap, 2)} ${value})`;
  }

  private tableStatement(): string {
    const { expressions } = this;
    const value = (): string => expressions.value(nullable(ANY), 2);
    return this.choices.weighted<string>([
      [6, () => `(table.set $objects ${expressions.tableIndex()} ${value()})`],
      [1, () => `(table.fill $objects (i32.const 1) ${value()} (i32.const 2))`],
      [1, () => `(drop (table.grow $objects ${value()} (i32.const 1)))`],
      [1, () => "(table.copy $objects $objects (i32.const 0) (i32.const 1) (i32.const 3))"],
      [Number(expressions.risksTrap) * 9, () => "(data.drop $bytes)"],
    ]);
  }

  private withArray(mustBeMutable: boolean, write: (heap: HeapType) => string): string {
    const isFit = (heap: HeapType): boolean =>
      heap.kind === "array" && (types.elementOf(heap).isMutable || !mustBeMutable);
    return write(this.choices.pick(this.world.hierarchy.defined.filter(isFit)));
  }

  private call(inner: () => string): Attempt {
    const callee = this.expressions.callee(() => true);
    if (!callee) return undefined;
    const call = `(call ${callee.name} ${this.expressions.values(callee.parameters, 1)})`;
    return `${call} ${this.receive(callee.results, (locals) => `${inner()} ${this.observe(locals)}`)}`;
  }

  private raise(): string {
    const { expressions } = this;
    if (!this.choices.oneIn(4)) return `(throw $fault ${expressions.values([nullable(ANY), this.world.payload], 1)})`;
    return `(block (throw_ref (br_on_null 0 ${expressions.value(nullable(EXN), 1)})))`;
  }

  private tryCatch(inner: () => string): string {
    const { choices, scope } = this;
    const payload = [nullable(ANY), this.world.payload];
    const [clause, caught] = choices.pick<[string, ValueType[]]>([
      ["catch $fault", payload],
      ["catch_ref $fault", [...payload, nullable(EXN)]],
      ["catch_all", []],
      ["catch_all_ref", [nullable(EXN)]],
    ]);
    const done = scope.label();
    const guarded = `${inner()} ${this.call(() => "") ?? ""} (if ${this.expressions.condition(1)} (then ${this.raise()}))`;
    const attempt = `(block (result ${types.textOfAll(caught)}) (try_table (${clause} 0) ${guarded}) (br ${done}))`;
    return `(block ${done} ${attempt} ${this.receive(caught, (locals) => `${inner()} ${this.observe(locals)}`)})`;
  }

  /** Tests one local again and again, so that each test knows the outcome of those around it. */
  private typeSwitch(inner: () => string): string {
    const { choices, expressions, scope } = this;
    const target = expressions.castTarget();
    const source = expressions.castSource(target);
    const subject = scope.local(source);
    const get = `(local.get ${subject.name})`;
    const retest = (): string => {
      const { heap, isNullable } = expressions.castTarget();
      const other = { heap: types.topOf(heap) === types.topOf(source.heap) ? heap : target.heap, isNullable };
      return observation("i32", choices.oneIn(4) ? `(ref.is_null ${get})` : `(ref.test ${textOf(other)} ${get})`, 0);
    };
    const passed = `(ref.cast ${textOf(target)} ${get}) ${this.receive([target], inner)} ${retest()}`;
    const change = choices.oneIn(3) ? `(local.set ${subject.name} ${expressions.value(source, 1)})` : "";
    return `(local.set ${subject.name} ${expressions.value(source, 2)})
(if (ref.test ${textOf(target)} ${get}) (then ${passed} ${change}) (else ${retest()})) ${retest()}`;
  }

  /** One that is filled in after its birth. It escapes never, on one path, or at the end. */
  private newObject(inner: () => string): string {
    const { choices, expressions, scope } = this;
    const heap = choices.pick(this.world.hierarchy.defined.filter(({ kind }) => kind !== "methods"));
    const local = scope.local(nonNull(heap));
    const get = `(local.get ${local.name})`;
    const birth = `(local.set ${local.name} ${expressions.fresh(nonNull(heap), 1)})`;
    const reads = heap.fields.slice(-3).map(({ type }, i, last) => {
      const suffix = `get${types.isPacked(type) ? choices.pick(["_s", "_u"]) : ""} ${heap.name}`;
      const index = heap.fields.length - last.length + i;
      const read =
        heap.kind === "array" ? `(array.${suffix} ${get} (i32.const 0))` : `(struct.${suffix} ${index} ${get})`;
      return observation(types.unpacked(type), read, 1);
    });
    const use = (): string => {
      const store = (): string => this.store(heap, get) ?? "";
      const value = choices.pick([store, inner, () => `(if ${expressions.condition(1)} (then ${store()}))`]);
      return `${store()} ${value()} ${store()} ${choices.oneIn(2) ? inner() : ""}`;
    };
    const escapes = `(table.set $objects ${expressions.tableIndex()} ${get})`;
    const fate = choices.pick(["", "", escapes, `(if ${expressions.condition(1)} (then ${escapes}))`]);
    return `${birth} ${scope.seeing([local], use, scope.confined)} ${fate} ${reads.join(" ")}`;
  }
}

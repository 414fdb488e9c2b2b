// Makes random functions that end, never trap, and whose guards hold. All that they do goes into a hash in memory.

import { t } from "../../../../host/tree/index";
import type { Choices } from "../../../codegen/random/choices";
import { FREE, setWord, wordAt } from "../trees";

/** Offsets in the memory. A run's whole state reaches from the first of these to the heap's top. */
export const HASH = FREE;
export const HEAP_USED = FREE + 8;
const ARRAYS = FREE + 16;
const ARRAY_BYTES = 64;
export const HEAP = ARRAYS + 2 * ARRAY_BYTES + 8;

const TYPES = ["i32", "i32", "i64", "f64", "f32"];
const INTEGERS = [0, 1, -1, 2, 3, 7, 31, 100, 4096, -77777, 0x7fff_ffff, -0x8000_0000];
const FLOATS = [0, -0, 1, -1, 0.5, 2.5, -3.75, 1e10, 1e30, Number.NaN, Number.POSITIVE_INFINITY];
const ON_INTEGERS = "add sub mul and or xor shl shr shrU rotl rotr".split(" ");
const ON_FLOATS = "add sub mul div min max".split(" ");
/** Every context has these slots. The first is immutable. */
const SLOTS = ["i32", "i64", "f64"];
const CONTEXT_BYTES = 32;

/** A record has a word for its collector, and then these fields. The last is another record, or `NOTHING`. */
export const FIELDS = ["i64", "f64", "ref"];
export const FIRST_FIELD = 8;
const NOTHING = 1;

/** What only a JIT has: the function that allocates a record, and the address at which C would call a function. */
export interface Host {
  allocator: unknown;
  pointerTo(callee): number;
}

/** The types of a function that may call `callee`, often such that it may do so in its tail. */
export function randomSignature(choices: Choices, types: string[], callee, mayHaveSeveral: boolean) {
  const parameters = choices.list(choices.oneIn(5) ? 12 : choices.below(4), () => choices.pick(types));
  const several = () => choices.list(2 + choices.below(3), () => choices.pick(types));
  const result = choices.weighted([
    [callee && (mayHaveSeveral || !Array.isArray(callee.result)) ? 2 : 0, () => callee.result],
    [mayHaveSeveral ? 1 : 0, several],
    [3, () => choices.pick([...types, "none"])],
  ]);
  return { parameters, result };
}

const field = (record, index: number) => t.load(FIELDS[index], record, { offset: FIRST_FIELD + 8 * index });
const isFloat = (type: string) => type.startsWith("f");
const trace = (value) =>
  value.type === "ref" ? field(value, 0) : (isFloat(value.type) ? value.mul(8) : value).to("i64");

export function allocate(bytes: number) {
  return t.sequence(
    [setWord(HEAP_USED, wordAt(HEAP_USED).add(bytes))],
    t
      .memory()
      .add(wordAt(HEAP_USED))
      .add(HEAP - bytes),
  );
}

/** Runs `body` in the two contexts that every function expects around it. */
export function inContexts(body) {
  const slots = [t.i32(5), t.i64(6), t.f64(7)];
  return t.scope(allocate(CONTEXT_BYTES), slots, t.scope(allocate(CONTEXT_BYTES), slots, body));
}

export class Generator {
  private locals = [];
  private targets = [];
  private contextDepth = 2;
  private isInCheckpoint = false;
  private isInTry = false;
  private points = 0;
  private budget = 60;
  private readonly types: string[];
  /** A function with a stack slot is not inlined, so most have none. */
  private readonly hasSlots: boolean;

  constructor(
    private readonly choices: Choices,
    private readonly scope,
    private readonly result: string | string[],
    private readonly callees,
    private readonly host?: Host,
  ) {
    this.types = host ? [...TYPES, "ref", "ref"] : TYPES;
    this.hasSlots = choices.oneIn(4);
  }

  body(parameters) {
    const { choices } = this;
    const extra = choices.list(choices.oneIn(4) ? 24 : 2, () => choices.pick(this.types));
    const own = [...this.types, ...extra].map((type) => this.scope.local(type));
    this.locals = [...parameters, ...own];
    const plain = () => this.newRecord([t.i64(choices.pick(INTEGERS)), t.f64(0.5), t.ref(NOTHING)]);
    const records = own.filter(({ type }) => type === "ref").map((local) => local.set(plain()));
    const start = [records, own.map((local) => local.set(this.expression(local.type, 1)))];
    const statements = [this.loop(4), this.statements(3)];
    const read = this.locals.filter(() => choices.oneIn(2));
    return [start, statements, read.map((local) => this.record(local)), this.return()];
  }

  /** The bits of a NaN differ between processors. */
  private canonical(value) {
    if (!isFloat(value.type)) return value;
    const local = this.scope.local(value.type);
    return t.sequence([local.set(value)], t.select(local.eq(local), local, 0));
  }

  private record(value) {
    return setWord(HASH, trace(value).add(wordAt(HASH).mul(31)));
  }

  private local(type: string) {
    return this.choices.pick(this.locals.filter((local) => local.type === type));
  }

  private return() {
    const callee = this.callees.find(({ result }) => result === this.result);
    if (callee && !this.isInTry && this.choices.oneIn(2)) return this.call(callee, 1, { tail: true });
    const types = this.result === "none" ? [] : [this.result].flat();
    return t.return(...types.map((type) => this.canonical(this.expression(type, 1))));
  }

  private newRecord(fields) {
    return t.record(this.host.allocator, fields, { offset: FIRST_FIELD });
  }

  private setField(value) {
    const index = this.choices.below(FIELDS.length);
    return t.store(value("ref"), this.canonical(value(FIELDS[index])), { offset: FIRST_FIELD + 8 * index });
  }

  /** The record that a record holds, or else itself. */
  private follow(record) {
    const [outer, inner] = [this.scope.local("ref"), this.scope.local("ref")];
    const choose = this.choices.pick(["select", "conditional"]);
    const isNothing = inner.bitsAs("i64").and(NOTHING).to("i32");
    return t.sequence([outer.set(record), inner.set(field(outer, 2))], t[choose](isNothing, outer, inner));
  }

  /** An entry has slots of its own, so no loop may lie between the store and the load. No checkpoint sees the address. */
  private throughSlot(value) {
    const local = this.scope.local(value.type);
    const slot = this.scope.stackSlot(16, { references: value.type === "ref" });
    const between = this.within("isInCheckpoint", true, () => this.checkpoint(() => this.statements(0)));
    return t.sequence(
      [local.set(value), t.store(slot, local, { offset: 8 }), between],
      t.load(value.type, slot, { offset: 8 }),
    );
  }

  private callForEffect(callee) {
    if (!Array.isArray(callee.result)) return this.call(callee, 1);
    const receivers = callee.result.map((type) => this.scope.local(type));
    const kept = receivers.map((receiver) => this.local(receiver.type).set(receiver));
    return [t.receive(receivers, this.call(callee, 1)), kept];
  }

  private within(field: string, value, make) {
    const outer = this[field];
    this[field] = value;
    const made = make();
    this[field] = outer;
    return made;
  }

  private labelled(isLoop: boolean, make) {
    const label = t.label();
    return [this.within("targets", [...this.targets, { label, isLoop }], make), label];
  }

  private statements(depth: number) {
    return this.choices.list(1 + this.choices.below(3), () => this.statement(depth));
  }

  private statement(depth: number) {
    const { choices } = this;
    const nests = depth > 0 && this.budget-- > 0 ? 1 : 0;
    const inner = () => this.statements(depth - 1);
    const value = (type = choices.pick(this.types)) => this.expression(type, 2);
    const local = choices.pick(this.locals);
    const slot = 1 + choices.below(2);
    return choices.weighted([
      [5, () => local.set(value(local.type))],
      [3, () => this.record(value())],
      [1, () => value()],
      [1, () => t.setSlot(choices.below(this.contextDepth), slot, this.canonical(value(SLOTS[slot])))],
      [1, () => this.access(choices.pick(["i32", "i64"]), value)],
      [3, () => (choices.oneIn(8) ? this.jump() : t.if(this.condition(1), this.jump()))],
      [this.callees.length > 0 ? 1 : 0, () => this.callForEffect(choices.pick(this.callees))],
      [this.host ? 2 : 0, () => this.setField(value)],
      [nests, () => t.position(1 + choices.below(99), 1, inner())],
      [this.isInCheckpoint ? 4 : 0, () => this.guard()],
      [
        3 * nests,
        () =>
          t.if(this.condition(2), inner(), choices.oneIn(2) ? inner() : [], {
            likely: choices.pick([undefined, true, false]),
          }),
      ],
      [nests, () => t.block(...this.labelled(false, inner))],
      [this.isInCheckpoint ? 0 : 5 * nests, () => this.loop(depth)],
      [nests, () => this.switch(inner)],
      [2 * nests, () => t.tryCatch(this.within("isInTry", true, inner), this.local("i64"), inner())],
      [3 * nests, () => t.tryFinally(this.within("isInTry", true, inner), inner())],
      [2 * nests, () => this.inScope(inner)],
      [3, () => this.checkpoint(() => [this.guard(), this.statements(Math.min(depth - 1, 1))].slice(0, 1 + nests))],
    ]);
  }

  private jump() {
    const { choices, targets } = this;
    const loops = targets.filter(({ isLoop }) => isLoop);
    return choices.weighted([
      [targets.length > 0 ? 3 : 0, () => t.break(choices.pick(targets).label)],
      [loops.length > 0 ? 6 : 0, () => t.continue(choices.pick(loops).label)],
      [1, () => this.return()],
      [1, () => t.throw(this.expression("i64", 1))],
    ]);
  }

  private loop(depth: number) {
    const { choices } = this;
    const count = this.scope.local("i32");
    const limit = 2 + choices.below(2);
    const step = count.set(count.add(1));
    const [body, label] = this.labelled(true, () => this.statements(depth - 1));
    return choices.weighted([
      [1, () => t.for(count.set(0), count.lt(limit), step, body, label)],
      [1, () => [count.set(0), t.while(t.sequence([step], count.le(limit)), body, label)]],
      [1, () => [count.set(0), t.do([step, body], count.lt(limit), label)]],
    ]);
  }

  private switch(inner) {
    const { choices } = this;
    const scale = choices.pick([1, 1, 1000]);
    const values = [...new Set(choices.list(choices.below(8), () => (choices.below(8) - 3) * scale))];
    const [cases, label] = this.labelled(false, () => {
      const made = values.map((value) => t.case(value, choices.oneIn(2) ? inner() : this.record(t.i32(value))));
      if (choices.oneIn(2)) made.splice(choices.below(made.length + 1), 0, t.default(inner()));
      return made;
    });
    return t.switch(this.expression("i32", 1).and(7).sub(3).mul(scale), cases, label);
  }

  private inScope(make) {
    const values = SLOTS.map((type) => this.canonical(this.expression(type, 1)));
    return t.scope(allocate(CONTEXT_BYTES), values, this.within("contextDepth", this.contextDepth + 1, make));
  }

  private checkpoint(make) {
    return t.checkpoint(++this.points, this.within("isInCheckpoint", true, make));
  }

  /** No product of two neighbours is odd. */
  private guard() {
    const local = this.local("i32");
    return t.guard(local.mul(local.add(1)).and(1).not());
  }

  /** A load, or with `value` a store. */
  private access(type: string, value?) {
    const { choices } = this;
    const array = choices.below(2);
    const index = this.local("i32")
      .and(ARRAY_BYTES - 8)
      .toUnsigned("i64");
    const as = choices.pick([undefined, "u8", "s8", "u16", "s16", type === "i64" ? "s32" : undefined]);
    const options = { offset: ARRAYS + array * ARRAY_BYTES, alias: choices.oneIn(4) ? 0 : 1 + array, as };
    return value ? t.store(t.memory().add(index), value(type), options) : t.load(type, t.memory().add(index), options);
  }

  private call(callee, depth: number, { tail = false } = {}) {
    const { choices } = this;
    const args = callee.parameters.map((type) =>
      this.expression(type, Math.min(depth - 1, callee.parameters.length > 4 ? 0 : 1)),
    );
    const options = {
      context: t.context(choices.below(this.contextDepth - 1)),
      resume: tail || choices.oneIn(5) ? undefined : ++this.points,
      tail,
    };
    const result = Array.isArray(callee.result) ? "none" : callee.result;
    // A function of C gives 0 in place of an exception, and that is no record.
    const isForC = this.host && !tail && result === callee.result && result !== "ref";
    // A reference is another number in the evaluator, so none may wait on the stack at a checkpoint.
    const plain = callee.parameters.map((type) => this.local(type));
    return choices.weighted([
      [4, () => callee.call(args, { ...options, inline: !tail && !choices.oneIn(3) })],
      [isForC ? 1 : 0, () => t.callC(result, this.host.pointerTo(callee), [options.context, ...args], options)],
      [1, () => t.callIndirect(result, callee.address(), plain, options)],
      [1, () => t.callClosure(result, t.closure(callee, allocate(16)), plain, options)],
    ]);
  }

  private condition(depth: number) {
    const { choices } = this;
    const type = choices.pick(this.types);
    const orders = type === "ref" ? "" : ` lt le gt ge${isFloat(type) ? "" : " ltU leU gtU geU"}`;
    const tests = `eq ne${orders}`.split(" ");
    const operand = () => this.expression(type, depth - 1);
    return choices.weighted([
      [4, () => operand()[choices.pick(tests)](operand())],
      [
        2,
        () =>
          wordAt(HASH)
            .shrU(choices.below(8))
            .to("i32")
            .and(choices.pick([1, 2, 5])),
      ],
      [
        depth > 0 ? 2 : 0,
        () => this.condition(depth - 1)[choices.pick(["andThen", "orElse"])](this.condition(depth - 1)),
      ],
      [depth > 0 ? 1 : 0, () => this.condition(depth - 1).not()],
    ]);
  }

  private expression(type: string, depth: number) {
    const { choices } = this;
    const operand = (other = type) => this.expression(other, depth - 1);
    const callees = this.callees.filter(({ result }) => result === type);
    const nests = depth > 0 ? 1 : 0;
    const slot = SLOTS.indexOf(type);
    return choices.weighted([
      [5, () => this.local(type)],
      [type === "ref" ? 0 : 2, () => t[type](choices.pick(isFloat(type) ? FLOATS : INTEGERS))],
      [this.hasSlots ? nests : 0, () => this.throughSlot(operand())],
      [
        this.host && type !== "ref" && FIELDS.includes(type) ? 3 * nests : 0,
        () => field(operand("ref"), FIELDS.indexOf(type)),
      ],
      [slot < 0 ? 0 : 1, () => t.slot(type, choices.below(this.contextDepth), slot, { immutable: slot === 0 })],
      [8 * nests, () => this[type === "ref" ? "onRecords" : isFloat(type) ? "onFloats" : "onIntegers"](type, operand)],
      [type === "i32" ? nests : 0, () => this.condition(depth)],
      [nests, () => t[choices.pick(["select", "conditional"])](this.condition(depth - 1), operand(), operand())],
      [callees.length > 0 ? nests : 0, () => this.call(choices.pick(callees), depth)],
      [nests, () => this.checkpoint(() => t.sequence([this.guard()], operand()))],
      [
        this.budget > 0 ? nests : 0,
        () => (this.budget-- % 3 ? t.sequence(this.statements(1), operand()) : this.inScope(operand)),
      ],
    ]);
  }

  private onRecords(_type: string, operand) {
    const next = () => (this.choices.oneIn(2) ? operand() : t.ref(NOTHING));
    if (this.choices.oneIn(3)) return this.follow(operand());
    return this.newRecord([operand("i64"), this.canonical(operand("f64")), next()]);
  }

  private onIntegers(type: string, operand) {
    const { choices } = this;
    const small = () =>
      choices.oneIn(3) ? t[type](choices.pick([0, 1, -1, 9, 5000])) : operand().shr(type === "i32" ? 17 : 33);
    const float = choices.pick(["f32", "f64"]);
    return choices.weighted([
      [5, () => operand()[choices.pick(ON_INTEGERS)](operand())],
      [3, () => small()[choices.pick(["addChecked", "subChecked", "mulChecked"])](small())],
      [1, () => operand()[choices.pick(["div", "divU", "rem", "remU"])](operand().and(0xff).add(1))],
      [1, () => operand()[choices.pick(["neg", "clz", "ctz", "popcnt"])]()],
      [1, () => operand(choices.pick(TYPES))[choices.pick(["to", "toUnsigned"])](type)],
      [1, () => this.canonical(operand(float)).max(-1e6).min(1e6).truncateTo(type)],
      [1, () => this.canonical(operand(type === "i32" ? "f32" : "f64")).bitsAs(type)],
      [2, () => this.access(type)],
    ]);
  }

  private onFloats(type: string, operand) {
    const { choices } = this;
    return choices.weighted([
      [5, () => operand()[choices.pick(ON_FLOATS)](operand())],
      [1, () => operand().copySign(this.canonical(operand()))],
      [2, () => operand()[choices.pick("neg abs sqrt floor ceil trunc nearest".split(" "))]()],
      [2, () => operand(choices.pick(["i32", "f32", "f64"]))[choices.pick(["to", "toUnsigned"])](type)],
    ]);
  }
}

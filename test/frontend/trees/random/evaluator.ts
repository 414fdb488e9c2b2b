// The reference: runs flat trees as docs/trees.md describes them, and lets a test watch guards and loop headers.

import { Kind, TAIL } from "../../../../assembly/model/trees/format";
import { allKinds } from "../../../../assembly/model/trees/kinds";
import { fromBits, toBits } from "../trees";
import { calculate } from "./operations";

const TYPES = ["none", "i32", "i64", "f32", "f64", "ref"];
const NAMES = Object.fromEntries(
  allKinds().map(({ kind, name }) => [
    kind,
    name.replace(/_u$/, "_unsigned").replace(/_(.)/g, (_, first) => first.toUpperCase()),
  ]),
);
const ACCESSORS = ["", "Uint8", "Int8", "Uint16", "Int16", "Uint32", "Int32"];
const WHOLE = { i32: "Int32", i64: "BigInt64", f32: "Float32", f64: "Float64" };
const CONTROL = new Set(
  allKinds().flatMap(({ kind }) => (kind >= Kind.Block && kind <= Kind.Receive ? [NAMES[kind]] : [])),
);
const [THROW, RETURN, FIRST_BREAK] = [1, 2, 4];
/** In place of a local's value, it makes a read fail. */
export const BLANK = Symbol("blank");

export class Jump {
  constructor(
    readonly token: number,
    readonly bits = 0n,
    readonly results = [],
  ) {}
}

/** What a `ref` is, unless it is a constant: then it is a bigint. */
export class Fields {
  constructor(
    readonly offset: number,
    readonly values: unknown[],
  ) {}
}

const zeroOf = (type: string) => (type === "i64" || type === "ref" ? 0n : 0);
const listOf = (result) => (Array.isArray(result) ? result : result === "none" ? [] : [result]);

function parse(words: number[]) {
  let count = 0;
  const read = () => {
    const index = count++;
    const [header, a, b] = words.slice(3 * index, 3 * index + 3);
    const node = {
      index,
      name: NAMES[header & 0xff],
      type: TYPES[(header >> 8) & 15],
      flags: (header >> 12) & 15,
      a,
      b,
    };
    return { ...node, children: Array.from({ length: header >>> 16 }, read) };
  };
  return read();
}

const roots = new WeakMap();

export class Evaluator {
  /** Outermost first. `point` is that of a call under way. */
  readonly frames = [];
  readonly memory: DataView;
  /** The functions that `call_c` reaches, by their addresses. They take a context. */
  readonly pointers = new Map<bigint, number>();
  onCheckpoint = (_node) => {};
  onGuard = () => {};
  onLoop = (_node) => {};

  /** A function's reference is its index. */
  constructor(
    private readonly bodies: Map<number, { words: number[]; localTypes: string[]; owner: { result: string } }>,
    private readonly base: bigint,
    bytes: Uint8Array,
  ) {
    this.memory = new DataView(bytes.buffer);
  }

  call(index: number, context: bigint, args) {
    const body = this.bodies.get(index);
    const result = body.owner.result;
    if (!roots.has(body)) roots.set(body, parse(body.words));
    const locals = body.localTypes.map((type, i) => args[i] ?? zeroOf(type));
    this.frames.push({ function: index, result, context, locals, stack: [], stackTypes: [] });
    try {
      return this.run(roots.get(body));
    } catch (jump) {
      if (jump.token !== RETURN) throw jump;
      return Array.isArray(result) ? jump.results : jump.results[0];
    } finally {
      this.frames.pop();
    }
  }

  private get frame() {
    return this.frames.at(-1);
  }

  private run(node) {
    const { frame } = this;
    const [height, context] = [frame.stack.length, frame.context];
    try {
      return CONTROL.has(node.name) ? this[node.name](node, ...node.children) : this.operate(node);
    } catch (jump) {
      if (jump.token !== FIRST_BREAK + 2 * node.index) throw jump;
    } finally {
      frame.stack.length = height;
      frame.context = context;
    }
  }

  private push(type: string, value) {
    this.frame.stackTypes[this.frame.stack.push(value) - 1] = type;
  }

  private operands(children) {
    for (const child of children) this.push(child.type, this.run(child));
    return this.frame.stack.splice(this.frame.stack.length - children.length);
  }

  private operate(node) {
    const { frame } = this;
    const { type, a, b, children } = node;
    const values = this.operands(children);
    const [first, second] = values;
    frame.point = b;
    if (node.name.startsWith("call")) return this.finishCall(node, this.performCall(node, values));
    switch (node.name) {
      case "constant":
        return fromBits(type, BigInt.asIntN(64, (BigInt(b) << 32n) | BigInt(a)));
      case "get":
        if (frame.locals[a] === BLANK) throw new Error(`node ${node.index} reads local ${a}, which was blanked`);
        return frame.locals[a];
      case "set":
        frame.locals[a] = first;
        return;
      case "record":
        return new Fields(b, values);
      case "stackSlot": {
        const place = `${a} in area ${node.flags}`;
        frame.slots ??= new Map();
        return frame.slots.get(place) ?? frame.slots.set(place, new Fields(0, [])).get(place);
      }
      case "load":
        if (first instanceof Fields) return first.values[(a - first.offset) / 8];
        return this.read(type, first + BigInt(a), node.flags);
      case "store":
        if (first instanceof Fields) first.values[(a - first.offset) / 8] = second;
        else this.write(children[1].type, first + BigInt(a), second, node.flags);
        return;
      case "context":
        return this.contextAt(a);
      case "getSlot":
        return this.read(type, this.contextAt(a) + BigInt(8 + 8 * b));
      case "setSlot":
        return this.write(children[0].type, this.contextAt(a) + BigInt(8 + 8 * b), first);
      case "function":
        return BigInt(a);
      case "memory":
        return this.base;
      case "closure":
        this.write("i64", first, BigInt(a));
        this.write("i64", first + 8n, frame.context);
        return first;
      case "guard":
        if (!first) throw new Error(`the guard at node ${node.index} fails`);
        return this.onGuard();
      case "break":
      case "continue":
        throw new Jump(FIRST_BREAK + 2 * a + Number(node.name === "continue"));
      case "return":
        throw this.returning(values);
      case "throw":
        throw new Jump(THROW, first);
      default:
        // A record is aligned, and trees may look only at such bits as no move changes.
        if (node.name === "reinterpret" && children[0].type === "ref") return first instanceof Fields ? 0n : first;
        if (node.name.endsWith("Checked") && frame.checkpoint) this.onGuard();
        return calculate(node.name, children[0].type, type, values);
    }
  }

  private performCall({ name, type, a }, [first, ...rest]) {
    if (name === "call") return this.call(a, first, rest);
    if (name === "callClosure") return this.call(Number(this.read("i64", first)), this.read("i64", first + 8n), rest);
    if (name === "callIndirect") return this.call(Number(first), rest[0], rest.slice(1));
    try {
      return this.call(this.pointers.get(first), rest[0], rest.slice(1));
    } catch (jump) {
      if (jump.token !== THROW) throw jump;
      return zeroOf(type);
    }
  }

  private finishCall({ flags }, outcome) {
    if (flags !== TAIL) return outcome;
    throw this.returning(Array.isArray(outcome) ? outcome : outcome === undefined ? [] : [outcome]);
  }

  /** The results that a finalizer holds behind its i64, if that cannot. */
  private get resultsKeptApart(): string[] {
    const { result } = this.frame;
    return Array.isArray(result) || result === "ref" ? listOf(result) : [];
  }

  private returning(values) {
    const isInWord = values.length > 0 && this.resultsKeptApart.length === 0;
    return new Jump(RETURN, isInWord ? toBits(this.frame.result, values[0]) : 0n, values);
  }

  private read(type: string, address: bigint, access = 0) {
    const value = this.memory[`get${ACCESSORS[access] || WHOLE[type]}`](Number(address - this.base), true);
    return type === "i64" ? BigInt(value) : value;
  }

  private write(type: string, address: bigint, value, access = 0) {
    const narrowed = access && type === "i64" ? Number(BigInt.asIntN(32, value)) : value;
    this.memory[`set${ACCESSORS[access] || WHOLE[type]}`](Number(address - this.base), narrowed, true);
  }

  private contextAt(depth: number): bigint {
    return depth === 0 ? this.frame.context : this.read("i64", this.contextAt(depth - 1));
  }

  private loop(node, before, body, after) {
    for (this.onLoop(node); before(); this.onLoop(node)) {
      try {
        this.run(body);
      } catch (jump) {
        if (jump.token !== FIRST_BREAK + 2 * node.index + 1) throw jump;
      }
      if (!after()) return;
    }
  }

  // The nodes of control, by their names.

  block(_, ...children) {
    return children.map((child) => this.run(child)).at(-1);
  }

  if(_, condition, then, otherwise) {
    return this.run(this.run(condition) ? then : otherwise);
  }

  andThen(_, left, right) {
    return Number(Boolean(this.run(left) && this.run(right)));
  }

  orElse(_, left, right) {
    return Number(Boolean(this.run(left) || this.run(right)));
  }

  while(node, condition, body) {
    this.for(node, condition, body, undefined);
  }

  do(node, body, condition) {
    const goesOn = () => this.run(condition);
    this.loop(node, () => true, body, goesOn);
  }

  for(node, condition, body, step) {
    const advance = () => [step && this.run(step)];
    this.loop(node, () => this.run(condition), body, advance);
  }

  switch(_, scrutinee, ...cases) {
    const value = this.run(scrutinee);
    let first = cases.findIndex(({ flags, a }) => flags === 0 && (a | 0) === value);
    if (first < 0) first = cases.findIndex(({ flags }) => flags === 1);
    for (const { children } of first < 0 ? [] : cases.slice(first)) this.run(children[0]);
  }

  tryCatch(node, body, handler) {
    try {
      this.run(body);
    } catch (jump) {
      if (jump.token !== THROW) throw jump;
      this.frame.locals[node.a] = jump.bits;
      this.run(handler);
    }
  }

  tryFinally(_, body, finalizer) {
    let pending = new Jump(0);
    try {
      this.run(body);
    } catch (jump) {
      if (!(jump instanceof Jump)) throw jump;
      pending = jump;
    }
    this.push("i32", pending.token);
    this.push("i64", pending.bits);
    for (const [i, type] of this.resultsKeptApart.entries()) this.push(type, pending.results[i] ?? zeroOf(type));
    this.run(finalizer);
    if (pending.token !== 0) throw pending;
  }

  scope(_, ...children) {
    const [record, ...values] = this.operands(children.slice(0, -1));
    this.write("i64", record, this.frame.context);
    for (const [i, value] of values.entries()) this.write(children[i + 1].type, record + BigInt(8 + 8 * i), value);
    this.frame.context = record;
    return this.run(children.at(-1));
  }

  position(_, body) {
    return this.run(body);
  }

  receive({ a }, call) {
    for (const [i, value] of this.run(call).entries()) this.frame.locals[a + i] = value;
  }

  checkpoint(node, body) {
    const { frame } = this;
    const outer = frame.checkpoint;
    frame.point = node.a;
    frame.checkpoint = this.onCheckpoint(node) ?? true;
    try {
      return this.run(body);
    } finally {
      frame.checkpoint = outer;
    }
  }
}

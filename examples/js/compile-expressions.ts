// Makes trees for expressions, on the bet that the future is like what the interpreter has seen.

import { type Local, type Node, t } from "gyre/jit";
import { CLOSURE_BYTES, Field, HEAP_BYTES, HOLE, isInt, Reference, Tag, type Value } from "./heap.js";
import type { Host } from "./host.js";
import { NUMERIC } from "./operations.js";
import type { Access, Expression, Operation, Site } from "./program.js";
import {
  box,
  type Guard,
  hasTag,
  isNumeric,
  isTruthy,
  MACHINE_TYPES,
  narrow,
  type Shape,
  shapeOf,
  type Typed,
  tagged,
  toDouble,
  typed,
} from "./typed.js";

/** Alias classes. A store to an element leaves the loads of lengths and addresses in force. */
export const Alias = { top: 1, header: 2, elements: 3, closures: 4 };

const ARITHMETIC = { "+": "add", "-": "sub", "*": "mul" } as const;
const COMPARISONS = { "<": "lt", "<=": "le", ">": "gt", ">=": "ge" } as const;
const BITWISE = { "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "shr", "Math.imul": "mul" } as const;
const ROUNDINGS = { "Math.floor": "floor", "Math.ceil": "ceil", "Math.trunc": "trunc" } as const;
const EXTREMES = { "Math.min": "min", "Math.max": "max" } as const;
const TWO_TO_63 = 2 ** 63;

function isIn<Table extends object>(table: Table, name: PropertyKey): name is keyof Table {
  return Object.hasOwn(table, name);
}

export class ExpressionCompiler {
  /** What the statement at hand must run before the node that was last returned. */
  readonly steps: Node[] = [];
  /** Locals for values within a statement: those in use, and those that earlier statements have left. */
  private readonly taken: Local[] = [];
  private readonly spare: Local[] = [];

  constructor(
    private readonly host: Host,
    /** By the index of the variable. */
    private readonly locals: Typed[],
    private readonly newLocal: (shape: Shape) => Local,
  ) {}

  /** The node may be evaluated any number of times. */
  value(expression: Expression): Typed {
    switch (expression.kind) {
      case "constant":
        return this.constant(expression.value);
      case "variable":
        return this.variable(expression);
      case "operation":
        return this.keep(this.operation(expression));
      case "closure": {
        const { target } = expression;
        const record = this.allocate(CLOSURE_BYTES);
        const idAndArity = t.i64((BigInt(target.arity) << 32n) | BigInt(target.id));
        this.steps.push(t.store(record, idAndArity, { offset: Field.functionId, alias: Alias.closures }));
        return this.keep(typed("any", t.closure(this.host.declarationOf(target), record).or(tagged(Tag.closure))));
      }
    }
  }

  /** Gives the steps. */
  endStatement(): Node[] {
    this.spare.push(...this.taken.splice(0));
    return this.steps.splice(0);
  }

  guardFor(site: Site): Guard {
    return (condition) => t.guard(condition, this.host.reasonFor(site));
  }

  as(value: Typed, shape: Shape, site: Site): Node {
    return this.keep(typed(shape, narrow(value, shape, this.guardFor(site)))).node;
  }

  allocate(bytes: number): Node {
    const { node: address } = this.keep(typed("array", t.load("address", t.memory(), { alias: Alias.top })));
    const end = address.add(bytes);
    this.steps.push(t.guard(end.leU(t.memory().add(HEAP_BYTES))), t.store(t.memory(), end, { alias: Alias.top }));
    return address;
  }

  private keep({ shape, node }: Typed): Typed {
    const index = this.spare.findIndex(({ type }) => type === MACHINE_TYPES[shape]);
    const local = index < 0 ? this.newLocal(shape) : this.spare.splice(index, 1)[0];
    this.taken.push(local);
    this.steps.push(local.set(node));
    return typed(shape, local);
  }

  private constant(value: Value): Typed {
    if (typeof value === "number") return isInt(value) ? typed("int", t.i32(value)) : typed("double", t.f64(value));
    if (typeof value === "boolean") return typed("boolean", t.i32(Number(value)));
    if (value instanceof Reference && value.tag === Tag.array) return typed("array", t.address(value.address));
    return typed("any", t.i64(this.host.heap.box(value)));
  }

  private variable({ variable, from, site }: Access): Typed {
    if (variable.slot === undefined) return this.unbox(this.locals[variable.index], site);
    const known = this.host.constantValueOf(variable);
    if (known !== HOLE) return this.constant(known);
    const slot = this.keep(typed("any", t.slot("i64", from.depthOf(variable.scope), variable.slot)));
    if (shapeOf(site) === "any") this.steps.push(t.guard(hasTag(slot.node, Tag.hole).not()));
    return this.unbox(slot, site);
  }

  private unbox(value: Typed, site: Site): Typed {
    return value.shape === "any" ? typed(shapeOf(site), this.as(value, shapeOf(site), site)) : value;
  }

  /** `fast` is right if the condition holds. Until that has failed once, `slow` is left to the interpreter. */
  private speculate(site: Site, condition: Node, fast: Node, slow: Node): Node {
    if (site.hasFailed) return t.conditional(condition, fast, slow, { likely: true });
    return t.sequence([this.guardFor(site)(condition)], fast);
  }

  private operation(operation: Operation): Typed {
    const { name, site } = operation;
    const [left, right] = operation.operands;
    if (operation.operands.length === 2 && (isIn(BITWISE, name) || name === ">>>")) {
      const [a, b] = [this.int32(left, site), this.int32(right, site)];
      if (name !== ">>>") return typed("int", a[BITWISE[name as keyof typeof BITWISE]](b));
      if (shapeOf(site) !== "int") return typed("double", a.shrU(b).toUnsigned("f64"));
      return typed("int", t.sequence([this.guardFor(site)(a.shrU(b).ge(0))], a.shrU(b)));
    }
    const values = operation.operands.map((operand) => this.value(operand));
    if (name in NUMERIC) {
      const areInts = values.length > 0 && values.every(({ shape }) => shape === "int");
      const nodes = values.map(({ node }) => node);
      return (areInts && this.onInts(name, nodes, site)) || this.onDoubles(name, values, site);
    }
    return this.general(name, values, site) ?? this.unbox(this.keep(this.host.operate(name, values)), site);
  }

  /** JavaScript's ToInt32. A sum of ints may wrap here. */
  private int32(expression: Expression, site: Site): Node {
    let value: Typed;
    if (expression.kind === "operation" && ["+", "-", ">>>"].includes(expression.name)) {
      const { name, operands } = expression;
      if (name === ">>>") return this.int32(operands[0], site).shrU(this.int32(operands[1], site));
      const [a, b] = operands.map((operand) => this.value(operand));
      if (a.shape === "int" && b.shape === "int") return name === "+" ? a.node.add(b.node) : a.node.sub(b.node);
      value = this.onDoubles(name, [a, b], site);
    } else {
      value = this.value(expression);
    }
    if (value.shape === "int" || value.shape === "boolean") return value.node;
    const double = this.double(value, site);
    const slow = this.host.compute("|", [double, t.f64(0)]).to("i32");
    const fast = double.truncateTo("i64").to("i32");
    return this.keep(typed("int", this.speculate(site, double.abs().lt(TWO_TO_63), fast, slow))).node;
  }

  private double(value: Typed, site: Site): Node {
    return this.keep(typed("double", toDouble(value, this.guardFor(site)))).node;
  }

  private onInts(name: string, operands: Node[], site: Site): Typed | undefined {
    const [a, b] = operands;
    const guard = this.guardFor(site);
    const reason = this.host.reasonFor(site);
    if (isIn(COMPARISONS, name)) return typed("boolean", a[COMPARISONS[name]](b));
    if (name === "number" || isIn(ROUNDINGS, name)) return typed("int", a);
    if (isIn(EXTREMES, name) && operands.length === 2)
      return typed("int", t.select(name === "Math.min" ? a.lt(b) : a.gt(b), a, b));
    if (shapeOf(site) !== "int") return undefined;
    if (name === "+") return typed("int", a.addChecked(b, reason));
    if (name === "-") return typed("int", a.subChecked(b, reason));
    if (name === "Math.abs") return typed("int", t.sequence([guard(a.ne(-(2 ** 31)))], t.select(a.lt(0), a.neg(), a)));
    // The rest must not give -0.
    if (name === "negate") return typed("int", t.sequence([guard(a.shl(1).ne(0))], a.neg()));
    if (name === "%") return typed("int", t.sequence([guard(a.ge(0)), guard(b.gt(0))], a.remU(b)));
    if (name !== "*") return undefined;
    const product = this.keep(typed("int", a.mulChecked(b, reason))).node;
    return typed("int", t.sequence([t.if(product.eq(0), guard(a.or(b).ge(0)), [], { likely: false })], product));
  }

  private onDoubles(name: string, values: Typed[], site: Site): Typed {
    const operands = values.map((value) => this.double(value, site));
    const [a = t.f64(Number.NaN), b] = operands;
    if (isIn(COMPARISONS, name)) return typed("boolean", a[COMPARISONS[name]](b));
    if (isIn(ARITHMETIC, name)) return typed("double", a[ARITHMETIC[name]](b));
    if (name === "/") return typed("double", a.div(b));
    if (name === "number") return typed("double", a);
    if (name === "negate") return typed("double", a.neg());
    if (name === "Math.abs") return typed("double", a.abs());
    if (name === "Math.sqrt") return typed("double", a.sqrt());
    if (isIn(EXTREMES, name) && operands.length === 2) return typed("double", a[EXTREMES[name]](b));
    let result = isIn(ROUNDINGS, name) ? a[ROUNDINGS[name]]() : this.host.compute(name, operands);
    if (name === "%") {
      const [whole, divisor] = [a.truncateTo("i64"), b.truncateTo("i64")];
      const isWhole = (double: Node, int: Node): Node => int.to("f64").bitsAs("i64").eq(double.bitsAs("i64"));
      const isSimple = whole.ge(0).and(divisor.gt(0)).and(isWhole(a, whole)).and(isWhole(b, divisor));
      result = this.speculate(site, isSimple.and(a.max(b).lt(TWO_TO_63)), whole.remU(divisor).to("f64"), result);
    }
    const value = this.keep(typed("double", result));
    return shapeOf(site) === "int" ? typed("int", this.as(value, "int", site)) : value;
  }

  private general(name: string, values: Typed[], site: Site): Typed | undefined {
    const [a, b] = values;
    if (name === "!") return typed("boolean", isTruthy(a).not());
    if (name === "===" || (name === "==" && values.every(isNumeric)))
      return typed("boolean", this.areEqual(a, b, site));
    if (name !== "length" && name !== "element" && name !== "setElement") return undefined;
    const array = this.as(a, "array", site);
    const field = (type: "i32" | "address", offset: number): Node =>
      t.load(type, array, { offset, alias: Alias.header });
    if (name === "length") return typed("int", field("i32", Field.length));

    const index = this.index(b);
    const address = field("address", Field.elements).add(index.toUnsigned("i64").shl(3));
    const isInside = index.ltU(field("i32", Field.capacity));
    if (name === "element") {
      const element = t.load("i64", address, { alias: Alias.elements });
      const found = this.keep(typed("any", this.speculate(site, isInside, element, t.i64(tagged(Tag.hole)))));
      if (shapeOf(site) !== "any") return this.unbox(found, site);
      return typed("any", t.select(hasTag(found.node, Tag.hole), t.i64(tagged(Tag.undefined)), found.node));
    }
    const store = t.store(address, box(values[2]), { alias: Alias.elements });
    const isOld = index.ltU(field("i32", Field.length));
    const lengthen = t.store(array, index.add(1), { offset: Field.length, alias: Alias.header });
    const grow = this.host.operate(name, values).node;
    const extend = t.if(isInside, [store, lengthen], grow, { likely: true });
    this.steps.push(site.hasFailed ? t.if(isOld, store, extend) : t.block([this.guardFor(site)(isOld), store]));
    return this.constant(undefined);
  }

  /** -1 for a value that is no index. */
  private index(value: Typed): Node {
    if (value.shape === "int") return value.node;
    const bits = box(value);
    const double = t.select(hasTag(bits, Tag.int), bits.to("i32").to("f64"), bits.bitsAs("f64"));
    const number = value.shape === "double" ? value.node : double;
    const whole = number.truncateTo("i32");
    return this.keep(typed("int", t.select(whole.to("f64").eq(number), whole, -1))).node;
  }

  private areEqual(a: Typed, b: Typed, site: Site): Node {
    if (a.shape === b.shape && a.shape !== "any") return a.node.eq(b.node);
    if (isNumeric(a) && isNumeric(b)) return this.double(a, site).eq(this.double(b, site));
    const isNumber = (value: Typed): Node => box(value).shrU(48).leU(Tag.int);
    const asNumbers = toDouble(a, this.guardFor(site)).eq(toDouble(b, this.guardFor(site)));
    return t.conditional(isNumber(a).and(isNumber(b)), asNumbers, box(a).eq(box(b)));
  }
}

// Makes trees for expressions, on the bet that the future is like what the interpreter has seen.

import { type Node, t } from "gyre/jit";
import { ArrayCompiler } from "./compile-arrays.js";
import { CLOSURE_BYTES, Field, HOLE, isInt, Reference, Tag, type Value } from "./heap.js";
import type { Host } from "./host.js";
import { NUMERIC } from "./operations.js";
import type { Access, Expression, Operation, Site } from "./program.js";
import type { Steps } from "./steps.js";
import { Alias, box, hasTag, isNumeric, isTruthy, shapeOf, type Typed, tagged, toDouble, typed } from "./typed.js";

const ARITHMETIC = { "+": "add", "-": "sub", "*": "mul" } as const;
const COMPARISONS = { "<": "lt", "<=": "le", ">": "gt", ">=": "ge" } as const;
const BITWISE = { "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "shr", "Math.imul": "mul" } as const;
const ROUNDINGS = {
  "Math.floor": (a: Node): Node => a.floor(),
  "Math.ceil": (a: Node): Node => a.ceil(),
  "Math.trunc": (a: Node): Node => a.trunc(),
  "Math.round": (a: Node): Node => t.select(a.ceil().sub(0.5).gt(a), a.ceil().sub(1), a.ceil()),
};
const EXTREMES = { "Math.min": "min", "Math.max": "max" } as const;
const TWO_TO_63 = 2 ** 63;

function isIn<Table extends object>(table: Table, name: PropertyKey): name is keyof Table {
  return Object.hasOwn(table, name);
}

export class ExpressionCompiler {
  private readonly arrays: ArrayCompiler;

  constructor(
    private readonly host: Host,
    /** By the index of the variable. */
    private readonly locals: Typed[],
    private readonly steps: Steps,
  ) {
    this.arrays = new ArrayCompiler(steps, host.runtime);
  }

  /** The node may be evaluated any number of times. */
  value(expression: Expression): Typed {
    switch (expression.kind) {
      case "constant":
        return this.constant(expression.value);
      case "variable":
        return this.variable(expression);
      case "operation":
        return this.steps.keep(this.operation(expression));
      case "closure": {
        const { target } = expression;
        const record = this.steps.allocate(CLOSURE_BYTES);
        const idAndArity = t.i64((BigInt(target.arity) << 32n) | BigInt(target.id));
        this.steps.add(t.store(record, idAndArity, { offset: Field.functionId, alias: Alias.closures }));
        return this.steps.keep(
          typed("any", t.closure(this.host.declarationOf(target), record).or(tagged(Tag.closure))),
        );
      }
    }
  }

  private constant(value: Value): Typed {
    if (typeof value === "number") return isInt(value) ? typed("int", t.i32(value)) : typed("double", t.f64(value));
    if (typeof value === "boolean") return typed("boolean", t.i32(Number(value)));
    if (value instanceof Reference && value.tag === Tag.array) return typed("array", t.address(value.address));
    return typed("any", t.i64(this.host.heap.box(value)));
  }

  private variable({ variable, from, site }: Access): Typed {
    if (variable.slot === undefined) return this.steps.unbox(this.locals[variable.index], site);
    const known = this.host.constantValueOf(variable);
    if (known !== HOLE) return this.constant(known);
    const slot = this.steps.keep(typed("any", t.slot("i64", from.depthOf(variable.scope), variable.slot)));
    if (shapeOf(site) === "any") this.steps.add(t.guard(hasTag(slot.node, Tag.hole).not()));
    return this.steps.unbox(slot, site);
  }

  private operation(operation: Operation): Typed {
    const { name, site } = operation;
    const [left, right] = operation.operands;
    if (operation.operands.length === 2 && (isIn(BITWISE, name) || name === ">>>")) {
      const [a, b] = [this.int32(left, site), this.int32(right, site)];
      if (name !== ">>>") return typed("int", a[BITWISE[name as keyof typeof BITWISE]](b));
      if (shapeOf(site) !== "int") return typed("double", a.shrU(b).toUnsigned("f64"));
      return typed("int", t.sequence([this.steps.guardFor(site)(a.shrU(b).ge(0))], a.shrU(b)));
    }
    if (name === "Math.clz32" && left) return typed("int", this.int32(left, site).clz());
    const values = operation.operands.map((operand) => this.value(operand));
    if (name in NUMERIC) {
      const areInts = values.length > 0 && values.every(({ shape }) => shape === "int");
      const nodes = values.map(({ node }) => node);
      return (areInts && this.onInts(name, nodes, site)) || this.onDoubles(name, values, site);
    }
    if (name === "!") return typed("boolean", isTruthy(values[0]).not());
    if (name === "===" || name === "==") return typed("boolean", this.areEqual(name, values[0], values[1], site));
    // No guard may follow what the host does: the interpreter would do it again.
    return this.arrays.operation(name, values, site) ?? this.host.operate(name, values);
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
    return this.steps.keep(typed("int", this.steps.speculate(site, double.abs().lt(TWO_TO_63), fast, slow))).node;
  }

  private double(value: Typed, site: Site): Node {
    return this.steps.keep(typed("double", toDouble(value, this.steps.guardFor(site)))).node;
  }

  private onInts(name: string, operands: Node[], site: Site): Typed | undefined {
    const [a, b] = operands;
    const guard = this.steps.guardFor(site);
    const reason = this.host.reasonFor(site);
    if (isIn(COMPARISONS, name)) return typed("boolean", a[COMPARISONS[name]](b));
    if (name === "number" || isIn(ROUNDINGS, name)) return typed("int", a);
    if (isIn(EXTREMES, name)) {
      const pick = (x: Node, y: Node): Node =>
        this.steps.keep(typed("int", t.select(name === "Math.min" ? x.lt(y) : x.gt(y), x, y))).node;
      return typed("int", operands.reduce(pick));
    }
    if (shapeOf(site) !== "int") return undefined;
    if (name === "+") return typed("int", a.addChecked(b, reason));
    if (name === "-") return typed("int", a.subChecked(b, reason));
    if (name === "Math.abs") return typed("int", t.sequence([guard(a.ne(-(2 ** 31)))], t.select(a.lt(0), a.neg(), a)));
    // The rest must not give -0.
    if (name === "negate") return typed("int", t.sequence([guard(a.shl(1).ne(0))], a.neg()));
    if (name === "%") return typed("int", t.sequence([guard(a.ge(0)), guard(b.gt(0))], a.remU(b)));
    if (name !== "*") return undefined;
    const product = this.steps.keep(typed("int", a.mulChecked(b, reason))).node;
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
    if (name === "Math.fround") return typed("double", a.to("f32").to("f64"));
    if (isIn(EXTREMES, name) && b)
      return typed(
        "double",
        operands.reduce((x, y) => x[EXTREMES[name]](y)),
      );
    const value = this.steps.keep(typed("double", this.oftenWhole(name, a, operands, site)));
    return shapeOf(site) === "int" ? typed("int", this.steps.as(value, "int", site)) : value;
  }

  private oftenWhole(name: string, a: Node, operands: Node[], site: Site): Node {
    const [, b] = operands;
    if (isIn(ROUNDINGS, name)) return ROUNDINGS[name](a);
    if (name === "Math.sign") return t.select(a.abs().gt(0), t.f64(1).copySign(a), a);
    if (name === "%") return this.remainder(a, b, site);
    const general = this.host.compute(name, operands);
    return (name === "**" || name === "Math.pow") && b ? t.conditional(b.eq(2), a.mul(a), general) : general;
  }

  private remainder(a: Node, b: Node, site: Site): Node {
    const [size, divisor] = [a.abs().truncateTo("i64"), b.truncateTo("i64")];
    const areWhole = size.to("f64").eq(a.abs()).and(divisor.to("f64").eq(b));
    const isSimple = areWhole.and(b.gt(0)).and(a.abs().max(b).lt(TWO_TO_63));
    return this.steps.speculate(
      site,
      isSimple,
      size.remU(divisor).to("f64").copySign(a),
      this.host.runtime.remainder(a, b),
    );
  }

  private areEqual(name: "==" | "===", a: Typed, b: Typed, site: Site): Node {
    if (a.shape === b.shape && a.shape !== "any") return a.node.eq(b.node);
    if (isNumeric(a) && isNumeric(b)) return this.double(a, site).eq(this.double(b, site));
    const [x, y] = [box(a), box(b)];
    const isUpTo = (tag: number, bits: Node): Node => bits.shrU(48).leU(tag);
    const areDefined = hasTag(x, Tag.undefined).or(hasTag(y, Tag.undefined)).not();
    const wantsNumbers =
      name === "==="
        ? isUpTo(Tag.int, x).and(isUpTo(Tag.int, y))
        : isUpTo(Tag.boolean, x).or(isUpTo(Tag.boolean, y)).and(areDefined);
    const asNumbers = toDouble(a, this.steps.guardFor(site)).eq(toDouble(b, this.steps.guardFor(site)));
    return t.conditional(wantsNumbers, asNumbers, x.eq(y));
  }
}

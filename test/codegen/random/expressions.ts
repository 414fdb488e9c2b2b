// Random expressions. They seldom trap, and the bits of a NaN, which differ between engines, never show in a result.

import {
  COMPARISONS,
  CONVERSION_VALUES,
  DIVISIONS,
  EDGE_VALUES,
  isFloat,
  isTrappingTruncation,
  OPERATORS,
  type Operator,
  TYPES,
  type Type,
  widthOf,
} from "../numeric";
import type { Choices } from "./choices";

export type Signature = { parameters: Type[]; results: Type[] };

/** Addresses stay below this, but for the few that aim at memory's end. */
export const USED_BYTES = 512;
export const MEMORY_BYTES = 65536;

/** One in this many operations that can trap goes unguarded. */
const UNGUARDED = 120;

const NARROW_WIDTHS: Record<Type, number[]> = { i32: [8, 16], i64: [8, 16, 32], f32: [], f64: [] };

/** After this many inner nodes a writer makes only leaves, since its trees would otherwise not always end. */
const BUDGET = 150;

export abstract class Expressions {
  protected budget = BUDGET;

  constructor(
    protected readonly choices: Choices,
    /** Every type is among them. */
    protected readonly locals: Type[],
    /** The functions that may be called. Each stands twice in the table. */
    protected readonly callees: Signature[],
  ) {}

  /** Control flow that leaves values of the types. */
  protected abstract construct(results: Type[], depth: number): string;

  expression(type: Type, depth: number): string {
    const { choices } = this;
    if (depth <= 0 || this.budget-- <= 0) return this.leaf(type);
    const large = depth > 1 ? 1 : 0;
    const next = () => this.expression(type, depth - 1);
    return choices.weighted([
      [8, () => this.leaf(type)],
      [14, () => this.operation(choices.pick(OPERATORS.filter(({ result }) => result === type)), depth)],
      [10, () => `(${this.mixer(type)} ${next()} ${next()})`],
      [4, () => this.load(type, depth)],
      [3, () => `(select ${next()} ${next()} ${this.condition(depth - 1)})`],
      [1, () => `(local.tee ${this.local(type)} ${next()})`],
      [large, () => this.construct([type], depth - 1)],
      [large, () => this.chain(type)],
      [this.callees.length > 0 ? large : 0, () => this.callFor(type, depth)],
    ]);
  }

  /** The expression, with a number in place of a NaN. */
  settled(type: Type, expression: string): string {
    if (!isFloat(type)) return expression;
    const value = `(local.get $scratch_${type})`;
    return `(select (local.tee $scratch_${type} ${expression}) (${type}.const 1.25) (${type}.eq ${value} ${value}))`;
  }

  protected condition(depth: number): string {
    const { choices } = this;
    return choices.weighted([
      [5, () => this.operation(choices.pick(COMPARISONS), depth + 1)],
      [3, () => `(i32.and ${this.expression("i32", depth)} (i32.const ${1 << choices.below(8)}))`],
      [2, () => `(i32.eqz ${this.condition(depth - 1)})`],
      [1, () => this.expression("i32", depth)],
    ]);
  }

  /** An operator through which both operands show. */
  protected mixer(type: Type): string {
    return `${type}.${this.choices.pick(isFloat(type) ? ["add", "sub"] : ["add", "sub", "xor"])}`;
  }

  protected local(type: Type): number {
    return this.choices.pick(this.locals.flatMap((candidate, index) => (candidate === type ? [index] : [])));
  }

  /** Types are as common as they are among the locals. */
  protected type(): Type {
    return this.choices.pick(this.choices.oneIn(4) ? TYPES : this.locals);
  }

  protected address(depth: number): string {
    const { choices } = this;
    const masked = (mask: number) => `(i32.and ${this.expression("i32", depth - 1)} (i32.const ${mask}))`;
    if (choices.oneIn(UNGUARDED)) return `(i32.sub (i32.const ${MEMORY_BYTES}) ${masked(63)})`;
    return choices.weighted([
      [3, () => masked(255)],
      [2, () => `(i32.const ${choices.below(256)})`],
      [1, () => `(i32.add ${masked(127)} (i32.const ${choices.below(128)}))`],
      [1, () => `(i32.add ${masked(127)} (i32.shl ${masked(15)} (i32.const ${choices.below(4)})))`],
      [1, () => `(i32.add (i32.or ${this.expression("i32", depth - 1)} (i32.const -128)) (i32.const 200))`],
    ]);
  }

  /** A load's or a store's name and offset. */
  protected access(type: Type, verb: "load" | "store"): string {
    const { choices } = this;
    const width = choices.pick(["", "", ...NARROW_WIDTHS[type]]);
    const extension = width && verb === "load" ? choices.pick(["_s", "_u"]) : "";
    return `${type}.${verb}${width}${extension} offset=${choices.pick([0, 0, 4, 8, 127, 128, 200])}`;
  }

  protected call(index: number, depth: number): string {
    const { parameters } = this.callees[index];
    const values = parameters.map((type) =>
      this.expression(type, parameters.length > 4 ? this.choices.below(2) : depth - 1),
    );
    if (!this.choices.oneIn(3)) return `(call $f${index} ${values.join(" ")})`;
    const element = `(i32.add (i32.const ${2 * index}) (i32.and ${this.leaf("i32")} (i32.const 1)))`;
    return `(call_indirect (type $t${index}) ${values.join(" ")} ${element})`;
  }

  /** Takes values of the types off the stack, mostly into locals. */
  protected consume(types: Type[]): string {
    return types
      .map((type) => (this.choices.oneIn(8) ? "drop" : this.mixInto(type)))
      .reverse()
      .join(" ");
  }

  /** Keeps something of the local's old value, so that an earlier mistake still shows. */
  protected mixInto(type: Type): string {
    const local = this.local(type);
    return `${this.choices.oneIn(3) ? "" : `(local.get ${local}) ${this.mixer(type)} `}(local.set ${local})`;
  }

  private leaf(type: Type): string {
    return this.choices.weighted([
      [14, () => `(local.get ${this.local(type)})`],
      [4, () => this.constant(type)],
      [1, () => `(global.get $${type})`],
    ]);
  }

  private constant(type: Type): string {
    const { choices } = this;
    const value = choices.weighted<string | number>([
      [isFloat(type) ? 1 : 6, () => choices.pick(EDGE_VALUES[type])],
      [1, () => choices.pick(CONVERSION_VALUES[type])],
      [8, () => (choices.below(400) - 200) / (isFloat(type) ? 8 : 1)],
      [3, () => choices.below(2 ** 32) * (widthOf(type) === 64 ? choices.below(2 ** 20) : 1)],
    ]);
    return `(${type}.const ${value})`;
  }

  private load(type: Type, depth: number): string {
    return `(${this.access(type, "load")} ${this.address(depth)})`;
  }

  private operation(operator: Operator, depth: number): string {
    const { name, operands } = operator;
    const [type] = operands;
    const values = operands.map((operand) => this.expression(operand, depth - 1));
    const last = values.length - 1;
    if (/copysign|reinterpret_f/.test(name) || isTrappingTruncation(operator))
      values[last] = this.settled(type, values[last]);
    if (this.choices.oneIn(UNGUARDED)) return `(${name} ${values.join(" ")})`;
    if (DIVISIONS.includes(operator)) {
      // An even number that is not zero, so neither of the divisors that trap.
      const variable = `(${type}.or (${type}.shl ${values[1]} (${type}.const 2)) (${type}.const 2))`;
      values[1] = this.choices.oneIn(2)
        ? variable
        : `(${type}.const ${this.choices.pick([1, 2, 3, 7, 10, 64, -5, -8, 1000003])})`;
    } else if (isTrappingTruncation(operator)) {
      const least = name.endsWith("_s") ? -2e9 : -0.5;
      values[0] = `(${type}.min (${type}.max ${values[0]} (${type}.const ${least})) (${type}.const 2e9))`;
    }
    return `(${name} ${values.join(" ")})`;
  }

  /** Many temporaries that are all live at once. */
  private chain(type: Type): string {
    const values = this.choices.list(3 + this.choices.below(16), () => this.expression(type, 1));
    return values.reduceRight((rest, value) => `(${this.mixer(type)} ${value} ${rest})`);
  }

  private callFor(type: Type, depth: number): string {
    const index = this.choices.below(this.callees.length);
    const { results } = this.callees[index];
    const isFirst = results[0] === type;
    const rest = isFirst ? this.consume(results.slice(1)) : `${this.consume(results)} ${this.leaf(type)}`;
    return `(block (result ${type}) ${this.call(index, depth)} ${rest})`;
  }
}

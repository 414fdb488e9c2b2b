// Random statements and structured control flow. Each loop counts down a local of its own, so every program ends.

import { bitsOf, hashOf, range, type Type } from "../numeric";
import { Expressions } from "./expressions";

export const DEEPEST_LOOP = 3;

/** What a branch to an enclosing construct carries, and for a loop the local that limits its turns. */
type Label = { name: string; types: Type[]; counter?: string };

export class Statements extends Expressions {
  protected readonly labels: Label[] = [];

  protected get loopDepth(): number {
    return this.labels.filter(({ counter }) => counter).length;
  }

  statement(depth: number): string {
    const { choices } = this;
    const type = this.type();
    if (this.budget-- <= 0) return this.permute(type);
    const value = () => this.expression(type, 1 + choices.below(Math.min(depth, 2) + 1));
    return choices.weighted([
      [10, () => `${value()} ${this.mixInto(type)}`],
      [3, () => `(${this.access(type, "store")} ${this.address(2)} ${this.settled(type, value())})`],
      [1, () => this.update(choices.pick(["i32", "i64"]))],
      [1, () => `(global.set $${type} ${this.settled(type, value())})`],
      [2, () => this.observe([type], [value()])],
      [3, () => this.permute(type)],
      [1, () => this.bulk()],
      [this.callees.length > 0 ? 3 : 0, () => this.callStatement()],
      [this.labels.length > 0 ? 3 : 0, () => this.branch(choices.pick(this.labels))],
      [depth > 0 ? 14 : 0, () => this.constructStatement(depth - 1)],
    ]);
  }

  /** Mixes the values into the global that the test reads. */
  observe(types: Type[], values: string[]): string {
    const bits = values.map((value, i) => bitsOf(types[i], this.settled(types[i], value)));
    return `${hashOf(bits)} (global.get $hash) (i64.const 7) i64.rotl i64.add (global.set $hash)`;
  }

  protected construct(results: Type[], depth: number): string {
    const type = `(result ${results.join(" ")})`;
    const arm = () => `${this.sequence(depth)} ${this.values(results)}`;
    const exit = (make: (name: string) => string) => this.within({ types: results }, make);
    const { loopDepth } = this;
    const body = this.choices.weighted([
      [2, () => exit((name) => `(block ${name} ${type} ${arm()})`)],
      [4, () => `${this.condition(1)} ${exit((name) => `(if ${name} ${type} (then ${arm()}) (else ${arm()}))`)}`],
      [2, () => exit((name) => `(block ${name} ${type} ${this.cases(depth)} ${this.values(results)})`)],
      [loopDepth < DEEPEST_LOOP ? 3 : 0, () => this.loop(results, `$turns${loopDepth}`, depth)],
    ]);
    // As one expression, so that it can be an operand.
    return `(block ${type} ${body})`;
  }

  private types(): Type[] {
    return this.choices.list(this.choices.pick([0, 0, 0, 1, 2, 5]), () => this.type());
  }

  private values(types: Type[]): string {
    return types.map((type) => this.expression(type, this.choices.below(2))).join(" ");
  }

  protected sequence(depth: number): string {
    return this.choices.list(this.choices.below(4), () => this.statement(depth)).join("\n");
  }

  protected within(label: Omit<Label, "name">, make: (name: string) => string): string {
    const name = `$label${this.labels.length}`;
    this.labels.push({ name, ...label });
    const text = make(name);
    this.labels.pop();
    return text;
  }

  private constructStatement(depth: number): string {
    const types = this.types();
    return `${this.construct(types, depth)} ${this.consume(types)}`;
  }

  private callStatement(): string {
    const index = this.choices.below(this.callees.length);
    return `${this.call(index, 2)} ${this.consume(this.callees[index].results)}`;
  }

  private loop(results: Type[], counter: string, depth: number): string {
    const types = this.types();
    const entry = `${this.values(types)} (local.set ${counter} (i32.const ${1 + this.choices.below(4)}))`;
    return this.within({ types, counter }, (name) => {
      const body = `${this.consume(types)} ${this.sequence(depth)} ${this.statement(depth)}`;
      const again = `(br_if ${name} ${this.values(types)} ${countDown(counter)}) ${this.consume(types)}`;
      const type = `(param ${types.join(" ")}) (result ${results.join(" ")})`;
      return `${entry} (loop ${name} ${type}\n${body}\n${again} ${this.values(results)})`;
    });
  }

  private branch({ name, types, counter }: Label): string {
    const { choices } = this;
    if (choices.oneIn(40))
      return `(if (i32.eqz (i32.and ${this.expression("i32", 1)} (i32.const 7))) (then unreachable))`;
    const condition = counter ? `(select ${countDown(counter)} (i32.const 0) ${this.condition(1)})` : this.condition(1);
    if (choices.oneIn(2)) return `(br_if ${name} ${this.values(types)} ${condition}) ${this.consume(types)}`;
    return `(if ${condition} (then ${this.statement(0)} (br ${name} ${this.values(types)})))`;
  }

  /** A `br_table` to cases that may fall through, and to enclosing blocks. */
  private cases(depth: number): string {
    const { choices } = this;
    const nest = (count: number): string => {
      if (count > 0) {
        const inner = this.within({ types: [] }, (name) => `(block ${name} ${nest(count - 1)})`);
        return `${inner}\n${this.sequence(depth - 1)}`;
      }
      const targets = this.labels.filter(({ types, counter }) => types.length === 0 && !counter).slice(-6);
      const table = choices.list(1 + choices.below(12), () => choices.pick(targets).name);
      const index = `(i32.and ${this.expression("i32", 1)} (i32.const ${choices.pick([3, 7, 15])}))`;
      return `(br_table ${table.join(" ")} (i32.sub ${index} (i32.const 1)))`;
    };
    return nest(1 + choices.below(5));
  }

  /** Locals change places with no instruction of their own, which leaves it all to the moves of phis. */
  private permute(type: Type): string {
    const locals = [...new Set(this.choices.list(2 + this.choices.below(10), () => this.local(type)))];
    const sets = range(locals.length).map((i) => `(local.set ${locals[(i + 1) % locals.length]})`);
    return [...locals.map((local) => `(local.get ${local})`), ...sets.reverse()].join(" ");
  }

  /** A load, an operation and a store at one address. */
  private update(type: Type): string {
    const address = `(i32.and (local.get ${this.local("i32")}) (i32.const 255))`;
    const operator = `${type}.${this.choices.pick(["add", "sub", "and", "or", "xor"])}`;
    const operand = this.expression(type, this.choices.below(2));
    return `(${type}.store ${address} (${operator} (${type}.load ${address}) ${operand}))`;
  }

  private bulk(): string {
    const count = this.choices.oneIn(2)
      ? `(i32.const ${this.choices.below(40)})`
      : `(i32.and ${this.expression("i32", 0)} (i32.const 31))`;
    if (this.choices.oneIn(3)) return `(memory.fill ${this.address(1)} ${this.expression("i32", 1)} ${count})`;
    return `(memory.copy ${this.address(1)} ${this.address(1)} ${count})`;
  }
}

export function countDown(counter: string): string {
  return `(i32.gt_s (local.tee ${counter} (i32.sub (local.get ${counter}) (i32.const 1))) (i32.const 0))`;
}

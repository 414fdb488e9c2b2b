// Random programs with exceptions, tail calls, typed references and several memories. The V8 of Node 20 has only legacy
// exceptions and tail calls, so one program is written twice: in the `modern` dialect, and in one that means the same.

import { Choices } from "./choices";

const FUNCTIONS = 5;
const LOCALS = 14;
const TAGS = [1, 3];

class Writer {
  private readonly choices: Choices;
  private readonly parameterCounts: number[];
  private labels = 0;
  private caller = 0;

  constructor(
    seed: number,
    private readonly modern: boolean,
  ) {
    this.choices = new Choices(seed);
    this.parameterCounts = Array.from({ length: FUNCTIONS }, (_, i) => (i === 0 ? 1 : 1 + this.choices.below(12)));
  }

  module() {
    const indices = this.parameterCounts.map((_, i) => i);
    return `(module
      ${indices.map((i) => `(type $t${i} (func (param ${"i64 ".repeat(this.parameterCounts[i])}) (result i64)))`).join("\n")}
      ${this.modern ? "(memory $m0 1) (memory $m1 i64 1)" : "(memory 2)"}
      ${TAGS.map((count, i) => `(tag $e${i} (param ${"i64 ".repeat(count)}))`).join(" ")}
      (table funcref (elem ${indices.map((i) => `$f${i}`).join(" ")}))
      ${indices.map((i) => this.function(i)).join("\n")}
      (func (export "run") (param i64) (result i64)
        (try (result i64) (do (call $f0 (local.get 0))) (catch $e0) (catch_all (i64.const -1)))))`;
  }

  private function(index: number) {
    this.caller = index;
    const count = this.parameterCounts[index];
    const locals = Array.from({ length: LOCALS }, (_, i) => i);
    return `(func $f${index} (type $t${index}) (local ${"i64 ".repeat(LOCALS - count)}) (local $float f64)
      (local $n0 i32) (local $n1 i32) (local $n2 i32) (local $n3 i32)
      ${locals.map((i) => `(local.set ${i} (i64.mul (local.get ${i % count}) (i64.const ${2 * i + 3})))`).join(" ")}
      (local.set $float (f64.convert_i32_s (i32.wrap_i64 (local.get 0))))
      ${this.statements(3, "")}
      (i64.trunc_f64_s (local.get $float)) ${locals.map((i) => `(i64.xor (i64.rotl (local.get ${i}) (i64.const ${i})))`).join(" ")})`;
  }

  private local() {
    return this.choices.below(LOCALS);
  }

  private value() {
    return `(i64.add (local.get ${this.local()}) (i64.shr_u (local.get ${this.local()}) (i64.const 3)))`;
  }

  private values(count: number) {
    return Array.from({ length: count }, () => this.value()).join(" ");
  }

  private sometimes(statement: string) {
    return `(if (i64.eqz (i64.and ${this.value()} (i64.const 6))) (then ${statement}))`;
  }

  /** `rethrow` is a statement that throws the exception at hand again, inside a handler. */
  private statements(depth: number, rethrow: string): string {
    return Array.from({ length: 2 + this.choices.below(3) }, () => this.statement(depth, rethrow)).join("\n");
  }

  private statement(depth: number, rethrow: string) {
    const kind = this.choices.below(depth > 0 ? 11 : 7);
    const calls = this.caller < FUNCTIONS - 1;
    const tag = this.choices.below(TAGS.length);
    if (kind <= 1 && calls) return `(local.set ${this.local()} ${this.call("call")})`;
    if (kind === 2 && calls) return this.sometimes(this.sometimes(this.call("return_call")));
    if (kind === 3) return this.sometimes(rethrow || `(throw $e${tag} ${this.values(TAGS[tag])})`);
    if (kind === 4) return this.access();
    if (kind === 7) return this.sometimes(this.statements(depth - 1, rethrow));
    if (kind === 8) {
      const counter = `$n${depth}`;
      return `(local.set ${counter} (i32.const 2)) (loop ${this.statements(depth - 1, rethrow)}
        (br_if 0 (local.tee ${counter} (i32.sub (local.get ${counter}) (i32.const 1)))))`;
    }
    return kind > 8 ? this.try(depth, rethrow, tag) : `(local.set ${this.local()} ${this.value()})`;
  }

  private call(operator: string) {
    const callee = this.caller + 1 + this.choices.below(FUNCTIONS - 1 - this.caller);
    const values = this.values(this.parameterCounts[callee]);
    const way = this.choices.below(3);
    if (way === 1) return `(${operator}_indirect (type $t${callee}) ${values} (i32.const ${callee}))`;
    if (way === 2 && this.modern) return `(${operator}_ref $t${callee} ${values} (ref.func $f${callee}))`;
    return `(${operator} $f${callee} ${values})`;
  }

  private access() {
    const place = () => {
      const memory = this.choices.below(2);
      const index = `(i64.and ${this.value()} (i64.const 24))`;
      if (!this.modern) return `offset=${memory << 16} (i32.wrap_i64 ${index})`;
      return memory === 1 ? `$m1 ${index}` : `$m0 (i32.wrap_i64 ${index})`;
    };
    return `(i64.store ${place()} ${this.value()}) (local.set ${this.local()} (i64.load ${place()}))`;
  }

  private try(depth: number, rethrow: string, tag: number) {
    const name = `$l${this.labels++}`;
    const exception = `$x${depth}`;
    const isTable = this.choices.below(3) > 0 && this.modern;
    const body = this.statements(depth - 1, rethrow);
    const take = Array.from({ length: TAGS[tag] }, () => `(local.set ${this.local()})`).join(" ");
    const handler = this.statements(depth - 1, isTable ? `(throw_ref (local.get ${exception}))` : `(rethrow ${name})`);
    const other = this.choices.below(2) === 0 ? this.statements(0, "") : "";
    if (!isTable)
      return `(try ${name} (do ${body}) (catch $e${tag} ${take} ${handler}) ${other && `(catch_all ${other})`})`;
    return `(block ${name} (block ${name}all
      (block ${name}tag (result ${"i64 ".repeat(TAGS[tag])} exnref)
        (try_table (catch_ref $e${tag} ${name}tag) ${other && `(catch_all ${name}all)`} ${body}) (br ${name}))
      (local.set ${exception}) ${take} ${handler} (br ${name})) ${other})`;
  }
}

/** It exports `run`, from an i64 to an i64. */
export function unwindingModule(seed: number, modern: boolean): string {
  const text = new Writer(seed, modern).module();
  const exceptions = "(local $x1 exnref) (local $x2 exnref) (local $x3 exnref)";
  return modern ? text.replaceAll("(local $n3 i32)", `$& ${exceptions}`) : text;
}

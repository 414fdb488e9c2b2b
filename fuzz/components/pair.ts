// Two components, of which one calls the other with random values and gets random values back. Each export of the pair
// makes one call, and gives a hash of all that the two can observe: their memories, and the core values that reach
// their functions, `realloc`s and post-returns.

import { Choices } from "#samples";
import { type CoreType, type Encoding, type Heap, recordOf, TypeMaker, type WitType } from "./types.js";

export interface Pair {
  text: string;
  exports: string[];
}

const CALLS = 4;
const ENCODINGS: Encoding[] = ["utf8", "utf16", "latin1+utf16"];
const MOST_FLAT_PARAMETERS = 16;

class Guest implements Heap {
  readonly encoding: Encoding;
  handleCount = 0;
  private data = Buffer.alloc(8);

  constructor(private readonly choices: Choices) {
    this.encoding = choices.pick(ENCODINGS);
  }

  add(bytes: Uint8Array, alignment: number): number {
    const padding = Buffer.alloc(-this.data.length & (alignment - 1));
    this.data = Buffer.concat([this.data, padding, bytes]);
    return this.data.length - bytes.length;
  }

  takeHandle(): number {
    return ++this.handleCount;
  }

  /** Instructions that push a value, flat or by its address. With `isDamaged`, one bit of it is wrong. */
  push(type: WitType, isFlat: boolean, isDamaged: boolean): string {
    const start = this.data.length;
    const value = type.make(this);
    const flat = isFlat ? value.flat : [BigInt(this.add(value.bytes, type.alignment))];
    const place = isDamaged ? this.choices.below(this.data.length - start + flat.length || 1) : -1;
    if (place >= flat.length) this.flip(start + place - flat.length);
    const damaged = flat.map((bits, i) => (i === place ? bits ^ (1n << BigInt(this.choices.below(32))) : bits));
    return damaged.map((bits, i) => constant(isFlat ? (type.flat[i] as CoreType) : "i32", bits)).join(" ");
  }

  get options(): string {
    return `string-encoding=${this.encoding} (memory (core memory $base "memory")) (realloc (core func $base "realloc"))`;
  }

  /** Its memory, a `realloc` that always moves, and the hash. */
  get base(): string {
    return `(core module $Base
      (memory (export "memory") 4)
      (data (i32.const 0) "${this.data.toString("hex").replace(/../g, "\\$&")}")
      (global $free (mut i32) (i32.const ${this.data.length}))
      (global $hash (mut i64) (i64.const 1))
      (func $mix (export "mix") (param i64)
        (global.set $hash (i64.rotl (i64.mul (i64.xor (global.get $hash) (local.get 0)) (i64.const 0x9e3779b97f4a7c15)) (i64.const 29))))
      (func (export "realloc") (param $old i32) (param $oldSize i32) (param $align i32) (param $size i32) (result i32)
        (local $new i32)
        ${["$old", "$oldSize", "$size"].map((local) => mix("i32", `(local.get ${local})`)).join(" ")}
        (if (i32.eqz (local.get $old)) (then ${mix("i32", "(local.get $align)")}))
        (local.set $new (i32.and (i32.add (global.get $free) (i32.const 7)) (i32.const -8)))
        (global.set $free (i32.add (local.get $new) (local.get $size)))
        (memory.copy (local.get $new) (local.get $old)
          (select (local.get $size) (local.get $oldSize) (i32.lt_u (local.get $size) (local.get $oldSize))))
        (memory.fill (local.get $old) (i32.const 0) (local.get $oldSize))
        (local.get $new))
      (func (export "hash") (result i64) (local $at i32)
        (loop
          (call $mix (i64.load (local.get $at)))
          (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (global.get $free))))
        (global.get $hash)))
    (core instance $base (instantiate $Base))`;
  }

  /** For a module that imports `$new`. */
  get handles(): string {
    const calls = Array.from({ length: this.handleCount }, (_, i) => `(drop (call $new (i32.const ${1000 + i})))`);
    return `(func $start ${calls.join(" ")}) (start $start)`;
  }

  private flip(address: number): void {
    this.data[address] = (this.data[address] ?? 0) ^ (1 << this.choices.below(8));
  }
}

function constant(type: CoreType, bits: bigint): string {
  const integer = `(i${type.slice(1)}.const ${bits})`;
  return type.startsWith("f") ? `(${type}.reinterpret_i${type.slice(1)} ${integer})` : integer;
}

function mix(type: CoreType, value: string): string {
  const bits = type.startsWith("f") ? `(i${type.slice(1)}.reinterpret_${type} ${value})` : value;
  return `(call $mix ${type.endsWith("32") ? `(i64.extend_i32_u ${bits})` : bits})`;
}

/** The parts of the text that belong to one function. */
function makeCall(
  name: string,
  choices: Choices,
  maker: TypeMaker,
  caller: Guest,
  callee: Guest,
  isDamaged: boolean,
): Record<"type" | "body" | "lift" | "lower" | "import" | "run", string> {
  const parameters = choices.list(choices.pick([0, 1, 2, 3, 6]), () => maker.any(choices.below(4), ["own", "borrow"]));
  const result = choices.oneIn(8) ? undefined : maker.any(choices.below(4), ["own"]);
  const all = recordOf("", parameters);
  const isFlat = all.flat.length <= MOST_FLAT_PARAMETERS;
  const isSpilled = result !== undefined && result.flat.length > 1;
  const given: CoreType[] = isFlat ? all.flat : ["i32"];
  const returned: CoreType[] = isSpilled ? ["i32"] : (result?.flat ?? []);
  const mixAll = (types: CoreType[]): string => types.map((type, i) => mix(type, `(local.get ${i})`)).join(" ");
  const damagesResult = isDamaged && choices.oneIn(2);
  const area = isSpilled ? constant("i32", BigInt(caller.add(Buffer.alloc(result.size), result.alignment))) : "";
  const call = `(call $${name} ${caller.push(all, isFlat, isDamaged && !damagesResult)} ${area})`;
  const type = `${parameters.map(({ text }, i) => `(param "p${i}" ${text})`).join(" ")} ${result ? `(result ${result.text})` : ""}`;
  return {
    type: `(export "${name}" (func ${type}))`,
    body: `(func (export "${name}") (param ${given.join(" ")}) (result ${returned.join(" ")})
        ${mixAll(given)} ${result ? callee.push(result, !isSpilled, damagesResult) : ""})
      (func (export "after-${name}") (param ${returned.join(" ")}) ${mixAll(returned)})`,
    lift: `(func (export "${name}") ${type}
      (canon lift (core func $main "${name}") ${callee.options} (post-return (core func $main "after-${name}"))))`,
    lower: `(core func $${name} (canon lower (func $callee "${name}") ${caller.options}))`,
    import: `(import "" "${name}" (func $${name} (param ${given.join(" ")} ${isSpilled ? "i32" : ""}) (result ${isSpilled ? "" : returned.join(" ")})))`,
    run: `(func (export "${name}") (result i64)
        ${returned[0] && !isSpilled ? mix(returned[0], call) : call} (call $mix (call $their-hash)) (call $hash))`,
  };
}

export function randomPair(seed: number): Pair {
  const choices = new Choices(seed);
  const maker = new TypeMaker(choices);
  const [caller, callee] = [new Guest(choices), new Guest(choices)];
  const exports = Array.from({ length: CALLS }, (_, i) => `call${i}`);
  // A trap ends the instance, so only the last call is damaged.
  const calls = exports.map((name, i) => makeCall(name, choices, maker, caller, callee, i === CALLS - 1));
  const all = (part: keyof (typeof calls)[number]): string => calls.map((call) => call[part]).join("\n");
  const each = (make: (name: string) => string): string => exports.map(make).join("\n");
  const text = `(component
  (component $Callee
    (type $R (resource (rep i32)))
    (export $r "r" (type $R))
    ${maker.named.map((definition, i) => `(type $T${i} ${definition}) (export $t${i} "t${i}" (type $T${i}))`).join("\n")}
    ${callee.base}
    (core func $new (canon resource.new $R))
    (core module $Main
      (import "base" "mix" (func $mix (param i64)))
      (import "" "new" (func $new (param i32) (result i32)))
      ${callee.handles} ${all("body")})
    (core instance $main (instantiate $Main (with "base" (instance $base)) (with "" (instance (export "new" (func $new))))))
    (func (export "new") (param "rep" u32) (result (own $r)) (canon lift (core func $new)))
    (func (export "hash") (result u64) (canon lift (core func $base "hash")))
    ${all("lift")})
  (component $Caller
    (import "callee" (instance $callee
      (export "r" (type $r (sub resource)))
      ${maker.named.map((definition, i) => `(type $T${i} ${definition}) (export "t${i}" (type $t${i} (eq $T${i})))`).join("\n")}
      (export "new" (func (param "rep" u32) (result (own $r))))
      (export "hash" (func (result u64)))
      ${all("type")}))
    ${caller.base}
    (core func $new (canon lower (func $callee "new")))
    (core func $hash (canon lower (func $callee "hash")))
    ${all("lower")}
    (core module $Main
      (import "base" "mix" (func $mix (param i64)))
      (import "base" "hash" (func $hash (result i64)))
      (import "" "new" (func $new (param i32) (result i32)))
      (import "" "hash" (func $their-hash (result i64)))
      ${all("import")} ${caller.handles} ${all("run")})
    (core instance $main (instantiate $Main (with "base" (instance $base))
      (with "" (instance ${["new", "hash", ...exports].map((name) => `(export "${name}" (func $${name}))`).join(" ")}))))
    ${each((name) => `(func (export "${name}") (result u64) (canon lift (core func $main "${name}")))`)})
  (instance $callee (instantiate $Callee))
  (instance $caller (instantiate $Caller (with "callee" (instance $callee))))
  ${each((name) => `(export "${name}" (func $caller "${name}"))`)})`;
  return { text, exports };
}

// Anything links to anything, as in the standard's single store, and references are checked and freed.

import { expect, test } from "vitest";
import { attempt, factory, native, runScript, same } from "./support";

const PARTS = `(memory (export "memory") 1 3) (table (export "table") 2 funcref) (global (export "global") (mut externref) (ref.null extern))
  (tag $tag (export "tag") (param i32)) (elem (i32.const 0) $raise) (func $raise (export "raise") (param i32) (throw $tag (local.get 0)))
  (func (export "call") (param i32) (result i32) (call_indirect (result i32) (local.get 0)))
  (func (export "grow") (result i32) (memory.grow (i32.const 1))) (func (export "seven") (result i32) (i32.const 7))`;
const whole = await factory(`(import "env" "memory" (memory 1)) (import "env" "table" (table 2 funcref))
  (import "env" "global" (global $global (mut externref))) (import "env" "tag" (tag $tag (param i32)))
  (import "env" "count" (global $count (mut i32))) (elem (i32.const 1) $bump)
  (func $bump (result i32) (global.set $count (i32.add (global.get $count) (i32.load8_u (i32.const 0)))) (global.get $count))
  (func (export "read") (result externref) (global.get $global))
  (func (export "catch") (result i32) try (result i32) (call_indirect (param i32) (i32.const 9) (i32.const 0)) i32.const 0 catch $tag end)`);
const relay = await factory(`(func (export "f") (import "env" "f") (param i32 i64 f64) (result f32))`);
const caller = await factory(`(import "env" "table" (table 1 funcref))
  (func (export "call") (result f32) (call_indirect (param i32 i64 f64) (result f32) (i32.const 1) (i64.const 2) (f64.const 3) (i32.const 0)))`);

same("an instance imports from several others, and from objects that were made apart", PARTS, (create, api) => {
  const [a, b, c] = [create(), create(), create()];
  const { buffer } = a.memory;
  new Uint8Array(buffer)[0] = 5;
  c.global.value = "kept";
  const earlier = [a, b, c].map(({ raise }) => attempt(() => raise(1)).thrown);
  const count = new api.Global({ value: "i32", mutable: true }, 10);
  const first = whole({ memory: a.memory, table: b.table, tag: b.tag, global: c.global, count }, api);
  const second = whole({ ...create(), table: c.table, memory: a.memory, tag: c.tag, count }, api);
  return [
    [first.read(), first.catch(), second.catch(), b.call(1), c.call(1), count.value, b.table.get(0) === b.raise],
    [a.memory.buffer === buffer, a.grow(), buffer.byteLength, a.memory.grow(1), a.grow(), b.table.grow(1)],
    earlier.map((exception) => [a, b, c].map(({ tag }) => exception.is(tag))),
  ];
});

same(
  "a guest's import may link its own instance to others",
  `(import "env" "host" (func)) ${PARTS} (func (export "f") (result i32) (call 0) (call 2 (i32.const 1)))`,
  (create, api) => {
    const count = new api.Global({ value: "i32", mutable: true }, 3);
    const larger = create({ host() {} });
    whole({ ...larger, count }, api);
    const running = create({ host: () => whole({ ...larger, table: running.table, count }, api) });
    return running.f();
  },
);

same("a function keeps its type and identity in other instances", PARTS, (create, api) => {
  const [a, b] = [create(), create()];
  const { f } = relay({ f: () => 1.5 }, api);
  b.table.set(0, a.raise);
  b.table.set(1, a.seven);
  return [
    b.call(1),
    b.table.get(1) === a.seven,
    attempt(() => b.call(0)),
    relay({ f }, api).f === f,
    attempt(() => relay({ f: a.seven }, api)),
  ];
});

same("the engine's own functions are references too", PARTS, (create, api) => {
  const { f } = relay({ f: (a, b, c) => a + Number(b) + c }, WebAssembly);
  const { table, call } = create();
  table.set(0, f);
  const global = new api.Global({ value: "anyfunc" }, f);
  // Only the later module has the function's type.
  return [
    table.get(0) === f,
    global.value === f,
    attempt(() => call(0)),
    caller({ table }, api).call(),
    relay({ f }, api).f === f,
    attempt(() => table.set(0, Math.abs)),
  ];
});

test("the engine's other objects are refused, with the way out", async () => {
  const create = await factory(`(import "env" "memory" (memory 1))`);
  expect(() => create({ memory: new WebAssembly.Memory({ initial: 1 }) })).toThrow(/in place of WebAssembly/);
});

test("objects that are made with no store, and functions, tie no instances together", async () => {
  const text = `(module (import "env" "memory" (memory 1)) (import "env" "tag" (tag)) (import "env" "base" (global i32))
    (import "env" "next" (func (result i32))) (func (export "f") (result i32) (i32.add (global.get 0) (call 0))))`;
  const [module, memories] = [await native.compile(text), [0, 1].map(() => new native.Memory({ initial: 1 }))];
  const env = { tag: new native.Tag({ parameters: [] }), base: new native.Global({ value: "i32" }, 4) };
  const first = new native.Instance(module, { env: { ...env, memory: memories[0], next: () => 1 } });
  const second = new native.Instance(module, { env: { ...env, memory: memories[1], next: first.exports.f } });
  expect(second.exports.f()).toBe(9);
  second.dispose();
  expect(first.exports.f()).toBe(5);
});

test("an instance's limits cover a memory that was made for it, but no other instance", async () => {
  const create = await factory(`(memory (export "memory") (import "env" "memory") 1)`);
  const limited = (memory) => create({ memory }, native, { maxMemory: 2 << 16 }).memory;
  expect(attempt(() => limited(new native.Memory({ initial: 1 })).grow(2))).toBe("RangeError");
  expect(attempt(() => limited(new native.Memory({ initial: 3 })))).toBe("RangeError");
  expect(() => limited(create({ memory: new native.Memory({ initial: 1 }) }).memory)).toThrow(/joins a store/);
});

test("instances pass each other what JavaScript cannot hold", async () => {
  const { splat } = (await factory(`(func (export "splat") (param i32) (result v128) (i32x4.splat (local.get 0)))`))();
  const create = await factory(`(import "env" "splat" (func (param i32) (result v128)))
    (func (export "f") (result i32) (i32x4.extract_lane 3 (call 0 (i32.const 6))))`);
  expect([create({ splat }).f(), attempt(() => splat(1)), attempt(create({ splat: () => 0 }).f)]).toEqual([
    6,
    "TypeError",
    "TypeError",
  ]);
});

const typed = await factory(`(type $t (sub (func (result i32)))) (type $below (sub $t (func (result i32))))
  (type $final (func (result i32))) (rec (type (struct)) (type $self (func (param (ref null $self) (ref extern)))))
  (import "env" "give" (func $give (result (ref $t)))) (import "env" "fixed" (global (ref null $t)))
  (func (export "t") (type $t) (i32.const 1)) (func (export "below") (type $below) (i32.const 2)) (func (export "final") (type $final) (i32.const 3))
  (func (export "self") (type $self)) (func (export "call") (param (ref $t)) (result i32) (call_ref $t (local.get 0)))
  (func (export "ask") (result i32) (call_ref $t (call $give))) (func (export "fixed") (result i32) (call_ref $t (global.get 0)))
  (func (export "mixed") (param funcref (ref null $t) nullexternref anyref i31ref) (result anyref i31ref) (local.get 3) (local.get 4))
  (table (export "table") 1 (ref null $t)) (global (export "global") (mut (ref null $t)) (ref.null $t)) (tag (export "tag") (param (ref null $t)))`);

test("a typed reference takes the functions of its type and below, from any instance, and no others", () => {
  let given: unknown;
  const create = (fixed = null) => typed({ give: () => given, fixed });
  const own = create();
  const ways = (f) => [
    () => own.call(f),
    () => own.ask(),
    () => create(f).fixed(),
    () => [own.table.set(0, f), own.table.get(0)()][1],
    () => [Reflect.set(own.global, "value", f), own.global.value()][1],
    () => new native.Exception(own.tag, [f]).getArg(own.tag, 0)(),
  ];
  const results = [own.t, own.below, create().below, own.final, create().final, () => 1].map((f) => {
    given = f;
    return ways(f).map(attempt);
  });
  const refused = ["TypeError", "TypeError", "LinkError", "TypeError", "TypeError", "TypeError"];
  expect(results).toEqual([...[1, 2, 2].map((result) => Array(6).fill(result)), refused, refused, refused]);
});

test("each parameter is checked against its own type", () => {
  const { mixed, self, final, t, call } = typed({ give() {}, fixed: null });
  const good = [final, t, null, "any", -5];
  expect(mixed(...good)).toEqual(["any", -5]);
  expect(self(self, undefined)).toBeUndefined();
  const faults = [
    () => call(null),
    () => self(t, 1),
    () => self(null, null),
    () => mixed(...good.with(2, 0)),
    () => mixed(...good.with(4, 2 ** 30)),
  ];
  expect(faults.map(attempt)).toEqual(Array(5).fill("TypeError"));
});

const HOLDER = `(module (import "env" "host" (func $host)) (table (export "table") 1 externref)
  (global (export "global") (mut externref) (ref.null extern)) (func (export "ignore") (param externref))
  (func (export "hold") (param externref) (result externref) (call $host) (local.get 0))
  (func (export "clear") (table.set (i32.const 0) (ref.null extern))))`;

test("a value lasts as long as a guest holds it", async () => {
  const churn = () => Array.from({ length: 5000 }, (_, i) => ignore(i));
  const { instance } = await native.instantiate(HOLDER, { env: { host: churn } });
  const { table, global, ignore, hold } = instance.exports;
  table.set(0, "table");
  global.value = "global";
  expect([hold("stack"), table.get(0), global.value]).toEqual(["stack", "table", "global"]);
});

test("and no longer, with or without a turn of the event loop", async () => {
  const script = `const host = () => { if (thrown) throw thrown.pop() };
    let thrown;
    const { table, global, ignore, hold, clear } = (await native.instantiate(${JSON.stringify(HOLDER)}, { env: { host } })).instance.exports;
    const watch = (use, value = {}) => (use(value), new WeakRef(value));
    const pass = (value) => { try { thrown = [value]; hold() } catch {} };
    const watched = [watch(ignore), watch(pass), watch((value) => table.set(0, value)), watch((value) => { global.value = value })];
    for (const step of [() => {}, clear]) {
      step();
      await settle();
      console.log(watched.map((value) => Number(value.deref() !== undefined)).join(""));
    }
    for (let i = 0; i < 20000; i++) ignore(new Array(1000).fill(i));
    gc();
    console.log(process.memoryUsage().heapUsed < 40e6);`;
  expect(await runScript(script)).toBe("0011\n0001\ntrue\n");
});

test("merged stores are freed as one", async () => {
  const script = `const module = await native.compile('(module (import "env" "a" (memory 1)) (import "env" "b" (memory 1)) (memory 1))');
    const cycle = () => new native.Instance(module, { env: { a: new native.Memory({ initial: 1 }), b: new native.Memory({ initial: 1 }) } }).dispose();
    cycle();
    const before = mappedBytes();
    for (let i = 0; i < 3000; i++) cycle();
    await settle();
    console.log(mappedBytes() - before < 150e6)`;
  expect(await runScript(script)).toBe("true\n");
});

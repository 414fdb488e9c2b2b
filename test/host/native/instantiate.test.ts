// `gyre/native` against the engine's own `WebAssembly`: each scenario must come out alike under both.

import { expect, test } from "vitest";
import { attempt, native, same } from "./support";

const TYPES = ["i32", "i64", "f32", "f64", "externref", "funcref"];
const VALUES = [
  0,
  -0,
  1.5,
  -1,
  2 ** 32 + 5,
  Number.NaN,
  1e300,
  "7",
  "x",
  5n,
  -(2n ** 70n) - 1n,
  true,
  null,
  undefined,
  {},
  Symbol(),
  () => 1,
];

same(
  "values convert as the standard says, in each direction",
  TYPES.map((type) => `(import "env" "echo" (func $${type} (param ${type}) (result ${type})))`).join("") +
    TYPES.map(
      (type) => `(func (export "${type}") (param ${type}) (result ${type}) (call $${type} (local.get 0)))`,
    ).join(""),
  (create) => {
    let [seen, answer] = [[], undefined];
    const exports = create({ echo: (value) => (seen.push(value) ? answer : 0) });
    const results = TYPES.flatMap((type) =>
      VALUES.map((value) => {
        answer = value;
        return attempt(() => exports[type](value));
      }),
    );
    return { seen, results };
  },
);

const MANY = "i32 f64 i64 f32 ".repeat(6);

same(
  "many parameters and results pass in order",
  `(import "env" "turn" (func $turn (param ${MANY}) (result ${MANY})))
   (func (export "f") (param ${MANY}) (result ${MANY}) ${Array.from({ length: 24 }, (_, i) => `local.get ${i}`).join(" ")} call $turn)
   (export "turn" (func $turn))`,
  (create) => {
    const values = Array.from({ length: 24 }, (_, i) => (i % 4 === 2 ? BigInt(i) : i + 0.5));
    const turns = [(...list) => [...list.slice(4), ...list.slice(0, 4)], () => new Set([1]), () => 1];
    return turns
      .map((turn) => create({ turn }))
      .flatMap(({ f, turn }) => [f.length, attempt(() => f(...values)), attempt(() => turn(...values))]);
  },
);

same(
  "a trap is an error, and the instance goes on",
  `(memory 1) (func (export "divide") (param i32) (result i32) (i32.div_u (i32.const 8) (local.get 0)))
   (func (export "load") (param i32) (result i32) (i32.load (local.get 0))) (func (export "vector") (param v128))`,
  (create) => {
    const { divide, load, vector } = create();
    return [() => divide(0), () => divide(2), () => load(65533), () => load(65532), () => vector(0)].map(attempt);
  },
);

same(
  "host and guest call each other, and whatever JavaScript throws passes through",
  `(import "env" "down" (func $down (param i32) (result i32)))
   (func (export "f") (param i32) (result i32) (i32.add (call $down (local.get 0)) (local.get 0)))`,
  (create) => {
    let bottom = () => 0;
    const { f } = create({ down: (n) => (n === 0 ? bottom() : f(n - 1)) });
    const results = [f(500)];
    for (const value of ["thrown", undefined, null]) {
      bottom = () => {
        throw value;
      };
      results.push(attempt(() => f(50)));
    }
    bottom = () => 1;
    return [...results, attempt(() => f(-1)), f(10)];
  },
);

same(
  "a wasm exception crosses JavaScript to its handler",
  `(import "env" "through" (func $through)) (tag $tag (param i32))
   (func (export "raise") (throw $tag (i32.const 42)))
   (func (export "f") (result i32) try (result i32) call $through i32.const 0 catch $tag end)`,
  (create) => {
    const { f, raise } = create({ through: () => raise() });
    return f();
  },
);

same(
  "a memory's buffer is shared with the guest, and detached when either side grows it",
  `(import "env" "look" (func $look)) (memory (export "memory") 1 4) (export "again" (memory 0))
   (func (export "load") (result i32) (i32.load8_u (i32.const 9)))
   (func (export "grow") (drop (memory.grow (i32.const 1))) (call $look))`,
  (create) => {
    const log = [];
    const { memory, again, load, grow } = create({ look: () => log.push(first.byteLength, memory.buffer.byteLength) });
    const first = memory.buffer;
    new Uint8Array(first)[9] = 77;
    log.push(memory === again, first === memory.buffer, load());
    grow();
    const second = memory.buffer;
    log.push(
      memory.grow(0),
      second.byteLength,
      memory.grow(2),
      attempt(() => memory.grow(1)),
      attempt(() => memory.grow(-1)),
    );
    return [...log, memory.buffer.byteLength, new Uint8Array(memory.buffer)[9]];
  },
);

same(
  "tables hold functions and JavaScript's values",
  `(table $functions (export "functions") 2 4 funcref) (table (export "values") 1 externref) (elem (i32.const 0) $hidden)
   (func $hidden (param i64) (result i64) (local.get 0)) (func (export "seven") (result i32) (i32.const 7))
   (func (export "call") (param i32) (result i32) (call_indirect $functions (result i32) (local.get 0)))`,
  (create) => {
    const { functions, values, seven, call } = create();
    return [
      () => [functions.get(0)(3n), new Set([functions.get(0), functions.get(0)]).size, functions.get(1), values.get(0)],
      () => [functions.set(1, seven), call(1), functions.get(1) === seven],
      () => [functions.grow(2, seven), functions.length, call(3), functions.set(3), functions.get(3)],
      () => [values.grow(1), values.get(1), values.set(0, "text"), values.get(0)],
      ...[() => call(0), () => functions.get(4), () => functions.grow(1), () => functions.set(0, () => 1)],
    ].map(attempt);
  },
);

same(
  "instances share imports of every kind",
  `(import "env" "memory" (memory 1)) (import "env" "table" (table 1 funcref)) (import "env" "tag" (tag $tag (param i32)))
   (import "env" "count" (global $count (mut i64))) (import "env" "step" (global $step i64))
   (export "count" (global $count)) (export "step" (global $step)) (export "tag" (tag $tag))
   (func $bump (export "bump") (result i32)
     (global.set $count (i64.add (global.get $count) (global.get $step))) (i32.load8_u (i32.const 0)))
   (elem (i32.const 0) $bump)`,
  (create, api, module) => {
    const memory = new api.Memory({ initial: 1 });
    new Uint8Array(memory.buffer)[0] = 5;
    const table = new api.Table({ element: "anyfunc", initial: 1 });
    const [count, tag] = [new api.Global({ value: "i64", mutable: true }, 10n), new api.Tag({ parameters: ["i32"] })];
    const imports = { memory, table, count, tag, step: 1n };
    const [first, second] = [create(imports), create({ ...imports, step: 100n })];
    count.value = 20n;
    const faults = [{ memory: table }, { memory: undefined }, { step: 1 }, { count: 1n }, { tag: first.bump }];
    return [
      [
        first.bump(),
        table.get(0)(),
        count.value,
        +Number(second.step.valueOf()),
        second.count === count,
        first.tag === tag,
      ],
      attempt(() => Reflect.set(first.step, "value", 1n)),
      faults.map((fault) => attempt(() => create({ ...imports, ...fault }))),
      api.Module.imports(module),
      api.Module.exports(module),
    ];
  },
);

same(
  "a function of one instance is the import of another",
  `(import "env" "next" (func $next (result i32))) (func (export "f") (result i32) (i32.add (call $next) (i32.const 1)))`,
  (create) => [create({ next: create({ next: () => 1 }).f }).f(), attempt(() => create({ next: 1 }))],
);

same("a trap in the start function fails the instantiation", "(func unreachable) (start 0)", (create) =>
  attempt(create),
);

test("any name can be exported", async () => {
  const { instance } = await native.instantiate(
    `(module (func (export "__proto__") (export "") (export "\\ef\\bb\\bf\\00é")))`,
  );
  expect(Object.keys(instance.exports)).toEqual(["__proto__", "", "\ufeff\0é"]);
});

test("a 64-bit memory counts in BigInts", async () => {
  const { instance } = await native.instantiate(`(module (memory (export "memory") i64 1))`);
  expect([instance.exports.memory.grow(2n), instance.exports.memory.buffer.byteLength]).toEqual([1n, 3 << 16]);
});

// Exceptions between guests and JavaScript. Node 20's engine has only the legacy instructions, and no `JSTag`.

import { expect, test } from "vitest";
import { attempt, factory, native, runScript, same } from "./support";

const { Exception, JSTag, Tag } = native;

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

const thrower = (value) => () => {
  throw value;
};

const GUEST = `(import "env" "host" (func $host)) (import "env" "tag" (tag $tag (param i32 externref i64)))
  (tag $own (export "own") (param f64 funcref)) (tag $hidden (param i32))
  (func $raise (export "raise") (param externref) (throw $tag (i32.const 1) (local.get 0) (i64.const -2)))
  (func (export "raiseOwn") (throw $own (f64.const 0.5) (ref.func $raise)))
  (func (export "raiseHidden") (throw $hidden (i32.const 3)))
  (func (export "trap") unreachable)
  (func (export "classify") (result i32)
    try (result i32) call $host i32.const 0
    catch $tag drop drop catch $own drop drop i32.const -1 catch $hidden catch_all i32.const -2 end)
  (func (export "rethrow") try call $host catch_all rethrow 0 end)`;

function setUp(create, api, tag = new api.Tag({ parameters: ["i32", "externref", "i64"] })) {
  let action: () => void;
  const exports = create({ tag, host: () => action() });
  const under = (name) => (given) => {
    action = given;
    return exports[name]();
  };
  return { ...exports, tag, classify: under("classify"), rethrow: under("rethrow") };
}

same("catch_all sees what JavaScript throws, and a rethrow keeps it", GUEST, (create, api) => {
  const { classify, rethrow } = setUp(create, api);
  return [new Error("e"), "text", 0, undefined, { any: "thing" }].map((value) => [
    classify(thrower(value)),
    thrownBy(() => rethrow(thrower(value))) === value,
  ]);
});

same("no guest catches a trap, even through JavaScript", GUEST, (create, api) => {
  const { classify, trap } = setUp(create, api);
  return [attempt(() => classify(trap)), classify(thrower(new api.RuntimeError("made by hand")))];
});

same("an uncaught exception is an Exception, with its values", GUEST, (create, api) => {
  const { raise, raiseOwn, tag, own } = setUp(create, api);
  const [first, second] = [thrownBy(() => raise("text")), thrownBy(raiseOwn)];
  return [
    [first instanceof api.Exception, first instanceof Error, first.is(tag), first.is(own), second.is(own)],
    [0, 1, 2, 3, -1].map((index) => attempt(() => first.getArg(tag, index))),
    [second.getArg(own, 0), attempt(() => second.getArg(tag, 0))],
  ];
});

same("a guest catches by its tag what JavaScript makes or has kept", GUEST, (create, api) => {
  const { classify, rethrow, raise, raiseOwn, raiseHidden, tag, own } = setUp(create, api);
  const made = [
    new api.Exception(tag, ["7", {}, 1n]),
    new api.Exception(own, [1, raise]),
    new api.Exception(new api.Tag({ parameters: [] }), []),
  ];
  return [
    [...made, ...[raise, raiseOwn, raiseHidden].map(thrownBy)].map((exception) => [
      classify(thrower(exception)),
      thrownBy(() => rethrow(thrower(exception))) === exception,
    ]),
    [[1, 2, 3], 5].map((payload) => attempt(() => new api.Exception(tag, payload))),
  ];
});

same("instances share only the tags that they both import", GUEST, (create, api) => {
  const first = setUp(create, api);
  const second = setUp(create, api, first.tag);
  return [first.raise, first.raiseOwn, first.raiseHidden].map((raise) => [
    second.classify(raise),
    first.classify(() => second.rethrow(raise)),
  ]);
});

same(
  "a start function's exception is thrown by the instantiation",
  `(import "env" "tag" (tag (param i32))) (func (throw 0 (i32.const 5))) (start 0)`,
  (create, api) => {
    const tag = new api.Tag({ parameters: ["i32"] });
    return thrownBy(() => create({ tag })).getArg(tag, 0);
  },
);

test("a payload has the tag's length, and its functions are the exported ones", async () => {
  const { raise, raiseOwn, own, tag } = setUp(await factory(GUEST), native);
  expect(thrownBy(raiseOwn).getArg(own, 1)).toBe(raise);
  expect(() => new Exception(tag, [1])).toThrow(TypeError);
});

test("the JSTag catches and throws JavaScript's values, in every instance", async () => {
  const create = await factory(`(import "env" "tag" (tag $js (param externref))) (import "env" "host" (func $host))
    (func (export "take") (result externref) (try_table (catch $js 0) (call $host)) (ref.null extern))
    (func (export "give") (param externref) (throw $js (local.get 0)))`);
  for (const value of [{}, null, undefined, -0]) {
    const { take, give } = create({ tag: JSTag, host: thrower(value) });
    expect(take()).toBe(value);
    expect(thrownBy(() => give(value))).toBe(value);
  }
  const exception = new Exception(new Tag({ parameters: [] }), []);
  expect(thrownBy(create({ tag: JSTag, host: thrower(exception) }).take)).toBe(exception);
  expect(() => new Exception(JSTag, [1])).toThrow(TypeError);
});

test("an exception that is thrown twice is one object, and one inside another outlasts collections", async () => {
  const create =
    await factory(`(import "env" "host" (func $host)) (tag $inner (param i32 externref)) (tag $outer (param exnref v128))
    (global $kept (mut exnref) (ref.null exn))
    (func $make (param i32 externref) (result exnref) (try_table (catch_all_ref 0) (throw $inner (local.get 0) (local.get 1))) unreachable)
    (func (export "keep") (global.set $kept (call $make (i32.const 0) (ref.null extern))))
    (func (export "again") (throw_ref (global.get $kept)))
    (func (export "wrap") (param externref) (throw $outer (call $make (i32.const 7) (local.get 0)) (v128.const i64x2 0 0)))
    (func (export "churn") (param externref) (drop (call $make (i32.const 0) (local.get 0))))
    (func (export "unwrap") (result i32 externref)
      (block (result exnref v128) (try_table (catch $outer 0) (call $host)) unreachable) drop
      (try_table (param exnref) (catch $inner 0) throw_ref) unreachable)`);
  const { keep, again, wrap, churn, unwrap } = create({ host: () => thrower(wrapped)() });
  keep();
  const [first, wrapped] = [thrownBy(again), thrownBy(() => wrap("inside"))];
  for (let i = 0; i < 20000; i++) churn(i);
  expect(thrownBy(again)).toBe(first);
  expect(unwrap()).toEqual([7, "inside"]);
});

test("with no room for an exception, what JavaScript throws still reaches the caller", async () => {
  const create = await factory(`(import "env" "host" (func)) (func (export "f") (call 0))`);
  expect(thrownBy(create({ host: thrower("mine") }, native, { maxMemory: 0 }).f)).toBe("mine");
});

test("exceptions that pass in a loop need no turn of the event loop to be freed", async () => {
  const script = `const text = '(module (import "env" "host" (func)) (tag) (func (export "f") (call 0)) (func (export "g") (throw 0)))';
    const { f, g } = (await native.instantiate(text, { env: { host: () => g() } }, { maxMemory: 1 << 20 })).instance.exports;
    let count = 0;
    for (let i = 0; i < 50000; i++) try { f() } catch (error) { count += error instanceof native.Exception }
    console.log(count)`;
  expect(await runScript(script)).toBe("50000\n");
});

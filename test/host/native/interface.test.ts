// The shape of the standard's interface: what its functions take, and what they refuse.

import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { watToWasm } from "../../support";
import { attempt, native, runScript, same } from "./support";

const ANSWER = `(func (export "f") (result i32) (i32.const 1))`;
const OTHER_ANSWER = await watToWasm(`(module ${ANSWER.replace("1", "2")})`);
const outcome = (promise) =>
  promise.catch((error) =>
    attempt(() => {
      throw error;
    }),
  );

same("bytes that change after the call are compiled as they were", ANSWER, async (_, api, __, bytes) => {
  const moved = bytes.slice();
  const [changed, transferred] = [api.instantiate(bytes), api.compile(moved)];
  bytes.set(OTHER_ANSWER);
  structuredClone(moved.buffer, { transfer: [moved.buffer] });
  return [(await changed).instance.exports.f(), new api.Instance(await transferred).exports.f()];
});

test("so are chunks, text and options", async () => {
  const [chunk, text] = [OTHER_ANSWER.slice(), Buffer.from(`(module ${ANSWER})`)];
  const options = { disable: ["inlining"] };
  const promises = [native.instantiate([chunk], {}, options), native.instantiate(text)];
  chunk.fill(0);
  text.fill(0);
  options.disable.push("no such pass");
  expect((await Promise.all(promises)).map(({ instance }) => instance.exports.f())).toEqual([2, 1]);
});

same("bytes may be any buffer or view, of any realm", ANSWER, (_, api, __, bytes) => {
  const padded = Uint8Array.of(9, ...bytes, 9);
  const foreign = runInNewContext(`Uint8Array.of(${bytes})`);
  const sources = [
    foreign,
    foreign.buffer,
    new Int8Array(padded.buffer, 1, bytes.length),
    padded,
    new Uint8Array(0),
    7,
    null,
    {},
  ];
  return Promise.all(
    sources.map(async (source) => [
      attempt(() => api.validate(source)),
      attempt(() => api.Module.exports(new api.Module(source))),
      await outcome(api.compile(source).then(api.Module.exports)),
    ]),
  );
});

test("an index in place of options is ignored, as in the engine", () =>
  expect([OTHER_ANSWER, OTHER_ANSWER].map(native.validate)).toEqual([true, true]));

test("a CompileError tells what Gyre found, and where", async () => {
  const error = await native.compile("(module (func) (func (result i32)))").catch((error) => error);
  expect(error).toBeInstanceOf(WebAssembly.CompileError);
  expect(error).toMatchObject({ kind: "invalid", functionIndex: 1, offset: expect.any(Number) });
});

same(
  "custom sections are copies",
  `(@custom "a" "one") (@custom "é" "${"x".repeat(200)}") (func) (@custom "a" "")`,
  (_, api, module) => {
    new Uint8Array(api.Module.customSections(module, "a")[0]).fill(0);
    const contents = (name) => api.Module.customSections(module, name).map((buffer) => Buffer.from(buffer).toString());
    return [...["a", "é", "b", ["a"]].map(contents), attempt(() => api.Module.customSections(module))];
  },
);

same(
  "imports are read in order, up to the first that is wrong",
  `(import "a" "f" (func)) (import "b" "g" (global i32))`,
  (_, api, module) => {
    const faults = [
      undefined,
      null,
      1,
      {},
      { a: 1 },
      { a: {}, b: {} },
      { a: { f() {} } },
      { a: { f() {} }, b: { g: 1n } },
    ];
    return faults.map((imports) => attempt(() => new api.Instance(module, imports)));
  },
);

same(
  "a function is named by its index",
  `(import "env" "g" (global i32)) (import "env" "a" (func)) (import "env" "b" (func (param i32))) (func) (func (param i64 f32))
   (table (export "table") funcref (elem 3 0)) (export "b" (func 1)) (export "own" (func 2))`,
  (create) => {
    const { table, b, own } = create({ g: 0, a() {}, b() {} });
    return [b, own, table.get(0), table.get(1)].map((f) => [f.name, f.length, attempt(() => new f())]);
  },
);

same("descriptors and arguments convert as Web IDL says", "", (_, { Memory, Table, Global, Tag }) => {
  const counts = [undefined, "1", 1.9, -1, Number.NaN, 1n, 65537, 2 ** 32, { valueOf: () => 2 }];
  const table = () => new Table({ element: "anyfunc", initial: 2, maximum: 9 });
  const values = [undefined, null, "3", 1n, 0.1];
  return [
    ...counts.flatMap((count) => [
      () => new Memory({ initial: count }).buffer.byteLength,
      () => new Memory({ initial: 1, maximum: count }).grow(1),
      () => new Memory({ initial: 0 }).grow(count),
      () => new Table({ element: "externref", initial: count }, "x").length,
      () => table().get(count),
      () => table().grow(count),
    ]),
    ...["i32", "i64", "f32", "f64", "externref", "v128", "exnref", undefined].flatMap((type) => [
      ...values.map((value) => () => new Global({ value: type }, value).value),
      () => Reflect.set(new Global({ value: type, mutable: 1 }), "value", "3"),
      () => new Table({ element: type, initial: 1 }).get(0),
    ]),
    ...[Memory, Table, Global, Tag].flatMap((type) => [
      () => new type(),
      () => new type(1),
      () => new type({}),
      () => type({}),
    ]),
    () => table().set(0, undefined),
    () => new Table({ element: "anyfunc", initial: 2 ** 31 }),
    () => new Tag({ parameters: ["i8"] }),
  ].map(attempt);
});

same("classes and members have the standard's attributes", ANSWER, async (_, own, __, bytes) => {
  const api = own.WebAssembly ?? own;
  const shapeOf = (owner, name) => {
    const { value, get, set, ...attributes } = Object.getOwnPropertyDescriptor(owner, name);
    return { name, length: value?.length, hasSetter: Boolean(set), ...attributes };
  };
  const members = {
    Module: [],
    Instance: ["exports"],
    Memory: ["grow", "buffer"],
    Table: ["get", "set", "grow", "length"],
    Global: ["value", "valueOf"],
    Tag: [],
  };
  const result = await api.instantiate(bytes);
  return [
    [
      `${api}`,
      Object.keys(result).sort(),
      Object.getPrototypeOf(result) === Object.prototype,
      Object.keys(result.instance),
    ],
    ["compile", "instantiate", "validate", "CompileError"].map((name) => shapeOf(api, name)),
    ["imports", "exports", "customSections"].map((name) => shapeOf(api.Module, name)),
    Object.entries(members).map(([type, names]) => [
      shapeOf(api, type),
      api[type].prototype[Symbol.toStringTag],
      // V8 gives `set` a length that the standard does not.
      names.map((name) => ({ ...shapeOf(api[type].prototype, name), length: 0 })),
    ]),
  ];
});

same("a stack overflow is a RangeError", `(func (export "f") (call 0))`, (create) => attempt(create().f));

test("a trap's stack starts with the guest's frames", async () => {
  const text = `(module (func $inner unreachable) (func (export "f") (call $inner) (call $inner)))`;
  const { f } = (await native.instantiate(text, {}, { disable: ["inlining"] })).instance.exports;
  const stack = expect.stringMatching(
    /^.*\n {4}at inner \(wasm-function\[0\]:0x\w+\)\n {4}at wasm-function\[1\]:0x\w+\n {4}at /,
  );
  expect(f).toThrow(expect.objectContaining({ stack }));
});

test("a module can come from a Response", async () => {
  const response = (type, status = 200) => new Response(OTHER_ANSWER, { status, headers: { "Content-Type": type } });
  const { instance } = await native.instantiateStreaming(Promise.resolve(response("application/wasm")));
  expect(instance.exports.f()).toBe(2);
  for (const bad of [response("text/html"), response("application/wasm", 404), OTHER_ANSWER]) {
    await expect(native.compileStreaming(bad)).rejects.toThrow(TypeError);
  }
});

test("the options supply string constants and builtins", async () => {
  const options = { builtins: ["js-string"], importedStringConstants: "'" };
  const builtins = {
    cast: ["externref", "(ref extern)", [["a"], "a"], [[1], "RuntimeError"]],
    test: ["externref", "i32", [["a"], 1], [[null], 0]],
    fromCharCode: ["i32", "(ref extern)", [[0x10061], "a"]],
    fromCodePoint: ["i32", "(ref extern)", [[0x1f600], "😀"], [[-1], "RuntimeError"]],
    charCodeAt: ["externref i32", "i32", [["😀", 1], 0xde00], [["a", -1], "RuntimeError"]],
    codePointAt: ["externref i32", "i32", [["😀", 0], 0x1f600], [["a", 1], "RuntimeError"]],
    length: ["externref", "i32", [["😀"], 2]],
    concat: ["externref externref", "(ref extern)", [["a", "b"], "ab"], [["a", null], "RuntimeError"]],
    substring: ["externref i32 i32", "(ref extern)", [["abc", 1, -1], "bc"], [["abc", 2, 1], ""]],
    equals: ["externref externref", "i32", [[null, null], 1], [["a", null], 0], [[1, 1], "RuntimeError"]],
    compare: ["externref externref", "i32", [["a", "b"], -1], [["b", "a"], 1], [["a", "a"], 0]],
  };
  const imports = Object.entries(builtins).map(
    ([name, [parameters, result]]) =>
      `(func (export "${name}") (import "wasm:js-string" "${name}") (param ${parameters}) (result ${result}))`,
  );
  const text = `(module (global (export "constant") (import "'" "hello") (ref extern)) ${imports.join("")})`;
  const { module, instance } = await native.instantiate(text, {}, options);
  expect([native.Module.imports(module), instance.exports.constant.value]).toEqual([[], "hello"]);
  for (const [name, [, , ...cases]] of Object.entries(builtins)) {
    for (const [values, result] of cases)
      expect(
        attempt(() => instance.exports[name](...values)),
        name,
      ).toBe(result);
  }
  const mistyped = await watToWasm(`(module (import "wasm:js-string" "length" (func)))`);
  expect([native.validate(mistyped), native.validate(mistyped, options)]).toEqual([true, false]);
});

test("Gyre goes on working in place of the global namespace", async () => {
  const script = `globalThis.WebAssembly = native.WebAssembly;
    const { instance } = await WebAssembly.instantiate('(module ${ANSWER})');
    const { compile } = await import(path.replace("native/index", "node/index"));
    console.log(instance instanceof native.Instance, instance.exports.f(), (await compile('(module (func (export "_start")))'))[1]);`;
  expect(await runScript(script)).toBe("true 1 69\n");
});

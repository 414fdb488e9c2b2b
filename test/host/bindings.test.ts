// The hosts' bindings, against those that jco makes for the same component.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transpileBytes } from "@bytecodealliance/jco-transpile";
import { expect, test } from "vitest";
import { HELLO, ILL_TYPED, importBuilt, packageDirectory, run, watToWasm } from "../support";

const directory = await packageDirectory();
const { files } = await transpileBytes(readFileSync(join(directory, "gyre.wasm")), {
  name: "gyre",
  instantiation: "sync",
  nodejsCompat: false,
});
const glue = await import(`data:text/javascript;base64,${Buffer.from(files["gyre.js"]).toString("base64")}`);
const jco = glue.instantiate((name) => new WebAssembly.Module(files[name]), {});
const own = (await (await importBuilt("node/library.js")).library.core()).interfaces;
const COUNTER = `(module (memory 1) (data "x") (func $"zähle" (export "count") (param i32) (result f64) (local f64)
  (loop (local.set 1 (f64.add (local.get 1) (f64.const 1))) (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
  (local.get 1)))`;
const [hello, illTyped, counter] = await Promise.all([HELLO, ILL_TYPED, COUNTER].map((text) => watToWasm(text)));

function thrownBy(call) {
  try {
    call();
  } catch (failure) {
    return failure;
  }
  throw new Error("nothing was thrown");
}

test.each(["compiler", "jit", "scripts", "hosts"])("%s has the same members", (name) => {
  const membersOf = (component) =>
    Object.entries(component[name])
      .flatMap(([key, { prototype }]) => [key, ...Object.keys(prototype ?? {}).map((method) => `${key}.${method}`)])
      .sort();
  expect(membersOf(own)).toEqual(membersOf(jco));
});

test("every kind of argument arrives alike", () => {
  const [ours, theirs] = [own, jco].map(({ compiler }) => {
    const options = new compiler.Options();
    options.setTarget("arm64");
    options.setOptimizationLevel(1);
    options.setInheritEnvironment(true);
    options.setTimeout(1n << 33n);
    options.addDirectory("/größe", "/😀");
    options.addVariable("NONE", undefined);
    options.addVariable("EMPTY", "");
    return [options.target(), Buffer.from(compiler.compile(hello, options)).toString("hex")];
  });
  expect(ours).toEqual(theirs);
});

test("every kind of result comes back alike", () => {
  const [ours, theirs] = [own, jco].map(({ compiler }) => {
    const options = new compiler.Options();
    options.setEmit("raw");
    options.addOsrEntry("resume", "count", 0);
    const compilation = new compiler.Compilation(options);
    const calls = ["analyze", "lacksDirectory", "functionSizes", "functionNames"];
    const linkedCalls = ["link", "rawLayout", "rawExports", "rawRelocations"];
    return [
      compilation.feed(counter),
      ...calls.map((name) => compilation[name]()),
      compilation.describeOsrEntry("resume"),
      ...linkedCalls.map((name) => compilation[name]()),
      thrownBy(() => compilation.analyze()),
      thrownBy(() => compiler.check(illTyped)),
    ];
  });
  expect(ours).toStrictEqual(theirs);
});

test("a dropped resource cannot be used", () => {
  const options = new own.compiler.Options();
  options[Symbol.dispose]();
  expect(() => options.target()).toThrow("dropped");
  expect(() => new own.compiler.Compilation(options)).toThrow("dropped");
});

test("a resource that nobody drops is freed once JavaScript has collected it", () => {
  const script = `
    const { library } = await import(process.argv[1]);
    const core = await library.core();
    const megabytes = new Uint8Array(8 << 20);
    const sizes = [];
    for (let i = 0; i < 8; i++) {
      new core.compiler.Options().addPreload("m", megabytes);
      gc();
      await new Promise((wake) => setTimeout(wake, 20));
      sizes.push(core.coreExports.memory.buffer.byteLength);
    }
    console.log(sizes[7] - sizes[2]);`;
  const flags = ["--expose-gc", "--input-type=module", "--eval", script];
  expect(run(process.execPath, [...flags, join(directory, "node/library.js")]).stdout).toBe("0\n");
});

test("the package keeps the core modules that a configuration of workerd may name", () => {
  for (const name of ["gyre.core.wasm", "gyre.core2.wasm", "gyre.core3.wasm"]) {
    expect(WebAssembly.validate(readFileSync(join(directory, "component", name)))).toBe(true);
  }
});

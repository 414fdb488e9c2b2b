// The command line's own bindings, against jco's.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HELLO, ILL_TYPED, importBuilt, packageDirectory, watToWasm } from "../support";

const directory = join(await packageDirectory(), "component");
const coreModule = (name) => new WebAssembly.Module(readFileSync(join(directory, name)));
const bindings = await Promise.all(["bindings/index.js", "component/gyre.js"].map((path) => importBuilt(path)));
const [own, jco] = bindings.map(({ instantiate }) =>
  instantiate(coreModule, {}, (module, imports) => new WebAssembly.Instance(module, imports)),
);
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

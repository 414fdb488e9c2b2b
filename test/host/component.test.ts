// The component's own interface, below the library.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { componentWit } from "@bytecodealliance/jco-transpile/wasm-tools";
import fc from "fast-check";
import { expect, test } from "vitest";
import { digestOfFiles } from "../../scripts/cache.mjs";
import { fromRoot, readTree } from "../../scripts/files.mjs";
import {
  binaryModule,
  HELLO,
  ILL_TYPED,
  importBuilt,
  MANDELBROT,
  packageDirectory,
  section,
  sized,
  watToWasm,
} from "../support";

const release = await packageDirectory("release");
const { Core } = await importBuilt("core.js", "release");
const corePath = join(release, "component/gyre.core.wasm");
const coreModule = new WebAssembly.Module(readFileSync(corePath));
const [hello, mandelbrot, illTyped] = await Promise.all([HELLO, MANDELBROT, ILL_TYPED].map((text) => watToWasm(text)));

function analyzed(bytes, target = "x86_64-linux", build = coreModule) {
  const { compiler } = new Core(build);
  const options = new compiler.Options();
  options.setTarget(target);
  const compilation = new compiler.Compilation(options);
  compilation.feed(bytes);
  return { compilation, count: compilation.analyze() };
}

function finish(compilation) {
  return Buffer.from(compilation.read(compilation.link()));
}

function failureOf(call) {
  try {
    call();
  } catch (failure) {
    return failure;
  }
}

test("the component has no imports, and is under 1 MB gzipped", async () => {
  const component = readFileSync(join(release, "gyre.wasm"));
  const wit = await componentWit(component);
  expect(wit).toContain("export gyre:compiler/compiler@");
  expect(wit).not.toMatch(/^\s*import /m);
  expect(gzipSync(component).length).toBeLessThanOrEqual(1_000_000);
});

test.each(["x86_64-linux", "aarch64-linux"])("shuffled functions give the same bytes for %s", (target) => {
  const gyre = readFileSync(join(release, "gyre-cli.core.wasm"));
  const { compilation, count } = analyzed(gyre, target);
  const expected = finish(compilation);
  const shuffled = fc.shuffledSubarray([...Array(count).keys()], { minLength: count });
  const isSame = (order) => {
    const { compilation } = analyzed(gyre, target);
    for (const index of order) compilation.compileFunctions(index, 1);
    return finish(compilation).equals(expected);
  };
  fc.assert(fc.property(shuffled, isSame), { numRuns: 2, endOnFailure: true });
});

test("code that takes the room of spent bodies is the same, and those cannot be inspected", () => {
  const gyre = readFileSync(join(release, "gyre-cli.core.wasm"));
  const [keeping, overwriting] = [analyzed(gyre), analyzed(gyre)];
  overwriting.compilation.forgoInspection();
  for (const { compilation, count } of [keeping, overwriting]) compilation.compileFunctions(0, count);
  expect(keeping.compilation.step(keeping.count - 1)).toBe("decode");
  expect(failureOf(() => overwriting.compilation.step(keeping.count - 1))).toMatchObject({
    kind: "usage",
    message: expect.stringContaining("after forgo-inspection"),
  });
  expect(finish(overwriting.compilation).equals(finish(keeping.compilation))).toBe(true);
});

test("a fault behind spent bodies is blamed on its own function", async () => {
  const long = `(func (call_indirect (global.get 0)) ${"(global.set 0 (i32.const 1000)) ".repeat(400)})`;
  const declarations = '(table 1 funcref) (global (mut i32) (i32.const 0)) (func (export "_start"))';
  const { compilation } = analyzed(await watToWasm(`(module ${declarations} ${long.repeat(3)} (func (i32.add)))`));
  expect(failureOf(() => compilation.link())).toMatchObject({ kind: "invalid", function: 4 });
});

test("fragments from other instances give the same bytes", () => {
  const { compilation, count } = analyzed(mandelbrot);
  for (let index = count - 1; index >= 0; index--) {
    compilation.importFragments(analyzed(mandelbrot).compilation.exportFragments(index, 1));
  }
  expect(finish(compilation)).toEqual(finish(analyzed(mandelbrot).compilation));
});

test("fragments that are damaged or foreign are refused, and change nothing", () => {
  const { compilation } = analyzed(mandelbrot);
  const fragments = analyzed(mandelbrot).compilation.exportFragments(1, 2);
  const damaged = fragments.with(fragments.length - 9, ~fragments.at(-9));
  const foreign = analyzed(hello).compilation.exportFragments(1, 2);
  expect(failureOf(() => compilation.importFragments(damaged)).message).toContain("damaged");
  expect(failureOf(() => compilation.importFragments(fragments.subarray(0, 5))).message).toContain("damaged");
  expect(failureOf(() => compilation.importFragments(foreign)).message).toContain("another module");
  expect(finish(compilation)).toEqual(finish(analyzed(mandelbrot).compilation));
});

test("fragments with other entries at loops are refused", async () => {
  const module = await watToWasm('(module (func (export "f") (export "g") loop end loop end) (func loop end))');
  const withEntry = (...request) => {
    const { compiler } = new Core(coreModule);
    const options = new compiler.Options();
    options.setEmit("raw");
    options.addOsrEntry(...request);
    const compilation = new compiler.Compilation(options);
    compilation.feed(module);
    compilation.analyze();
    return compilation;
  };
  const fragments = withEntry("resume", "f", 0).exportFragments(0, 3);
  withEntry("resume", "f", 0).importFragments(fragments);
  expect(failureOf(() => withEntry("resume", "f", 1).importFragments(fragments)).message).toContain("other options");
  expect(failureOf(() => withEntry("resume", "1", 0).importFragments(fragments)).message).toContain("other options");
});

test("fragments from a build of other sources are refused, though its output is the same", () => {
  const core = readFileSync(corePath);
  const sourceDigest = Buffer.from(digestOfFiles(readTree(fromRoot("assembly"))), "utf16le");
  const place = core.indexOf(sourceDigest.subarray(0, -1));
  expect(place).toBeGreaterThan(0);
  core[place] ^= 1;
  const other = analyzed(hello, "x86_64-linux", new WebAssembly.Module(core));
  const { compilation } = analyzed(hello);
  const fragments = other.compilation.exportFragments(0, other.count);
  expect(failureOf(() => compilation.importFragments(fragments)).message).toContain("another build");
  expect(finish(other.compilation)).toEqual(finish(compilation));
});

test("an output of 256 MiB is too much for one call, and can be read with any size of chunk", () => {
  const dataBytes = 256 << 20;
  const module = binaryModule(
    section(1, [1, 0x60, 0, 0]),
    section(3, [1, 0]),
    section(7, [1], sized(Buffer.from("_start")), [0, 0]),
    section(10, [1], sized([0, 0x0b])),
    section(11, [1, 1], sized(Buffer.alloc(dataBytes, 42))),
  );
  const { compiler } = new Core(coreModule);
  const message = expect.stringContaining("read it in chunks");
  expect(failureOf(() => compiler.compile(module, new compiler.Options()))).toMatchObject({ kind: "limit", message });
  const { compilation } = analyzed(module);
  const size = compilation.link();
  const lengths = [0, 1, 2].map(() => compilation.read(size).length);
  expect(lengths).toEqual([dataBytes - 1, size - dataBytes + 1, 0]);
});

test("function sizes are those of the bodies, and 0 for an import", async () => {
  const text = `(module (import "wasi_snapshot_preview1" "proc_exit" (func (param i32))) (func (export "_start") nop))`;
  expect([...analyzed(await watToWasm(text)).compilation.functionSizes()]).toEqual([0, 3]);
});

test("a call out of order is bad usage, and the work goes on", () => {
  const { compilation, count } = analyzed(hello);
  expect(failureOf(() => compilation.read(1)).kind).toBe("usage");
  expect(failureOf(() => compilation.feed(hello)).kind).toBe("usage");
  expect(failureOf(() => compilation.compileFunctions(count, 1)).kind).toBe("usage");
  expect(finish(compilation)).toEqual(finish(analyzed(hello).compilation));
});

test("any other failure is given again by every later call", () => {
  const { compilation } = analyzed(illTyped);
  const failure = failureOf(() => compilation.link());
  expect(failure.kind).toBe("invalid");
  expect(failureOf(() => compilation.read(1))).toEqual(failure);
});

test("a load of the compiler that failed is tried again", async () => {
  const { Library } = await importBuilt("library.js", "release");
  const answers = [() => Promise.reject(new Error("offline")), async () => coreModule];
  const library = new Library({ loadCompiler: () => answers.shift()() });
  await expect(library.check(hello)).rejects.toThrow("offline");
  await library.check(hello);
  await library.check(hello);
  expect(answers).toEqual([]);
});

test("memory after 1,000 calls, bad ones among them, is what it was after 10", async () => {
  const { Library } = await importBuilt("library.js", "release");
  const library = new Library({ loadCompiler: async () => coreModule });
  const core = await library.core();
  const calls = [
    () => library.compile(mandelbrot, { directories: [{ host: "." }], env: { HOME: null } }),
    () => expect(library.compile(illTyped)).rejects.toMatchObject({ kind: "invalid" }),
    () => expect(library.compile(hello.subarray(0, 40))).rejects.toMatchObject({ kind: "malformed" }),
    () => expect(library.compile(hello, { target: "vax" })).rejects.toMatchObject({ kind: "usage" }),
    () => library.check(hello),
  ];
  const sizes = [];
  for (let i = 0; i < 1000; i++) {
    await calls[i % calls.length]();
    sizes.push(core.coreExports.memory.buffer.byteLength);
  }
  expect(await library.core()).toBe(core);
  expect(sizes[999]).toBe(sizes[9]);
});

// Source lines, from a module's DWARF to backtraces and debuggers.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  buildExecutable,
  HOST,
  importBuilt,
  requireTool,
  run,
  runOn,
  TARGETS,
  temporaryDirectory,
  temporaryFile,
} from "../../support";
import { runGdb } from "../debugging/gdb";
import { WITHOUT_WASM_OPT } from "./clang";
import { complaintsOfVerifier, expectedPositions, framesOf } from "./symbolizer.mjs";

const SOURCE = join(import.meta.dirname, "traps.c");
const LINES = readFileSync(SOURCE, "utf8").split("\n");
const lineOf = (comment: string) => LINES.findIndex((line) => line.endsWith(`// ${comment}`)) + 1;
const placeOf = (comment: string) => `traps.c:${lineOf(comment)}`;

/** By the number of arguments, from 1: the innermost frames, each as its name and the comment on its line. */
const TRAPS = [
  { element: "load", sum_of_two: "second", main: "sum" },
  { element: "load", tiny: "tiny", main: "call of tiny" },
  { divide: "first division", main: "by first" },
  { divide: "second division", main: "by second" },
  { main: "trap" },
];
const LEVELS = [0, 2];
const TRIPLES = { x64: "x86_64-linux-gnu", arm64: "aarch64-linux-gnu" };

/** The tests share what is built, so it outlasts each. */
const directory = mkdtempSync(join(tmpdir(), "gyre-test-"));
afterAll(() => rmSync(directory, { recursive: true }));
let outputCount = 0;
const modules: Record<number, string> = {};
const executables = new Map<string, Promise<string>>();

async function build(module: string | Uint8Array, options: object): Promise<string> {
  const { compile } = await importBuilt();
  const path = join(directory, `output-${outputCount++}`);
  writeFileSync(path, await compile(module, options), { mode: 0o755 });
  return path;
}

/** Compiled at one level by both compilers. */
function executableFor(target: string, level: number): Promise<string> {
  const key = `${target} ${level}`;
  if (!executables.has(key))
    executables.set(key, build(readFileSync(modules[level]), { target, optimizationLevel: level }));
  return executables.get(key);
}

function backtraceOf(target: string, executable: string, argumentCount: number) {
  return framesOf(runOn(target, executable, Array(argumentCount).fill("x")).stderr);
}

const hasTools = ["clang-19", "llvm-symbolizer-19", "llvm-dwarfdump-19"].every(requireTool);

describe.skipIf(!hasTools)("a module with DWARF", () => {
  beforeAll(() => {
    for (const [level, version] of [
      [0, 4],
      [2, 5],
    ]) {
      modules[level] = join(directory, `traps-${level}.wasm`);
      const flags = ["--target=wasm32-wasi", `-O${level}`, `-gdwarf-${version}`, "-Wl,--export=tiny"];
      expect(run("clang-19", [...flags, SOURCE, "-o", modules[level]], { env: WITHOUT_WASM_OPT })).toMatchObject({
        status: 0,
      });
    }
  });

  describe.each(TARGETS)("on %s", (target) => {
    test.each(LEVELS)("at -O%i, a trap's frames are where llvm-symbolizer puts them", async (level) => {
      const executable = await executableFor(target, level);
      expect(complaintsOfVerifier(executable)).toEqual([]);
      for (const [index, expected] of TRAPS.entries()) {
        const frames = backtraceOf(target, executable, index + 1);
        expect(frames.map(({ position }) => position)).toEqual(expectedPositions(modules[level], frames));
        expect(frames.slice(0, Object.keys(expected).length)).toMatchObject(
          Object.entries(expected).map(([name, comment]) => ({
            name,
            position: expect.stringContaining(`${SOURCE}:${lineOf(comment)}:`),
          })),
        );
      }
    });

    test.skipIf(!requireTool("gdb-multiarch"))("at -O0, gdb steps by lines, and prints scalars", async () => {
      const commands = [
        "next",
        "step",
        "list",
        `tbreak ${placeOf("inner")}`,
        "ignore 2 2",
        "continue",
        "info locals",
        "break element",
        "continue",
        "backtrace",
      ];
      const { stdout } = await runGdb(target, await executableFor(target, 0), ["scalars"], commands);
      expect(stdout).toMatch(
        /Breakpoint 1, scalars \(count=7, ratio=2.5, letter=120 'x', wide=1099511627776, where=0x\w{3,5}\)/,
      );
      expect(stdout).toMatch(
        /level depth = -3;\n\d+\t +float half .*\n\d+\t +_Bool is_odd .*\n(.*\n)*\d+\t +for \(int i/,
      );
      expect(stdout).toContain("count = 20\ni = 2\ndepth = -3\nhalf = 1.25\nis_odd = true\npair = <optimized out>\n");
      expect(stdout).toMatch(
        new RegExp(
          `#0 +element \\(.*index=0\\) .*${placeOf("load")}\n#1 +sum_of_two \\(.*index=1\\).*\n#2 +main \\(count=1.*${placeOf("harmless")}\n`,
        ),
      );
    });

    test.skipIf(!requireTool("gdb-multiarch"))("at -O2, gdb stops in what Gyre has inlined", async () => {
      const commands = [`break ${placeOf("second division")}`, "continue", "backtrace", "info frame"];
      const { stdout } = await runGdb(target, await executableFor(target, 2), ["divide"], commands, [
        "x",
        "x",
        "x",
        "x",
      ]);
      expect(stdout).toMatch(new RegExp(`Breakpoint 1.*, divide \\(\\) at .*${placeOf("first division")}\n`));
      expect(stdout).toMatch(
        new RegExp(`#0 +divide .*${placeOf("second division")}\n#1 +main .*${placeOf("by second")}\n`),
      );
      expect(stdout).toContain("inlined into frame 1");
    });

    const linker = `${TRIPLES[target]}-ld`;
    test.skipIf(!requireTool(linker))("an object's lines hold once it is linked behind another's", async () => {
      const objects = [0, 2].map((level) =>
        build(readFileSync(modules[level]), { target, emit: "obj", prefix: `level${level}`, compactMemories: true }),
      );
      const library = join(temporaryDirectory(), "both.so");
      expect(run(linker, ["-shared", ...(await Promise.all(objects)), "-o", library])).toMatchObject({
        status: 0,
        stderr: "",
      });
      expect(complaintsOfVerifier(library)).toEqual([]);
      const addresses = run(`${TRIPLES[target]}-nm`, [library]).stdout.match(/^\w+(?= t scalars$)/gm);
      const { stdout } = run(`${TRIPLES[target]}-addr2line`, ["-f", "-e", library, ...addresses]);
      // Optimized, the function needs no prologue, nor the base of a memory behind its instance, and starts with its first store.
      const lines = [LINES.findIndex((text) => text.includes("double scalars(")) + 1, lineOf("inner")];
      expect(stdout).toBe(lines.map((line) => `scalars\n${SOURCE}:${line}\n`).join(""));
    });
  });

  test("a timeout has the line of a loop that can neither trap nor call", async () => {
    const [frame] = backtraceOf(
      HOST,
      await build(readFileSync(modules[2]), { timeoutMilliseconds: 100 }),
      TRAPS.length + 1,
    );
    expect(frame).toMatchObject({ name: "main", position: expect.stringContaining(`${placeOf("spin")}:`) });
  });

  test("a library's trap has lines", async () => {
    const { instantiate } = await importBuilt("native/index.js");
    const { instance } = await instantiate(readFileSync(modules[2]), {}, { unknownImports: "trap" });
    const stack = expect.stringContaining(
      `at element (${SOURCE}:${lineOf("load")}:10)\n    at tiny (${SOURCE}:${lineOf("tiny")}:10)\n`,
    );
    expect(() => instance.exports.tiny(0, 1 << 28)).toThrow(expect.objectContaining({ stack }));
  });

  test("its positions stay when it is fused with another, for any number of jobs", async () => {
    const main = `(module (import "traps" "_start" (func $start)) (memory 1) (func $outer (export "_start") (call $start)))`;
    const padding = temporaryFile("padding.wat", `(module ${"(func) (global i32 (i32.const 0))".repeat(200)})`);
    const flags = ["--preload", `padding=${padding}`, "--preload", `traps=${modules[2]}`];
    const [fused, shared] = [
      await buildExecutable(main, [...flags, "-j", "1"]),
      await buildExecutable(main, [...flags, "-j", "2"]),
    ];
    expect(readFileSync(shared).equals(readFileSync(fused))).toBe(true);
    for (let count = 1; count <= TRAPS.length; count++) {
      const frames = backtraceOf(HOST, fused, count);
      expect(frames.pop()).toEqual({ name: "outer", offset: expect.any(Number) });
      const places = (list) => list.map(({ position, offset }) => [position, offset]);
      expect(places(frames)).toEqual(places(backtraceOf(HOST, await executableFor(HOST, 2), count)));
    }
  });

  test.skipIf(!requireTool("readelf")).each(LEVELS)("at -O%i, stripping leaves the code as it is", async (level) => {
    const module = readFileSync(modules[level]);
    const options = { emit: "obj", optimizationLevel: level };
    const [whole, stripped] = [await build(module, options), await build(module, { ...options, strip: true })];
    const code = (path: string) => run("readelf", ["-x", ".text", path]).stdout;
    expect(code(whole).length).toBeGreaterThan(10_000);
    expect(code(stripped)).toBe(code(whole));
    expect(readFileSync(whole, "latin1")).toMatch(/sum_of_two/);
    expect(readFileSync(stripped, "latin1")).not.toMatch(/\.debug_|traps\.c|sum_of_two|scalars/);
  });

  test.each([
    ["wasisdk://v30", "wasisdk://v30"],
    ["C:/work", "C:/work"],
    ["odd/name:", "/build/odd/name:"],
  ])("a source below %s is named as below %s", async (prefix, shown) => {
    const module = join(directory, `moved-${outputCount++}.wasm`);
    const flags = [
      `-fdebug-prefix-map=${import.meta.dirname}=${prefix}`,
      "-fdebug-compilation-dir=/build",
      "-gdwarf-4",
    ];
    run("clang-19", ["--target=wasm32-wasi", ...flags, SOURCE, "-o", module], { env: WITHOUT_WASM_OPT });
    const [{ position }] = backtraceOf(HOST, await build(readFileSync(module), {}), 1);
    expect(position.replace(/:\d+$/, "")).toBe(`${shown}/${placeOf("load")}`);
  });

  test("a path cannot drive the terminal", async () => {
    const module = Buffer.from(readFileSync(modules[2], "latin1").replaceAll("traps.c", "\x1b[2J\n.c"), "latin1");
    const [{ position }] = backtraceOf(HOST, await build(module, {}), 1);
    expect(position).toMatch(/\/\\1b\[2J\\0a\.c:\d+:\d+$/);
  });
});

test("with --strip, a backtrace has only the indices of the functions that were not inlined", async () => {
  const executable = await buildExecutable(
    `(module (func $inner unreachable) (func $outer (export "_start") (call $inner)))`,
    ["--strip"],
  );
  expect(run(executable).stderr).toBe("wasm trap: unreachable\nwasm backtrace:\n   0: function 1\n");
  expect(readFileSync(executable, "latin1")).not.toMatch(/symtab|inner|outer|gyre_/);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { binaryModule, importBuilt, joined, leb, MANDELBROT, repeated, section, sized, watToWasm } from "../support";

const { check, compile } = await importBuilt();

test.each([
  ["threads", "(memory 1 1 shared)"],
  ["threads", "(memory 1) (func (drop (i32.atomic.load (i32.const 0))))"],
  ["garbage collection", "(type (struct)) (func (drop (struct.new 0)))"],
  ["garbage collection", "(global anyref (ref.i31 (i32.const 1)))"],
])("%s is valid, and refused by name when building: %s", async (feature, fields) => {
  const module = `(module ${fields} (func (export "_start")))`;
  await check(module);
  const message = expect.stringContaining(`uses ${feature}, `);
  await expect(compile(module)).rejects.toMatchObject({ kind: "unsupported", message });
});

test.each([["wide arithmetic", "(func (result i64 i64) (i64.mul_wide_s (i64.const 1) (i64.const 2)))"]])(
  "%s is refused by name: %s",
  async (feature, fields) => {
    const message = expect.stringContaining(`uses ${feature}, `);
    await expect(check(`(module ${fields})`)).rejects.toMatchObject({ kind: "unsupported", message });
  },
);

const [TYPES, IMPORTS, FUNCTIONS, TABLES, GLOBALS, CODE, DATA] = [1, 2, 3, 4, 6, 10, 11];
const [I32, FUNCREF, NOP, END] = [0x7f, 0x70, 0x01, 0x0b];
const VOID_TYPE = section(TYPES, [1, 0x60, 0, 0]);
const withBody = (...parts) => [VOID_TYPE, section(FUNCTIONS, [1, 0]), section(CODE, [1], sized(...parts, [END]))];

test.each([
  ["bytes in a function body", 7_654_321, (n) => withBody([0], Buffer.alloc(n - 2, NOP))],
  ["locals", 50_000, (n) => withBody([1], leb(n), [I32])],
  ["br_table targets", 131_072, (n) => withBody([0, 0x41, 0, 0x0e], repeated(n, [0]), [0])],
  ["parameters", 1_000, (n) => [section(TYPES, [1, 0x60], repeated(n, [I32]), [0])]],
  ["results", 1_000, (n) => [section(TYPES, [1, 0x60, 0], repeated(n, [I32]))]],
  ["types", 1_000_000, (n) => [section(TYPES, repeated(n, [0x60, 0, 0]))]],
  ["imports", 1_000_000, (n) => [VOID_TYPE, section(IMPORTS, repeated(n, [0, 0, 0, 0]))]],
  [
    "functions",
    1_000_000,
    (n) => [VOID_TYPE, section(FUNCTIONS, repeated(n, [0])), section(CODE, repeated(n, [2, 0, END]))],
  ],
  ["globals", 1_000_000, (n) => [section(GLOBALS, repeated(n, [I32, 0, 0x41, 0, END]))]],
  ["data segments", 100_000, (n) => [section(DATA, repeated(n, [1, 0]))]],
  ["entries in a table", 10_000_000, (n) => [section(TABLES, [1, FUNCREF, 0], leb(n))]],
])("%s are accepted up to %i, and refused by name beyond", async (what, limit, sections) => {
  await check(binaryModule(...sections(limit)));
  const message = expect.stringContaining(`too many ${what}: ${limit + 1}, and the limit is ${limit}`);
  await expect(check(binaryModule(...sections(limit + 1)))).rejects.toMatchObject({ kind: "limit", message });
});

test("a section that claims a huge size is only cut short", async () => {
  const message = expect.stringContaining("cut short");
  await expect(check(joined(binaryModule(), [CODE], leb(2 ** 32 - 1), [0]))).rejects.toMatchObject({ message });
});

test("a damaged module is judged as V8 judges it, and never stops the compiler", async () => {
  const module = await watToWasm(MANDELBROT);
  const edit = fc.tuple(fc.nat(module.length - 1), fc.nat(255));
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), async (edits) => {
    const damaged = module.slice();
    for (const [offset, byte] of edits) damaged[offset] = byte;
    const kindOf = (call) =>
      call.then(
        () => "accepted",
        (error) => error.kind,
      );
    const verdict = await kindOf(check(damaged));
    if (verdict !== "unsupported") expect(verdict === "accepted").toBe(WebAssembly.validate(damaged));
    expect([verdict, await kindOf(compile(damaged))]).not.toContain("internal");
  });
  await fc.assert(property, { numRuns: 1000, seed: 1 });
});

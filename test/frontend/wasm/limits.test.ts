// The limits on a module's sizes, and what it takes to reach a verdict on one that claims much.

import { truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  binaryModule,
  commandLinePath,
  importBuilt,
  joined,
  leb,
  repeated,
  run,
  section,
  sized,
  temporaryFile,
} from "../../support";

const { check } = await importBuilt(undefined, "release");

const [TYPES, IMPORTS, FUNCTIONS, TABLES, MEMORIES, GLOBALS, EXPORTS, ELEMENTS, CODE, DATA, TAGS] = [
  1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 13,
];
const [I32, FUNCREF, NOP, END] = [0x7f, 0x70, 0x01, 0x0b];
const VOID_TYPE = section(TYPES, [1, 0x60, 0, 0]);
const withBody = (...parts) => [VOID_TYPE, section(FUNCTIONS, [1, 0]), section(CODE, [1], sized(...parts, [END]))];
const exportsOfMemory = (n) => Buffer.from(Array.from({ length: n }, (_, i) => `\x07${1e6 + i}\x02\0`).join(""));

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
  ["tags", 1_000_000, (n) => [VOID_TYPE, section(TAGS, repeated(n, [0, 0]))]],
  ["exports", 1_000_000, (n) => [section(MEMORIES, [1, 0, 0]), section(EXPORTS, leb(n), exportsOfMemory(n))]],
  ["bytes in a name", 100_000, (n) => [VOID_TYPE, section(IMPORTS, [1, 0], repeated(n, [0x61]), [0, 0])]],
  ["memories", 100, (n) => [section(MEMORIES, repeated(n, [0, 0]))]],
  ["tables", 100_000, (n) => [section(TABLES, repeated(n, [FUNCREF, 0, 0]))]],
  ["fields", 10_000, (n) => [section(TYPES, [1, 0x5f], repeated(n, [I32, 0]))]],
  ["data segments", 100_000, (n) => [section(DATA, repeated(n, [1, 0]))]],
  ["entries in a table", 10_000_000, (n) => [section(TABLES, [1, FUNCREF, 0], leb(n))]],
])("%s are accepted up to %i, and refused by name beyond", async (what, limit, sections) => {
  await check(binaryModule(...sections(limit)));
  const message = expect.stringContaining(`too many ${what}: ${limit + 1}, and the limit is ${limit}`);
  await expect(check(binaryModule(...sections(limit + 1)))).rejects.toMatchObject({ kind: "limit", message });
});

test.each([
  ["a module", 2 ** 30, "1 GiB", joined(binaryModule(), [0], leb(2 ** 30 - 14))],
  ["a unit of trees", 2 ** 28, "256 MiB", Buffer.from("\0gyt")],
])("%s may have %i bytes", async (what, limit, inWords, start) => {
  const zeros = new Uint8Array(1 << 20);
  function* padded(size: number) {
    yield start;
    for (let left = size - start.length; left > 0; left -= zeros.length) yield zeros.subarray(0, left);
  }
  if (what === "a module") await check(padded(limit));
  const message = expect.stringContaining(`larger than the limit of ${inWords}`);
  await expect(check(padded(limit + 1))).rejects.toMatchObject({ kind: "limit", message });
});

describe("in 64 MiB and 10 s of processor time", () => {
  const capped = async (path: string) => {
    const gyre = [process.execPath, "--wasm-max-mem-pages=1024", await commandLinePath("release")];
    return run("sh", [
      "-c",
      'ulimit -t 10 && exec "$@"',
      "sh",
      ...gyre,
      "build",
      path,
      "--emit=so",
      "-q",
      "-o/dev/null",
    ]);
  };
  const claim = (id: number, count: number, ...start: number[]) => [section(id, start, leb(count), [0])];

  test.each([
    ["a section's size", [[CODE], leb(2 ** 30 - 100), [0]], "cut short"],
    ["a section's size past the limit", [[CODE], leb(2 ** 32 - 1), [0]], "cut short"],
    ["a count of entries", claim(ELEMENTS, 10_000_000, 1, 1, 0), "cannot fit"],
    ["a count of bytes", claim(DATA, 2 ** 30 - 100, 1, 1), "cannot fit"],
    ["a count of locals", withBody([1], leb(2 ** 32 - 1), [I32]), "too many locals"],
    ["a count of targets", withBody([0, 0x41, 0, 0x0e], leb(2 ** 31)), "cannot fit"],
    ["a count of catch clauses", withBody([0, 0x1f, 0x40], leb(2 ** 31), [0x0b]), "cannot fit"],
    ["a count past the limit", [section(ELEMENTS, repeated(10_000_001, [1]))], "too many element segments"],
  ])("%s is refused", async (_, sections, words) => {
    const result = await capped(temporaryFile("in.wasm", binaryModule(...sections)));
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(words) });
  });

  test("a file past the limit is refused unread", async () => {
    const path = temporaryFile("in.wasm", joined(binaryModule(), [DATA], leb(2 ** 30 - 14)));
    truncateSync(path, 2 ** 30 + 1);
    expect(await capped(path)).toMatchObject({ status: 1, stderr: expect.stringContaining("limit of 1 GiB") });
  });

  test("many large and empty tables are compiled", async () => {
    const calls = Array.from({ length: 2000 }, (_, i) => [0x41, 0, 0x11, 0, ...leb(i)]);
    const [types, functions, code] = withBody([0], ...calls);
    const tables = section(TABLES, repeated(calls.length, [FUNCREF, 0, ...leb(2 ** 20)]));
    const path = temporaryFile("in.wasm", binaryModule(types, functions, tables, code));
    expect(await capped(path)).toMatchObject({ status: 0, stderr: "" });
  });
});

// A component as a whole: what its executable does, what is refused, and the limits.

import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { buildAndRun, buildExecutable, importBuilt, joined, leb, section, watToWasm } from "../../support";
import { command } from "./components";

const HEADER = [0, 0x61, 0x73, 0x6d, 0x0d, 0, 1, 0];
const OK = "(i32.const 0)";

let gyre: Awaited<ReturnType<typeof importBuilt>>;
beforeAll(async () => {
  gyre = await importBuilt();
});

const failureOf = (source, options = {}) =>
  gyre.compile(source, options).then(
    () => "none",
    ({ kind, message }) => `${kind}: ${message}`,
  );
const times = (count: number, make: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => make(i)).join(" ");

describe("a command", () => {
  test("ends with 0 for ok and 1 for err, at any version 0.2", async () => {
    expect((await buildAndRun(command(OK))).status).toBe(0);
    expect((await buildAndRun(command("(i32.const 1)", "", "0.2.37"))).status).toBe(1);
  });

  test("reports a trap with the names of its functions", async () => {
    const { status, stderr } = await buildAndRun(command("unreachable"), { flags: ["-O0"] });
    expect(status).toBe(134);
    expect(stderr).toMatch(
      /^wasm trap: unreachable\nwasm backtrace:\n +0: function \d+ <main> \(offset 0x\w+\)\n +1: function \d+ <_start>\n$/,
    );
  });

  test("is the same from chunks of any size, and for any number of jobs", async () => {
    const binary = await watToWasm(command(OK, '(component (core module (func)) (@custom "c" "data"))'));
    const whole = Buffer.from(await gyre.compile(binary));
    expect(whole.equals(await gyre.compile(Array.from(binary, (byte) => Uint8Array.of(byte))))).toBe(true);
    expect(whole.equals(readFileSync(await buildExecutable(binary, ["--jobs", "2"])))).toBe(true);
  });

  test("can be explained, also with no run and with imports that Gyre lacks", async () => {
    const { Inspection } = await importBuilt("explain/inspection.js");
    const { library } = await importBuilt("node/library.js");
    const source = await watToWasm(command("(i32.const 41)", '(import "f" (func))', "1.0.0"));
    const inspection = await Inspection.open(library, source, {});
    const { listings } = await inspection.explain(inspection.find("main"));
    expect(listings[0].lines.map(({ text }) => text)).toContain("i32.const 41");
    expect(inspection.whyIncomplete).toContain("cannot meet the import");
    inspection.dispose();
  });
});

describe("imports that Gyre lacks", () => {
  const IMPORTS = `
    (import "wasi:http/types@0.2.0" (instance (export "fields" (type (sub resource))) (export "f" (func)) (export "g" (func))))
    (import "only:types/here" (instance (type $t u8) (export "t" (type (eq $t)))))
    (import "wasi:random/random@0.2.0" (instance (export "get-random-u64" (func (result u32))) (export "dice" (func))))
    (import "log" (func $log))`;

  test("are all named in one message", async () => {
    const message = await failureOf(command(OK, IMPORTS));
    expect(message).toMatch(
      /^unlinkable: cannot meet the imports of "wasi:http\/types@0.2.0", "log": an executable has only/,
    );
    expect(message).toMatch(
      /random@0.2.0#get-random-u64": its type is not WASI's: expected u64, found u32, in the result/,
    );
    expect(message).toMatch(/random@0.2.0#dice": Gyre's WASI 0.2 has no such member.*--unknown-imports trap/);
  });

  test("may trap when they are called, under their own name", async () => {
    const caller = `${IMPORTS} (core func $log (canon lower (func $log)))
      (core module $Caller (import "" "log" (func $log)) (start $log))
      (core instance (instantiate $Caller (with "" (instance (export "log" (func $log))))))`;
    const flags = ["--unknown-imports", "trap"];
    expect((await buildAndRun(command(OK, IMPORTS), { flags })).status).toBe(0);
    expect((await buildAndRun(command(OK, caller), { flags })).stderr).toMatch(
      /call of an unknown import\n.*\n.*<log>/,
    );
  });

  test("cannot be modules or components", async () => {
    const source = command(OK, '(import "m" (core module))');
    expect(await failureOf(source, { unknownImports: "trap" })).toMatch(/"m": an executable has no module to give$/);
  });
});

test.each([
  ["async functions", command(OK, "(type (func async))"), /^unsupported: .*async functions, as WASI 0.3 does/],
  ["streams", command(OK, "(type (stream u8))"), /^unsupported: .*async streams and futures/],
  ["an import of WASI 0.3", command(OK, '(import "wasi:cli/exit@0.3.0" (instance))'), /^unsupported: .*WASI 0.3/],
  ["a command of WASI 0.3", command(OK, "", "0.3.0"), /^unsupported: .*WASI 0.3, as in "wasi:cli\/run@0.3.0"/],
  ["no command", command(OK, "", "1.0.0"), /no wasi:cli\/run .*; it exports "wasi:cli\/run@1.0.0#run"; call one with/],
  ["a bad type", command(OK, "(type (list 9))"), /^invalid: invalid component: unknown type 9 \(at byte 0xb\)$/],
  [
    "a bad body that nothing instantiates",
    command(OK, "(core module (func $bad drop))"),
    /^invalid: .*function 0, "bad"/,
  ],
  ["a cut file", joined(HEADER, [1, 20, 0, 0x61]), /^malformed: the component is cut short/],
])("refuses %s", async (_, source, message) => {
  expect(await failureOf(source)).toMatch(message);
});

test("a component has no preloaded modules", async () => {
  expect(await failureOf(command(OK), { preload: { m: "(module)" } })).toMatch(/leave out --preload/);
});

test("the standard's JavaScript interface takes no component", async () => {
  const native = await importBuilt("native/index.js");
  expect(native.validate(joined(HEADER))).toBe(false);
  expect(() => new native.Module(joined(HEADER))).toThrow(native.CompileError);
});

describe("a limit stops", () => {
  const doubling = (leaf: string, depth: number): string =>
    `(component $c0 ${leaf}) ${times(depth, (i) => `(component $c${i + 1} ${`(instance (instantiate $c${i}))`.repeat(2)})`)}
    (instance (instantiate $c${depth}))`;

  test("components and types that nest without end", async () => {
    let component = joined(HEADER);
    for (let i = 0; i < 500; i++) component = joined(HEADER, section(4, component));
    const types = joined(HEADER, section(7, leb(1), Buffer.alloc(300_000, Buffer.from([0x42, 1, 1]))));
    for (const source of [component, types])
      expect(await failureOf(source)).toMatch(/^limit: too many components and types inside/);
  });

  test.each([
    ["deep types", `(type u8) ${times(200, (i) => `(type (list ${i}))`)}`, /too many types inside each other/],
    [
      "types that double",
      `(type u8) ${times(40, (i) => `(type (tuple (list ${3 * i}) (list ${3 * i})))`)}`,
      /too many parts in a type/,
    ],
    ["instances that double", doubling("", 40), /too many instances: 10001/],
    [
      "copies of a large module",
      doubling(`(core module (memory 2) (data "${"x".repeat(100_000)}")) (core instance (instantiate 0))`, 10),
      /bytes in the further instances/,
    ],
    [
      "work that doubles",
      doubling(
        times(2000, () => "(instance)"),
        11,
      ),
      /more than the limit of \d+ steps/,
    ],
  ])("%s", async (_, fields, message) => {
    expect(await failureOf(command(OK, fields))).toMatch(message);
  });
});

// Calls of a component's exports, with arguments and results in WAVE.

import { beforeAll, describe, expect, test } from "vitest";
import { gyre, importBuilt, temporaryFile } from "../../support";
import { echoes } from "./components";

const named = (name: string, type: string): string =>
  `(type $${name}' ${type}) (export $${name} "t-${name}" (type $${name}'))`;
const PRIMITIVES = ["bool", "s8", "u8", "s16", "u32", "s64", "u64", "f32", "f64", "char", "string"];
const ECHOES = echoes(
  {
    ...Object.fromEntries(PRIMITIVES.map((type) => [type, type])),
    point: "$point",
    shape: "$shape",
    modes: "$modes",
    lists: "(list (list u16))",
    triple: "(list u8 3)",
    table: "(map string f32)",
    maybe: "(option (option u8))",
    outcome: "(result string (error u8))",
  },
  [
    named("point", '(record (field "x" (option s8)) (field "long-name" (option string)))'),
    named("shape", '(variant (case "none") (case "dot" $point) (case "size" f64))'),
    named("modes", '(flags "read" "write" "run")'),
  ].join(" "),
);

describe("an invocation", () => {
  let compile: (call: string, source?: string) => Promise<Uint8Array>;
  beforeAll(async () => {
    const library = await importBuilt();
    compile = (name, source = ECHOES) => library.compile(source, { invoke: { name } });
  });

  test("reads and prints each kind of value", async () => {
    const cases = [
      ["bool(true)", "true"],
      ["s8(-128)", "-128"],
      ["s16(32767)", "32767"],
      ["u32(4294967295)", "4294967295"],
      ["s64(-9223372036854775808)", "-9223372036854775808"],
      ["u64(18446744073709551615)", "18446744073709551615"],
      ["f32(0.1)", "0.1"],
      ["f64(-1.5e3)", "-1500"],
      ["f64(-inf)", "-inf"],
      ["f32(nan)", "nan"],
      ["char('\\u{1F600}')", "'😀'"],
      ['string("a;b) \\"é\\"\\n\\u{7}")', '"a;b) \\"é\\"\\n\\u{7}"'],
      ['string("""\n  one\n   "two"\n  """)', '"one\\n \\"two\\""'],
      [`string("${"é".repeat(5000)}")`, `"${"é".repeat(5000)}"`],
      ['point({ long-name: "n", // any order\n x: some(-1), })', '{x: some(-1), long-name: some("n")}'],
      ["point({:})", "{:}"],
      ["shape(%none)", "%none"],
      ["shape(dot({x: 2}))", "dot({x: some(2)})"],
      ["modes({run, read})", "{read, run}"],
      ["modes({})", "{}"],
      ["lists([[], [1, 2], [65535]])", "[[], [1, 2], [65535]]"],
      ["triple([1, 2, 3])", "[1, 2, 3]"],
      ['table([("a", 1.5)])', '[("a", 1.5)]'],
      ["maybe(some(none))", "some(none)"],
      ["maybe()", "none"],
      ['outcome("fine")', 'ok("fine")'],
      ["outcome(err(7))", "err(7)"],
    ];
    const calls = cases.map(([call]) => call).join("; ");
    const { stdout, stderr } = await gyre(["run", "-q", "--invoke", calls, temporaryFile("echoes.wat", ECHOES)]);
    expect(stdout.split("\n"), stderr).toEqual([...cases.map(([, printed]) => `(${printed}, none)`), ""]);
  });

  test.each([
    ["u8", 'expected a call, such as name(1, "text") at its end'],
    ["u8(1 2)", 'expected "," or ")" at "2)"'],
    ['string("open)', 'expected a closing "'],
    ['string("\\u{d800}")', "expected an escape"],
    [`lists(${"[".repeat(100_000)}`, "expected a value at its end"],
    ["u8(256)", 'expected u8, found "256"'],
    ["u32(-1)", 'expected u32, found "-1"'],
    ["s8(128)", 'expected s8, found "128"'],
    ["u64(18446744073709551616)", "expected u64"],
    ["char('ab')", "expected char"],
    ["u8()", "expected 17 arguments (value, p0,"],
    ["point({y: 1})", '"y" is none of "x, long-name"'],
    ["point({x: 1, x: 2})", 'the field "x" is given twice'],
    ["shape(size)", 'the case "size" takes one value'],
    ["maybe(1)", 'expected an option, found "1"'],
    ["triple([1])", "expected 3 elements, found 1"],
    ["u128(1)", 'cannot invoke "u128": the component exports no such function; it exports "bool", "s8"'],
  ])("refuses call %#, with the reason", async (call, reason) => {
    await expect(compile(call)).rejects.toThrow(reason);
  });

  test("finds a function in an interface by any name that is unambiguous", async () => {
    const source = `(component
      (core module $M (func (export "f")))
      (core instance $m (instantiate $M))
      (func $f (canon lift (core func $m "f")))
      (instance $a (export "f" (func $f)) (export "g" (func $f)))
      (instance $b (export "f" (func $f)))
      (export "my:api/a@1.0.0" (instance $a))
      (export "my:api/b" (instance $b)))`;
    const calls = "g(); my:api/a@1.0.0#f(); my:api/a.f@1.0.0(); my:api/b.f()";
    expect((await gyre(["run", "-q", "--invoke", calls, temporaryFile("a.wat", source)])).stdout).toBe(
      "()\n".repeat(4),
    );
    await expect(compile("f()", source)).rejects.toThrow('it could be any of "my:api/a@1.0.0#f", "my:api/b#f"');
  });
});

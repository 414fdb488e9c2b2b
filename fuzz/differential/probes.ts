// Gives a program probes: exports that take nothing and give an i64. One kind calls a function and hashes its results;
// the other hashes all globals, memories and tables. So no engine's way of passing a NaN, a vector or a reference matters.

import type { Choices } from "#samples";
import type { TextParser } from "../../host/text-parser.js";
import type { Program } from "../generators/program.js";
import { CUSTOM_SECTION, moduleOf, sectionsOf } from "../sections.js";

const STATE = "state";
const MOST_CALLS = 24;
const INTEGERS = [0, 1, -1, 2, 7, 8, 31, 32, 64, 255, 65535, 65536, 0x7fff_ffff, -0x8000_0000];
const FLOATS = ["0", "-0", "1", "-1.5", "0.5", "2147483648", "1e19", "-1e30", "0x1p-140", "inf", "-inf", "nan"];

/** The value types in a piece of printed text. */
function typesIn(text: string): string[] {
  return text.match(/\(ref [^)]*\)|\b[if](?:32|64)\b|\bv128\b|\b[a-z0-9]+ref\b/g) ?? [];
}

/** Takes a value from the stack into the local `$hash`. A reference counts only as null or not. */
function absorb(type: string): string {
  const mix = "local.get $hash i64.const 5 i64.rotl i64.xor i64.const 0x9e3779b97f4a7c15 i64.mul local.set $hash";
  const toWord: Record<string, string> = {
    i32: "i64.extend_i32_u",
    i64: "",
    f32: "i32.reinterpret_f32 i64.extend_i32_u",
    f64: "i64.reinterpret_f64",
    v128: `local.tee $vector i64x2.extract_lane 0 ${mix} local.get $vector i64x2.extract_lane 1`,
  };
  return `${toWord[type] ?? "ref.is_null i64.extend_i32_u"} ${mix}`;
}

/** Undefined for a reference that cannot be null. */
function argumentOf(type: string, choices: Choices): string | undefined {
  const word = (): number => (choices.oneIn(3) ? choices.below(2 ** 32) | 0 : choices.pick(INTEGERS));
  if (type === "i32") return `i32.const ${word()}`;
  if (type === "i64") return `i64.const ${BigInt(word()) << (choices.oneIn(3) ? 32n : 0n)}`;
  if (type === "f32" || type === "f64") return `${type}.const ${choices.pick(FLOATS)}`;
  if (type === "v128") return `v128.const i32x4 ${choices.list(4, word).join(" ")}`;
  const heapType = /^\(ref null (.*)\)/.exec(type)?.[1] ?? /^(\w+)ref$/.exec(type)?.[1];
  return heapType && `ref.null ${heapType.replace(/^null$/, "none").replace(/^null/, "no")}`;
}

function probe(name: string, lines: string[]): string {
  const locals = "(local $hash i64) (local $at i64) (local $vector v128)";
  return [`  (func (export "${name}") (result i64) ${locals}`, ...lines, "local.get $hash)"].join("\n    ");
}

/** Hashes each element of a memory or a table. `size` leaves their number as an index. */
function sweep(declaration: string, size: string, step: number, read: string, type: string): string[] {
  const [widen, narrow] = /^i64 /.test(declaration) ? ["", ""] : ["i64.extend_i32_u", "i32.wrap_i64"];
  const end = `${size} ${widen} i64.const ${step === 1 ? 1 : 65536} i64.mul`;
  const next = `local.get $at i64.const ${step} i64.add local.set $at`;
  const body = `local.get $at ${narrow} ${read} ${absorb(type)} ${next}`;
  return [
    `${end} ${absorb("i64")}`,
    `i64.const 0 local.set $at loop local.get $at ${end} i64.lt_u if ${body} br 1 end end`,
  ];
}

/** The module's text with probes for its exports, and the order in which to call them. */
export function addProbes(program: Program, parser: TextParser, choices: Choices): { text: string; calls: string[] } {
  // With no names, the printer gives each declaration's index and whole type on its first line.
  const text = parser.print(moduleOf(sectionsOf(program.binary).filter(({ id }) => id !== CUSTOM_SECTION)));
  const declared = (kind: string): string[] =>
    Array.from(text.matchAll(new RegExp(`^  \\(${kind} \\(;\\d+;\\) (.*)`, "gm")), (match) => match[1] as string);
  const [functions, globals] = [declared("func"), declared("global")];
  const exported = new Map(
    Array.from(text.matchAll(/^ {2}\(export "(.*)" \(func (\d+)\)\)$/gm), (match) => [match[1], Number(match[2])]),
  );

  const refuel = program.fuel ? [`i32.const ${program.fuel} global.set ${globals.length - 1}`] : [];
  const names = [...exported.keys()];
  const invocations =
    program.invocations ?? choices.list(Math.min(3 * names.length, MOST_CALLS), () => [choices.pick(names)]);
  const probes = invocations.flatMap(([name, ...values]) => {
    const index = exported.get(name as string) as number;
    const [parameters = "", results = ""] = (functions[index] as string).split("(result");
    const args = typesIn(parameters).map((type, i) =>
      values.length > 0 ? `${type}.const ${values[i]}` : argumentOf(type, choices),
    );
    if (args.includes(undefined)) return [];
    return [[...refuel, `${args.join(" ")} call ${index}`, ...typesIn(results).reverse().map(absorb)]];
  });
  const state = [
    ...globals.map((declaration, i) => `global.get ${i} ${absorb(typesIn(declaration)[0] as string)}`),
    ...declared("memory").flatMap((declaration, i) =>
      sweep(declaration, `memory.size ${i}`, 8, `i64.load ${i}`, "i64"),
    ),
    ...declared("table").flatMap((declaration, i) => sweep(declaration, `table.size ${i}`, 1, `table.get ${i}`, "ref")),
  ];
  const unexported = text.replace(/^ {2}\(export .*\n/gm, "").replace(/\)\s*$/, "");
  // An export declared its function for `ref.func`.
  const references = `  (elem declare func ${[...new Set(exported.values())].join(" ")})`;
  const added = [references, probe(STATE, state), ...probes.map((lines, i) => probe(`call ${i}`, lines))];
  return {
    text: `${unexported}${added.join("\n")}\n)`,
    calls: [STATE, ...probes.flatMap((_, i) => [`call ${i}`, STATE])],
  };
}

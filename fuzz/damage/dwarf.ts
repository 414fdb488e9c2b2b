// Modules whose DWARF or mangled names are damaged. Each must still build, and to the same code.

import { execFileSync } from "node:child_process";
import { Choices, leb, MANGLED_NAMES, WITHOUT_WASM_OPT } from "#samples";
import { library } from "../../host/node/library.js";
import type { CompileOptions } from "../../host/options.js";
import { fromRoot } from "../../scripts/files.mjs";
import type { Campaign, Fuzzer } from "../campaign.js";
import { moduleOf, Reader, SECTION, type Section, sectionsOf } from "../sections.js";
import { compile, examineAll, stillServes } from "./component.js";
import { damageBytes } from "./mutations.js";

const SOURCE = fromRoot("test/link/lines/traps.c");
const CLANG_FLAGS = ["-O0 -gdwarf-4", "-O2 -gdwarf-5", "-O0 -gdwarf-5", "-O2 -gdwarf-4"];
const BATCH_SIZE = 50;
const FUNCTION_NAMES = 1;
const GRAMMAR = "_0123456789ABCDEFGIJKLMNOPRSTUXYZabcdefhilmnprstuv$.";
/** In an ELF object: where the table of sections is named, the size of its rows, and where a row names its bytes. */
const [SECTION_TABLE_FIELD, SECTION_ROW_BYTES, CONTENT_FIELD] = [0x28, 64, 24];

const originals = new Map<string, Uint8Array>();

function originalFor(flags: string): Uint8Array {
  const linking = ["-nostdlib", "-Wl,--no-entry,--export-all"];
  const words = ["--target=wasm32-wasi", ...flags.split(" "), ...linking, SOURCE, "-o", "-"];
  const module = originals.get(flags) ?? execFileSync("clang-19", words, { env: WITHOUT_WASM_OPT });
  originals.set(flags, module);
  return module;
}

/** A custom section's name, and what lies before its content and in that. */
function partsOf({ id, content }: Section): { name: string; head: Uint8Array; rest: Uint8Array } {
  const reader = new Reader(content, 0);
  const name = id === SECTION.custom ? Buffer.from(reader.sized()).toString() : "";
  return { name, head: content.subarray(0, reader.position), rest: content.subarray(reader.position) };
}

/** Mostly keeps sizes, since tables name each other by offsets. */
function damageDwarf(sections: Section[], choices: Choices): void {
  const debugSections = sections.filter((section) => partsOf(section).name.startsWith(".debug_"));
  for (let left = choices.pick([1, 1, 2, 4, 16]); left > 0; left--) {
    const section = choices.pick(debugSections);
    const { head, rest } = partsOf(section);
    const damaged = choices.oneIn(32)
      ? rest.subarray(0, choices.below(rest.length + 1))
      : damageBytes(rest, choices, choices.oneIn(8));
    section.content = Buffer.concat([head, damaged]);
  }
}

function damagedName(choices: Choices): string {
  let [name] = choices.pick(MANGLED_NAMES);
  for (let left = choices.below(4); left > 0; left--) {
    const [other] = choices.pick(MANGLED_NAMES);
    const piece = choices.oneIn(2)
      ? choices.pick([...GRAMMAR])
      : other.slice(choices.below(other.length)).slice(0, choices.below(8));
    const at = 2 + choices.below(name.length);
    name = name.slice(0, at) + piece.repeat(choices.pick([1, 1, 1, 300])) + name.slice(at + choices.below(2));
  }
  return name;
}

function damageNames(sections: Section[], choices: Choices): void {
  const count = sections.find(({ id }) => id === SECTION.function)?.content[0] ?? 0;
  const sized = (bytes: number[]): number[] => [...leb(bytes.length), ...bytes];
  const entries = Array.from({ length: count }, (_, index) => [
    index,
    ...sized([...Buffer.from(damagedName(choices))]),
  ]);
  const section = sections.find((candidate) => partsOf(candidate).name === "name") as Section;
  section.content = Uint8Array.from([...partsOf(section).head, FUNCTION_NAMES, ...sized([count, ...entries.flat()])]);
}

/** An object's first section. */
function codeOf(object: Uint8Array): Uint8Array {
  const file = Buffer.from(object);
  const field = file.readUInt32LE(SECTION_TABLE_FIELD) + SECTION_ROW_BYTES + CONTENT_FIELD;
  return file.subarray(file.readUInt32LE(field)).subarray(0, file.readUInt32LE(field + 8));
}

async function run(campaign: Campaign, seeds: number[]): Promise<void> {
  const batch = Math.floor((seeds[0] as number) / BATCH_SIZE);
  const flags = CLANG_FLAGS[batch % CLANG_FLAGS.length] as string;
  const original = originalFor(flags);
  const target = Math.floor(batch / CLANG_FLAGS.length) % 2 === 0 ? "x64" : "arm64";
  const options: CompileOptions = { emit: "obj", target, optimizationLevel: flags.startsWith("-O0") ? 0 : 2 };
  const bare = moduleOf(sectionsOf(original).filter(({ id }) => id !== SECTION.custom));
  const expected = codeOf(await library.compile(bare, options));
  for (const seed of seeds) {
    const choices = new Choices(seed);
    const sections = sectionsOf(original);
    damageDwarf(sections, choices);
    damageNames(sections, choices);
    const input = moduleOf(sections);
    let [{ problem } = { problem: undefined }] = examineAll([input], () => {
      const { kind, message } = compile(input, options);
      return kind === "accepted" ? { kind } : { kind, problem: `the build fails: ${message}` };
    });
    if (!problem) {
      const object = await library.compile(input, options);
      campaign.count(Buffer.from(object).includes(".debug_line") ? "with lines" : "without lines");
      if (Buffer.compare(codeOf(object), expected) !== 0)
        problem = "the code differs from that of the module without DWARF";
    }
    if (!problem) continue;
    campaign.fail(seed, "", problem);
    campaign.keep(`dwarf-${seed}.wasm`, input);
  }
  if (!(await stillServes())) campaign.failAfter(seeds, "");
}

export const dwarf: Fuzzer = { generators: [], batchSize: BATCH_SIZE, run };

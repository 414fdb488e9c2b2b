// Gives a program probes: exports that take nothing and give an i64. One kind calls a function and hashes its results;
// the other hashes all globals, memories and tables. So no engine's way of passing a NaN, a vector or a reference matters.
// They are added in the binary format, since printing and parsing a module cost more than compiling it.

import { type Choices, leb } from "#samples";
import type { Program } from "../generators/program.js";
import { moduleOf, SECTION, sectionsOf, withItems } from "../sections.js";
import { type Declarations, declarationsOf, type Signature, TYPE, type ValueType } from "./declarations.js";

type Code = number[];

export const STATE = "state";
const MOST_CALLS = 12;
/** Hashing the memories costs more than most calls do. */
const CALLS_PER_STATE = 4;
const INTEGERS = [0, 1, -1, 2, 7, 8, 31, 32, 64, 255, 65535, 65536, 0x7fff_ffff, -0x8000_0000];
const FLOATS = [0, -0, 1, -1.5, 0.5, 2 ** 31, 1e19, -1e30, 2 ** -140, Infinity, -Infinity, Number.NaN];
const PAGE_BYTES = 65536;

const OP = {
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  call: 0x10,
  get: 0x20,
  set: 0x21,
  tee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  tableGet: 0x25,
  load: 0x29,
  loadByte: 0x31,
  memorySize: 0x3f,
  i32: 0x41,
  i64: 0x42,
  f32: 0x43,
  f64: 0x44,
  below: 0x54,
  add: 0x7c,
  multiply: 0x7e,
  xor: 0x85,
  rotate: 0x89,
  wrap: 0xa7,
  extend: 0xad,
  bitsOfF32: 0xbc,
  bitsOfF64: 0xbd,
  null: 0xd0,
  isNull: 0xd1,
};
const VECTOR_CONSTANT = [0xfd, 0x0c];
const EXTRACT_LANE = [0xfd, 0x1d];
const TABLE_SIZE = [0xfc, 0x10];
const NO_RESULT = 0x40;
const NAMES_ITS_MEMORY = 0x40;
const DECLARED_FUNCTIONS = [3, 0];
const PROBE_TYPE = [0x60, 0, 1, TYPE.i64];
const LOCALS = [2, 2, TYPE.i64, 1, TYPE.v128];
const [HASH, AT, VECTOR] = [0, 1, 2];

function signedLeb(value: bigint): Code {
  const low = Number(value & 0x7fn);
  return BigInt.asIntN(7, value) === value ? [low] : [low | 0x80, ...signedLeb(value >> 7n)];
}

const i32 = (value: number | bigint): Code => [OP.i32, ...signedLeb(BigInt.asIntN(32, BigInt(value)))];
const i64 = (value: number | bigint): Code => [OP.i64, ...signedLeb(BigInt.asIntN(64, BigInt(value)))];
const bytesOf = ({ buffer }: ArrayBufferView): Code => [...new Uint8Array(buffer)];
const sized = (bytes: Code): Code => leb(bytes.length).concat(bytes);

const MIX = [OP.get, HASH, ...i64(5), OP.rotate, OP.xor, ...i64(0x9e37_79b9_7f4a_7c15n), OP.multiply, OP.set, HASH];
const TO_WORD: Record<number, Code> = {
  [TYPE.i32]: [OP.extend],
  [TYPE.i64]: [],
  [TYPE.f32]: [OP.bitsOfF32, OP.extend],
  [TYPE.f64]: [OP.bitsOfF64],
  [TYPE.v128]: [OP.tee, VECTOR, ...EXTRACT_LANE, 0, ...MIX, OP.get, VECTOR, ...EXTRACT_LANE, 1],
};

/** Takes a value from the stack into the hash. A reference counts only as null or not. */
function absorb([code = 0]: ValueType): Code {
  return (TO_WORD[code] ?? [OP.isNull, OP.extend]).concat(MIX);
}

/** Undefined for a reference that cannot be null. */
function argumentOf(type: ValueType, given: number | bigint | undefined, choices: Choices): Code | undefined {
  const word = (): number => (choices.oneIn(3) ? choices.below(2 ** 32) | 0 : choices.pick(INTEGERS));
  const float = (): number => Number(given ?? choices.pick(FLOATS));
  switch (type[0]) {
    case TYPE.i32:
      return i32(given ?? word());
    case TYPE.i64:
      return i64(given ?? BigInt(word()) << (choices.oneIn(3) ? 32n : 0n));
    case TYPE.f32:
      return [OP.f32, ...bytesOf(Float32Array.of(float()))];
    case TYPE.f64:
      return [OP.f64, ...bytesOf(Float64Array.of(float()))];
    case TYPE.v128:
      return [...VECTOR_CONSTANT, ...bytesOf(Int32Array.from(choices.list(4, word)))];
    case TYPE.reference:
      return undefined;
    default:
      return [OP.null, ...type.slice(type[0] === TYPE.nullable ? 1 : 0)];
  }
}

/** Hashes a memory's or a table's length, and each element, which `take` finds by its index on the stack. */
function sweep(isWide: boolean, size: Code, unit: number, step: number, take: Code): Code {
  const end = [...size, ...(isWide ? [] : [OP.extend]), ...i64(unit), OP.multiply];
  const body = [OP.get, AT, ...(isWide ? [] : [OP.wrap]), ...take, OP.get, AT, ...i64(step), OP.add, OP.set, AT];
  const loop = [OP.loop, NO_RESULT, OP.get, AT, ...end, OP.below, OP.if, NO_RESULT, ...body, OP.br, 1, OP.end, OP.end];
  return [...end, ...MIX, ...i64(0), OP.set, AT, ...loop];
}

function stateProbe({ globals, memories, tables }: Declarations): Code {
  return ([] as Code).concat(
    ...globals.map((type, i) => [OP.globalGet, ...leb(i), ...absorb(type)]),
    ...memories.map(({ isWide, hasBytePages }, i) => {
      const memory = i === 0 ? [0] : [NAMES_ITS_MEMORY, i];
      const [unit, step, load] = hasBytePages ? [1, 1, OP.loadByte] : [PAGE_BYTES, 8, OP.load];
      return sweep(isWide, [OP.memorySize, i], unit, step, [load, ...memory, 0, ...MIX]);
    }),
    ...tables.map(({ isWide }, i) =>
      sweep(isWide, [...TABLE_SIZE, i], 1, 1, [OP.tableGet, i, ...absorb([TYPE.nullable])]),
    ),
  );
}

function callProbes(program: Program, { functions, globals, exported }: Declarations, choices: Choices): Code[] {
  const refuel = program.fuel ? [...i32(program.fuel), OP.globalSet, ...leb(globals.length - 1)] : [];
  const names = [...exported.keys()];
  const invocations =
    program.invocations ?? choices.list(Math.min(2 * names.length, MOST_CALLS), () => [choices.pick(names)]);
  return invocations.flatMap(([name, ...values]) => {
    const index = exported.get(name as string) as number;
    const { parameters, results } = functions[index] as Signature;
    const args = parameters.map((type, i) => argumentOf(type, values[i] as number | bigint | undefined, choices));
    if (args.includes(undefined)) return [];
    return [refuel.concat(...(args as Code[]), OP.call, leb(index), ...results.toReversed().map(absorb))];
  });
}

/** The module with probes in place of its exports, and the order in which to call them. */
export function addProbes(program: Program, choices: Choices): { binary: Uint8Array; calls: string[] } {
  const original = sectionsOf(program.binary).filter(({ id }) => id !== SECTION.custom);
  const declarations = declarationsOf(original);
  const probes = callProbes(program, declarations, choices);
  const names = probes.map((_, i) => `call ${i}`);
  const bodies = [...probes, stateProbe(declarations)].map((code) => sized(LOCALS.concat(code, OP.get, HASH, OP.end)));
  const exports = [...names, STATE].map((name, i) => [
    ...sized([...Buffer.from(name)]),
    0,
    ...leb(declarations.functions.length + i),
  ]);
  // An export declared its function for `ref.func`.
  const references = [...declarations.exported.values()];
  const additions: [number, Code[]][] = [
    [SECTION.type, [PROBE_TYPE]],
    [SECTION.function, bodies.map(() => leb(declarations.typeCount))],
    [SECTION.export, exports],
    [SECTION.element, [DECLARED_FUNCTIONS.concat(leb(references.length), ...references.map((index) => leb(index)))]],
    [SECTION.code, bodies],
  ];
  const unexported = original.filter(({ id }) => id !== SECTION.export);
  const isStateDue = (i: number): boolean => i % CALLS_PER_STATE === 0 && i > 0;
  return {
    binary: moduleOf(additions.reduce((sections, [id, items]) => withItems(sections, id, items), unexported)),
    calls: [...names.flatMap((name, i) => (isStateDue(i) ? [STATE, name] : [name])), STATE],
  };
}

// Modules that build, change and drop graphs of collected objects. Each export returns a hash of all that was observed.

import { Choices, type Invocation } from "#samples";
import { library } from "../../../host/node/library.js";
import type { Program } from "../program.js";
import { constant } from "./constants.js";
import { Hierarchy } from "./hierarchy.js";
import { DATA_BYTES, Scope, SEGMENT_LENGTH, segmentOf, TABLE_LENGTH, type World } from "./scope.js";
import { Statements } from "./statements.js";
import * as types from "./types.js";
import { ANY, METHOD, nullable, OVERRIDE, textOf, textOfAll, type ValueType } from "./types.js";
import { FORGET, observation, WHO_ARE_YOU, walker } from "./walker.js";

const CALLS = 3;
/** Of the long modules' loop. With the arrays that each trip drops, they fill a nursery of megabytes several times. */
const LONG_TRIPS = 1500;
const DROPPED_BYTES = 4000;

function drawWorld(choices: Choices): World {
  const hierarchy = new Hierarchy(choices);
  return {
    choices,
    hierarchy,
    globals: [],
    functions: [],
    methods: [METHOD, OVERRIDE].map((type, i) => ({ name: `$m${i}`, type })),
    segmented: new Set(),
    payload: choices.pick<ValueType>([...types.NUMBER_TYPES, nullable(types.EXTERN), nullable(types.EQ)]),
    trapRarity: choices.pick([30, 150, 1000, 1000]),
    hasLargeArrays: choices.oneIn(12),
    makesMethodTables: choices.oneIn(4),
  };
}

function globals(world: World): string[] {
  const { choices, hierarchy } = world;
  const declare = (type: ValueType, isMutable: boolean): string => {
    const name = `$g${world.globals.length}`;
    const value = constant(world, type, 2);
    world.globals.push({ name, type, isMutable });
    return `(global ${name} ${isMutable ? `(mut ${textOf(type)})` : textOf(type)} ${value})`;
  };
  return [
    ...hierarchy.defined.filter(({ kind }) => kind === "methods").map((heap) => declare(types.nonNull(heap), false)),
    ...choices.list(2 + choices.below(4), () => declare(hierarchy.reference(), !choices.oneIn(3))),
  ];
}

/** `write` makes the body, once the parameters are in its scope. */
function functionText(
  head: string,
  scope: Scope,
  parameters: ValueType[],
  write: (code: Statements) => string,
): string {
  scope.variables.push(...parameters.map((type, i) => ({ name: `${i}`, type, isMutable: true })));
  const body = write(new Statements(scope));
  const signature = `(param ${textOfAll(parameters)}) (result ${textOfAll(scope.results)})`;
  return `(func ${head} ${signature} ${scope.declarations.join(" ")}\n${body})`;
}

function methods(world: World): string[] {
  return world.methods.map(({ name, type }, i) =>
    functionText(`${name} (type ${type.name})`, new Scope(world, ["i32"], false), [nullable(ANY), "i32"], (code) => {
      const answer = `(if (i32.eq (local.get 1) ${WHO_ARE_YOU}) (then (return (i32.const ${i}))))`;
      return `${answer} ${code.list(world.choices.below(2), 0)} ${code.expressions.value("i32", 2)}`;
    }),
  );
}

/** Some have more parameters, results or locals than there are registers. */
function functions(world: World): string[] {
  const { choices, hierarchy } = world;
  const draw = (count: number): ValueType[] => choices.list(count, () => hierarchy.valueType());
  const few = (rarity: number): number => (choices.oneIn(rarity) ? 7 + choices.below(10) : 1 + choices.below(3));
  // Tail calls need results in common.
  const common = choices.pick([["i32" as const], draw(1), draw(few(4))]);
  return choices.list(1 + choices.below(3), () => {
    const [name, parameters] = [`$f${world.functions.length}`, draw(few(5))];
    const scope = new Scope(world, choices.oneIn(3) ? draw(1) : common, true);
    const text = functionText(name, scope, parameters, (code) => code.body(few(6), 1 + choices.below(4)));
    world.functions.push({ name, parameters, results: scope.results, cost: scope.cost });
    return text;
  });
}

/** Calls each function, and then looks at what the globals and the table lead to. */
function entry(world: World, isLong: boolean): string {
  const { choices } = world;
  return functionText('(export "run")', new Scope(world, ["i64"], true), ["i32"], (code) => {
    const caught = (statements: string): string => `(block (try_table (catch_all 0) ${statements}))`;
    const calls = world.functions.slice(choices.oneIn(2) ? 0 : -2).map(({ name, parameters, results }) => {
      const call = `(call ${name} ${code.expressions.values(parameters, 1)})`;
      const statements = `${call} ${code.receive(results, (locals) => code.observe(locals))}`;
      return choices.oneIn(12) ? statements : caught(statements);
    });
    const garbage = `(global.set $litter (array.new_default $litter (i32.const ${DROPPED_BYTES})))`;
    const work = isLong ? code.loop(LONG_TRIPS, () => `${garbage} ${caught(code.list(4, 0))}`) : "";
    const roots = world.globals.map(({ name, type }) => observation(type, `(global.get ${name})`, 3));
    const slots = Array.from({ length: TABLE_LENGTH }, (_, i) =>
      observation(nullable(ANY), `(table.get $objects (i32.const ${i}))`, 3),
    );
    // The last allocation makes a stressed collector move what the calls have stored.
    return [work, ...calls, garbage, FORGET, ...roots, FORGET, ...slots, "(global.get $hash)"].join("\n");
  });
}

/** Those that `code` calls: each function costs time to judge and to compile. */
function helpersOf(code: string, { payload }: World): string[] {
  const hiders = ["any", "func", "extern", "exn"].map((top) => [
    `$hide-${top}`,
    `(param ${top}ref) (result ${top}ref) (local.get 0)`,
  ]);
  const lesser = "(select (local.get 0) (local.get 1) (i32.lt_u (local.get 0) (local.get 1)))";
  const capture = "(try_table (catch_all_ref 0) (throw $fault (local.get 0) (local.get 1))) (unreachable)";
  const helpers = [
    ...hiders,
    ["$lesser", `(param i32 i32) (result i32) ${lesser}`],
    ["$capture", `(param anyref ${textOf(payload)}) (result exnref) ${capture}`],
  ];
  return helpers.filter(([name]) => code.includes(`(call ${name} `)).map(([name, rest]) => `(func ${name} ${rest})`);
}

function segments(world: World): string[] {
  const { choices } = world;
  const bytes = choices.list(DATA_BYTES, () => `\\${choices.below(256).toString(16).padStart(2, "0")}`);
  const items = (type: ValueType): string =>
    `${textOf(type)} ${choices.list(SEGMENT_LENGTH, () => `(item ${constant(world, type, 1)})`).join(" ")}`;
  return [
    `(data $bytes "${bytes.join("")}")`,
    `(elem declare func ${world.methods.map(({ name }) => name).join(" ")})`,
    ...[...world.segmented].map(
      (heap) => `(elem ${segmentOf(heap)} ${items(types.elementOf(heap).type as ValueType)})`,
    ),
    choices.oneIn(4) ? `(elem (table $objects) (i32.const 1) ${items(nullable(ANY))})` : "",
  ];
}

/** With `mayBeLong`, some modules allocate enough to be collected with no stress, and too often to be run with it. */
export async function heapProgram(seed: number, mayBeLong: boolean): Promise<Program> {
  const choices = new Choices(seed);
  const isLong = choices.oneIn(16) && mayBeLong;
  const world = drawWorld(choices);
  const fields = [
    world.hierarchy.text(),
    `(table $objects ${TABLE_LENGTH} ${2 * TABLE_LENGTH} anyref ${constant(world, nullable(ANY), 1)})`,
    ...globals(world),
    "(type $litter (array i8)) (global $litter (mut (ref null $litter)) (ref.null $litter))",
    `(tag $fault (param anyref ${textOf(world.payload)}))`,
    walker(world),
    ...methods(world),
    ...functions(world),
    entry(world, isLong),
    ...segments(world),
  ].join("\n");
  const binary = (await library.textParser()).parse(`(module ${fields} ${helpersOf(fields, world).join(" ")})`);
  return { binary, invocations: choices.list<Invocation>(CALLS, () => ["run", choices.below(64)]), judges: "both" };
}

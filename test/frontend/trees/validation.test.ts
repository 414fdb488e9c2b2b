import { expect, test } from "vitest";
import { Kind } from "../../../assembly/model/trees/format";
import { Node, t, Unit } from "../../../host/tree/index";
import { Choices } from "../../codegen/random/choices";
import { HOST } from "../../support";
import { Generator } from "./random/generator";
import { check, compile, Program } from "./trees";

const one = t.i32(1);
const label = t.label();

/** `f` takes an i32 and gives one. `change` may damage the words of its tree. */
function unitOf(build, change = (_words: number[]): unknown => undefined) {
  const unit = new Unit();
  const handler = unit.import("host", "deoptimize", ["i64", "i64"], "i64");
  const f = unit.declare("f", ["i32"], "i32", { export: true });
  const body = f.define((scope, n) => build(n, f, scope));
  change(body.words);
  unit.setDeoptimizer(handler);
  unit.add(body);
  return unit.encode();
}

function nested(depth: number, leaf, wrap) {
  let node = leaf;
  for (let i = 0; i < depth; i++) node = wrap(node, i);
  return node;
}

test.for([
  ['node 0 (add) of "f" cannot take an i64 from its child 1, node 2', () => one.add(t.i64(1))],
  ['node 0 (and) of "f" cannot give an f64', () => t.f64(1).and(1)],
  ['node 0 (if) of "f" cannot take an i64 from its child 0', () => t.if(t.i64(1), [])],
  ['node 0 (less) of "f" cannot take an f32 from its child 1', () => one.lt(t.f32(1))],
  ['node 0 (add) of "f" cannot have 1 children', () => new Node(Kind.Add, "i32", [one])],
  ['node 0 (set) of "f" takes local 0 for an f64, but it is an i32', (n) => n.set(t.f64(1))],
  ['node 0 (get) of "f" names the unknown local 4', () => new Node(Kind.Get, "i32", [], { a: 4 })],
  ['node 0 (try_catch) of "f" takes local 0 for an i64', (n) => t.tryCatch([], n, [])],
  ['node 0 (return) of "f" must give an i32', () => t.return()],
  ['node 0 (call) of "f" passes 0 arguments, but "f" takes 1', (_, f) => f.call()],
  ['node 0 (call) of "f" passes an f32, node 2, for an i32', (_, f) => f.call([t.f32(1)])],
  ['node 0 (function) of "f" names the unknown function 9', () => new Node(Kind.Function, "i64", [], { a: 9 })],
  ['node 2 (break) of "f" names node 1, which it does not lie in', () => [t.block([], label), t.break(label)]],
  ['node 1 (continue) of "f" names node 0, but is not in the body', () => t.block([t.continue(label)], label)],
  [
    'node 3 (continue) of "f" names node 0, but is not in the body',
    () => t.while(t.sequence([t.continue(label)], one), [], label),
  ],
  ['node 4 (case) of "f" repeats the value of node 2', () => t.switch(one, [t.case(3, []), t.case(3, [])])],
  ['node 4 (case) of "f" is its switch\'s second default', () => t.switch(one, [t.default([]), t.default([])])],
  ['node 2 (constant) of "f" stands where a case must', () => t.switch(one, [one])],
  ['node 1 (case) of "f" is not among a switch\'s cases', () => [t.case(1, [])]],
  ['node 0 (guard) of "f" lies in no checkpoint', () => t.guard(one)],
  ['node 1 (while) of "f" lies in a checkpoint, node 0', () => t.checkpoint(0, t.while(0, []))],
  ['node 0 (load) of "f" cannot narrow an i32 to 4 bytes', () => t.load("i32", t.memory(), { as: "u32" })],
  ['node 0 (reinterpret) of "f" changes the width', () => one.bitsAs("f64")],
  ['node 0 of "f" has the unknown kind 255', () => new Node(255 as Kind, "none")],
  ['node 0 (trap) of "f" has the unknown flags 1', () => new Node(Kind.Trap, "none", [], { flags: 1 })],
  ['node 0 (trap) of "f" has a number in a field', () => new Node(Kind.Trap, "none", [], { b: 1 })],
  ['node 0 (constant) of "f" is refused', () => t.ref(0)],
  ['node 0 (receive) of "f" must have a call of a tree', () => new Node(Kind.Receive, "none", [one], { b: 1 })],
  ["is a tail call in a try", (n, f) => t.tryFinally(f.call([n], { tail: true }), [])],
  ["cannot have 2 arguments before variadic ones", () => t.callC("i32", t.i64(8), [one], { fixed: 2 })],
  ["is a variadic f32, where C expects an f64", () => t.callC("i32", t.i64(8), [one, t.f32(1)], { fixed: 1 })],
  ['node 0 (context) of "f" has 256 as its depth; the limit is 255', () => t.context(256)],
  ['node 510 (while) of "f" lies in 255 others', () => nested(256, [], (body) => t.while(0, body))],
] as const)("%s", async ([message, build]) => {
  await expect(check(unitOf(build))).rejects.toThrow(message);
});

test("a failure gives its kind, the node's byte offset and the function", async () => {
  const bytes = unitOf(() => [one, t.guard(one)]);
  await expect(check(bytes)).rejects.toMatchObject({
    kind: "invalid",
    offset: bytes.length - 2 * 12,
    functionIndex: 1,
  });
});

test("a tree must have exactly the nodes that its root needs", async () => {
  const sum = () => one.add(1);
  await expect(check(unitOf(sum, (words) => words.splice(-3)))).rejects.toThrow('node 0 (add) of "f" lacks children');
  await expect(check(unitOf(sum, (words) => words.push(Kind.Trap, 0, 0)))).rejects.toThrow("after the end of the tree");
});

test.for([
  ['"f" has no body', (unit) => unit.declare("f", [], "none")],
  ["has a body already", (unit, f) => unit.add(f.define(() => []))],
  [
    'exports "memory" already',
    (unit) => unit.add(unit.declare("memory", [], "none", { export: true }).define(() => [])),
  ],
  ["must take two i64 and give one", (unit, f) => unit.setDeoptimizer(f)],
  ["data lies outside the memory", (unit) => unit.addData(0, Uint8Array.of(1))],
  [
    "is named as an entry, but is no loop",
    (unit, f) =>
      unit.addEntry(
        "entry",
        f.define(() => t.block([], label)),
        label,
      ),
  ],
] as const)("a unit is refused: %s", async ([message, spoil]) => {
  const unit = new Unit();
  const first = unit.declare("first", [], "none");
  unit.add(first.define(() => []));
  spoil(unit, first);
  await expect(check(unit.encode())).rejects.toThrow(message);
});

test("a unit of a later version is refused as unsupported, in chunks of any size", async () => {
  const bytes = unitOf(() => one);
  const chunks = () => Array.from(bytes, (byte) => Uint8Array.of(byte));
  await check(chunks());
  bytes[4] = 2;
  await expect(check(chunks())).rejects.toMatchObject({ kind: "unsupported" });
});

test("depth is no limit: 100,000 levels of expressions, blocks, tries and scopes build and run", async () => {
  const program = new Program();
  const deep = program.function("deep", ["i32"], "i32", (scope, n) => {
    const caught = scope.local("i64");
    const wrappers = [
      (body) => t.block([body]),
      (body) => t.tryCatch(body, caught, []),
      (body) => t.checkpoint(0, body),
    ];
    const sum = nested(50_000, n, (node) => t.i32(1).add(node));
    return nested(50_000, t.return(t.sequence([t.guard(n)], sum)), (body, i) => wrappers[i % 3](body));
  });
  expect((await program.finish(() => program.emit(deep.call([7])))(HOST)).rest).toEqual([50_007]);
});

test("frame states that would grow with the square of the tree are refused", async () => {
  const waiting = (n) => nested(5000, n, (node) => t.checkpoint(0, n.addChecked(node)));
  await expect(compile(unitOf(waiting), { emit: "obj" })).rejects.toMatchObject({ kind: "limit" });
});

test("so are merges that would", async () => {
  const merging = (n, _, scope) => {
    const assignments = Array.from({ length: 3000 }, () => scope.local("i32").set(n));
    return nested(3000, assignments, (body, i) => t.if(n.ne(i), body));
  };
  await expect(compile(unitOf(merging), { emit: "obj" })).rejects.toMatchObject({ kind: "limit" });
});

test("the builder refuses a label that names no node, or for an entry more than one", () => {
  const unit = new Unit();
  const f = unit.declare("f", [], "none");
  const loop = t.while(1, t.break(label), label);
  expect(() => f.define(() => t.break(label))).toThrow("has no block, loop or switch of that label");
  expect(() =>
    unit.addEntry(
      "entry",
      f.define(() => [loop, loop]),
      label,
    ),
  ).toThrow("on several nodes");
});

const stranger = new Unit().declare("stranger", [], "i32");
let strangeLocal: Node;
const strangeBody = stranger.define((scope) => {
  strangeLocal = scope.local("i32");
  return strangeLocal;
});

test.for([
  ["0.5 is no constant of the type i32", () => one.mul(0.5)],
  ["4294967296 is no constant of the type i32", () => one.add(2 ** 32)],
  ["18446744073709551616 is no constant of the type i64", () => t.i64(1n << 64n)],
  ["undefined is no constant of the type f64", () => t.f64(1).add(undefined)],
  ["has 4294967296 in node 0", () => t.load("i32", t.memory(), { offset: 2 ** 32 })],
  ["has 0 in place of node 1", () => t.return(0 as never)],
  ["has undefined in place of node 2", () => [one, undefined]],
  ["a jump without a label in node 2", () => t.while(1, t.break(undefined))],
  ["another body's local", () => strangeLocal],
  ["a function of another unit", () => stranger.call()],
] as const)("the builder refuses what the format would lose: %s", ([message, build]) => {
  expect(() => new Unit().declare("f", ["i32"], "i32").define(build)).toThrow(message);
});

test("a unit takes no body of another", () => {
  expect(() => new Unit().add(strangeBody)).toThrow('"stranger" was not declared by this unit');
});

test("a damaged unit is refused or compiled, and never stops the compiler", async () => {
  const choices = new Choices(1);
  const kinds = new Set();
  for (let round = 0; round < Number(process.env.GYRE_FUZZ_COUNT ?? 300); round++) {
    const bytes = unitOf((n, f, scope) => new Generator(new Choices(round % 30), scope, "i32", [f]).body([n]));
    const position = choices.below(choices.oneIn(4) ? 160 : bytes.length);
    bytes[position] = choices.oneIn(2) ? choices.below(256) : bytes[position] ^ (1 << choices.below(3));
    const outcome = await compile(bytes.subarray(0, choices.oneIn(20) ? position : undefined), { emit: "obj" }).catch(
      (error) => error,
    );
    expect(outcome.kind, outcome.message).not.toBe("internal");
    kinds.add(outcome.kind);
  }
  expect([...kinds]).toEqual(expect.arrayContaining([undefined, "malformed", "invalid"]));
});

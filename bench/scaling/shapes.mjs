// Modules of shapes that have made compilers take quadratic time or memory. Each takes a share of its largest size,
// which is at one of the limits: a body of 7.6 MB, 50,000 locals, 131,072 targets, a million functions. Each exports a
// function `run` that ends soon for a small argument.

import * as wasm from "./binary.mjs";

/** @import { Code } from "./binary.mjs" */

const { ADD, AND, BLOCK, DROP, ELSE, END, EQUAL, IF, LESS_SIGNED, LOOP, MULTIPLY, RETURN, ROTATE, SUBTRACT, XOR } =
  wasm;
const { body, branch, branchIf, branchTable, call, catchAll, command, constant, get, load, set, sized, tee, times } =
  wasm;

const VALUE_BLOCK = [0x02, wasm.I32];

const MOST_BODY_BYTES = 7_600_000;
const MOST_LOCALS = 49_998;
const PARSER_LOCALS = 200;
/** Local 0 is the argument, and this one says where a dispatch loop goes. */
const CASE = 1;

/** @param {number} share @param {number} largest @returns {number} */
const scaled = (share, largest) => Math.ceil(share * largest);
/** @param {number} local @returns {Code} */
const step = (local) => [get(local), get(0), ADD, set(local)];
/** @param {number} local @returns {Code} */
const isOdd = (local) => [get(local), constant(1), AND];
/** Counts the argument down. */
const HAS_FUEL = [constant(0), get(0), constant(1), SUBTRACT, tee(0), LESS_SIGNED];

/** @param {number} words @returns {Code} */
function scatteredData(words) {
  return [0, constant(0), END, sized(times(4 * words, (i) => Math.imul(i + 1, 0x9e3779b1) >>> 24))];
}

/**
 * A function whose locals all start as different loads, and are all added up at its end.
 * @param {number} share
 * @param {number} unitBytes What one repetition of the shape takes, at most.
 * @param {(count: number, local: (i: number) => number) => Code} middle `local` picks one of the locals.
 * @returns {Uint8Array}
 */
function withLiveLocals(share, unitBytes, middle) {
  const locals = scaled(share, MOST_LOCALS);
  const local = (/** @type {number} */ i) => CASE + 1 + (i % locals);
  const start = times(locals, (i) => [load(4 * i), set(local(i))]);
  const sum = times(locals, (i) => [get(local(i)), ADD]);
  const count = scaled(share, (MOST_BODY_BYTES - 16 * MOST_LOCALS) / unitBytes);
  return command([body(1 + locals, [start, middle(count, local), get(0), sum])], [scatteredData(locals)]);
}

/** @type {Record<string, (share: number) => Uint8Array>} */
export const SHAPES = {
  "nested-blocks": (share) =>
    withLiveLocals(share, 22, (depth, local) => [
      times(depth, (i) => [BLOCK, get(local(i)), get(0), EQUAL, branchIf(0), step(local(i))]),
      times(depth, () => END),
    ]),

  "nested-loops": (share) =>
    withLiveLocals(share, 26, (depth, local) => [
      times(depth, (i) => [LOOP, step(local(i))]),
      times(depth, () => [HAS_FUEL, branchIf(0), END]),
    ]),

  diamonds: (share) =>
    withLiveLocals(share, 32, (count, local) =>
      times(count, (i) => [isOdd(local(i)), IF, step(local(i + 1)), ELSE, step(local(i + 2)), END]),
    ),

  "early-returns": (share) =>
    withLiveLocals(share, 24, (count, local) =>
      times(count, (i) => [get(local(i)), get(0), EQUAL, IF, get(0), RETURN, END, step(local(i + 1))]),
    ),

  calls: (share) =>
    withLiveLocals(share, 10, (count, local) => times(count, (i) => [get(local(i)), call(0), set(local(i + 7))])),

  "dispatch-loop"(share) {
    const cases = scaled(share, 131_072);
    const jump = (/** @type {number} */ i) => [
      constant((i * 7919 + 1) % cases),
      set(CASE),
      HAS_FUEL,
      branchIf(cases - 1 - i),
    ];
    return withLiveLocals(share, 1, (_, local) => [
      [BLOCK, LOOP, times(cases, () => BLOCK), get(CASE), branchTable([...times(cases, (i) => i), cases + 1])],
      times(cases, (i) => [END, step(local(i)), jump(i), branch(cases - i)]),
      [END, END],
    ]);
  },

  // Each case may jump back to an earlier one, which so becomes a loop that the table enters past its header.
  "side-entries"(share) {
    const cases = scaled(share, 131_072);
    const jumpBack = (/** @type {number} */ i) => [constant(i >> 1), set(CASE), branch(cases - i)];
    const code = [
      [LOOP, times(cases, () => BLOCK), get(CASE), branchTable(times(cases, (i) => i))],
      times(cases, (i) => [END, get(0), constant(i), ADD, tee(0), constant(7), EQUAL, IF, jumpBack(i), END]),
      [END, get(0)],
    ];
    return command([body(1, code)]);
  },

  // As in a generated parser: each case works on a few of many live locals, and may fall through to the next.
  "big-switch"(share) {
    const cases = scaled(share, 131_072);
    const local = (/** @type {number} */ i) => CASE + 1 + ((Math.imul(i + 1, 0x9e3779b1) >>> 8) % PARSER_LOCALS);
    const mix = (/** @type {number} */ i) => [
      get(local(5 * i)),
      get(local(5 * i + 1)),
      XOR,
      constant(i),
      ADD,
      set(local(5 * i + 2)),
    ];
    const action = (/** @type {number} */ i) => (i % 3 ? [] : [get(local(5 * i + 3)), call(0), set(local(5 * i + 4))]);
    const jump = (/** @type {number} */ i) => [
      constant((7 * i + 1) % cases),
      set(CASE),
      HAS_FUEL,
      branchIf(cases - 1 - i),
    ];
    const code = [
      times(PARSER_LOCALS, (i) => [load(4 * i), set(CASE + 1 + i)]),
      [LOOP, times(cases, () => BLOCK), get(CASE), branchTable(times(cases, (i) => i))],
      times(cases, (i) => [END, mix(i), action(i), jump(i)]),
      [END, get(0), times(PARSER_LOCALS, (i) => [get(CASE + 1 + i), ADD])],
    ];
    return command([body(1 + PARSER_LOCALS, code)], [scatteredData(PARSER_LOCALS)]);
  },

  "irreducible-exits"(share) {
    const jumpBack = [constant(0), set(CASE), HAS_FUEL, branchIf(1)];
    const table = [BLOCK, BLOCK, BLOCK, get(CASE), branchTable([0, 1, 2]), END, step(CASE), END, jumpBack, END];
    // The first case is jumped back to from the second, which the table enters too.
    const dispatch = [load(0), set(CASE), LOOP, table, END];
    const exits = times(scaled(share, MOST_BODY_BYTES / 12), (i) => [load(4 * i), branchIf(0)]);
    return command([body(1, [dispatch, BLOCK, exits, END, get(CASE)])], [scatteredData(1)]);
  },

  "tested-merges"(share) {
    const count = scaled(share, MOST_BODY_BYTES / 24);
    const exits = times(count, (i) => [constant(1), load(4 * i), branchIf(0), DROP]);
    const passedOn = times(count, () => [get(0), END, branchIf(0), DROP]);
    const blocks = times(count, () => [VALUE_BLOCK, constant(1)]);
    return command([body(0, [blocks, VALUE_BLOCK, exits, passedOn, get(0), END])], [scatteredData(1)]);
  },

  handlers: (share) =>
    withLiveLocals(share, 25, (count, local) => [
      [BLOCK, catchAll(0)],
      times(count, (i) => [BLOCK, catchAll(i % 2 ? 0 : 2), get(0), call(0), DROP, END, step(local(i)), END]),
      [END, END],
    ]),

  "deep-stack"(share) {
    const count = scaled(share, MOST_BODY_BYTES / 24);
    const exits = times(count, (i) => [load(4 * i), get(0), EQUAL, IF, get(0), RETURN, END]);
    const code = [times(count, (i) => load(4 * i)), get(0), call(0), exits, times(count, () => ADD)];
    return command([body(0, code)], [scatteredData(count)]);
  },

  chain(share) {
    const link = (/** @type {number} */ i) => [get(0), [ADD, ROTATE, XOR, MULTIPLY][i % 4]];
    return command([body(0, [get(0), times(scaled(share, MOST_BODY_BYTES / 3), link)])]);
  },

  "tiny-functions": (share) =>
    command(times(scaled(share, 999_998), (i) => body(0, [get(0), constant(i), ADD, call(i >> 1)]))),

  "unused-locals": (share) => command(times(scaled(share, 10_000), () => body(MOST_LOCALS, [get(MOST_LOCALS)]))),

  imports: (share) => wasm.withInterface(scaled(share, 999_998), 0),

  exports: (share) => wasm.withInterface(0, scaled(share, 999_998)),

  "data-segments"(share) {
    const segment = (/** @type {number} */ i) => [0, constant(40 * i), END, sized(times(32, (j) => (i + j) & 0xff))];
    return command([body(0, [get(0), load(40), ADD])], times(scaled(share, 100_000), segment));
  },
};

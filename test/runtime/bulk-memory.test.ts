import { describe, expect, it } from "vitest";
import { expectToPass, SCRIPT_CONFIGURATIONS } from "../codegen/configurations";
import { ALL_TARGETS, buildAndRun } from "../support";

// The runtime picks its method by the count and the overlap, so each is compared with a loop over bytes, for every
// count and every distance around the thresholds. The operation works at 0 and the loop at 4096.
const AREA = 3072;
const SOURCE = 400;
const MOST_BYTES = 330;
/** Around the count from which the processor's block move is used. */
const LONG_COUNTS = [2040, 2056];

/** A loop in which the local `name` goes from `first` to `last`. */
const repeat = (name: string, first: number, last: number, body: string, step = 1) => `
  (local.set $${name} (i32.const ${first}))
  (loop ${body}
    (br_if 0 (i32.le_u (local.tee $${name} (i32.add (local.get $${name}) (i32.const ${step}))) (i32.const ${last}))))`;

function comparingModule(operation: string, expectedByte: string) {
  const pattern = "(i64.mul (i64.extend_i32_u (i32.add (local.get $i) (i32.const 1))) (i64.const 0x9e3779b97f4a7c15))";
  const stores = [0, 4096, 8192].map((offset) => `(i64.store offset=${offset} (local.get $i) ${pattern})`);
  const compare = "(if (i64.ne (i64.load (local.get $i)) (i64.load offset=4096 (local.get $i))) (then unreachable))";
  return `(module (memory 1)
    (func $check (param $target i32) (param $count i32) (local $i i32)
      ${repeat("i", 0, AREA, stores.join(""), 8)}
      ${operation}
      (if (local.get $count) (then (local.set $i (i32.const 0)) (loop
        (i32.store8 offset=4096 (i32.add (local.get $target) (local.get $i)) ${expectedByte})
        (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $count))))))
      ${repeat("i", 0, AREA, compare, 8)})
    (func (export "_start") (local $target i32) (local $count i32)
      ${repeat("target", SOURCE - 300, SOURCE + 300, repeat("count", 0, MOST_BYTES, "(call $check (local.get $target) (local.get $count))") + repeat("count", LONG_COUNTS[0], LONG_COUNTS[1], "(call $check (local.get $target) (local.get $count))"))}))`;
}

describe.for(ALL_TARGETS)("bulk memory on %s", (target) => {
  const flags = ["--target", target];

  it("memory.copy moves exactly its bytes, however they overlap", async () => {
    const copy = `(memory.copy (local.get $target) (i32.const ${SOURCE}) (local.get $count))`;
    const module = comparingModule(copy, `(i32.load8_u offset=${8192 + SOURCE} (local.get $i))`);
    expect(await buildAndRun(module, { flags })).toMatchObject({ status: 0, stderr: "" });
  });

  it("memory.fill sets exactly its bytes, to the value's lowest", async () => {
    const fill = "(memory.fill (local.get $target) (i32.const 0x1234) (local.get $count))";
    expect(await buildAndRun(comparingModule(fill, "(i32.const 0x34)"), { flags })).toMatchObject({
      status: 0,
      stderr: "",
    });
  });
});

// A count that is a constant makes a few loads and stores. Each is compared with the same count as an argument.
const COUNTS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 100, 127, 128, 129];
const END = 65536;

function scriptFor(operation: string): string {
  const functions = COUNTS.map(
    (
      count,
    ) => `(func (export "${count}") (param i32 i32) (${operation} (local.get 0) (local.get 1) (i32.const ${count})))
      (func (export "same ${count}") (param $to i32) (param $from i32) (result i32) (local $first i64)
        (call $reset) (${operation} (local.get $to) (local.get $from) (i32.const ${count})) (local.set $first (call $hash))
        (call $reset) (${operation} (local.get $to) (local.get $from) (i32.add (global.get $zero) (i32.const ${count})))
        (i64.eq (local.get $first) (call $hash)))`,
  );
  const everyByte = (body: string) => repeat("i", END - 512, END - 1, body);
  const assertions = COUNTS.flatMap((count) => [
    ...[END - 300, END - 303, END - 297, END - 284, END - count].map(
      (to) => `(assert_return (invoke "same ${count}" (i32.const ${to}) (i32.const ${END - 300})) (i32.const 1))`,
    ),
    ...[[END - count + 1, 7], [-1, 7], ...(operation === "memory.copy" ? [[END - 300, END - count + 1]] : [])].map(
      ([to, from]) => `(invoke "reset")
(assert_trap (invoke "${count}" (i32.const ${to}) (i32.const ${from})) "out of bounds memory access")
(assert_return (invoke "is as reset") (i32.const 1))`,
    ),
  ]);
  return `(module (memory 1) (global $zero (export "zero") (mut i32) (i32.const 0))
    (func $reset (export "reset") (local $i i32) ${everyByte("(i32.store8 (local.get $i) (i32.mul (local.get $i) (i32.const 37)))")})
    (func $hash (result i64) (local $i i32) (local $sum i64)
      ${everyByte("(local.set $sum (i64.add (i64.mul (local.get $sum) (i64.const 1000003)) (i64.load8_u (local.get $i))))")}
      (local.get $sum))
    (func (export "is as reset") (result i32) (i64.eq (call $hash) (block (result i64) (call $reset) (call $hash))))
    ${functions.join("\n")})\n${assertions.join("\n")}`;
}

it.each(SCRIPT_CONFIGURATIONS.filter((flags) => !flags.includes("-O0")))(
  "a short copy or fill does the same, and writes nothing if it traps, with %s",
  (flags) => expectToPass({ "copy.wast": scriptFor("memory.copy"), "fill.wast": scriptFor("memory.fill") }, flags),
);

import { describe, expect, it } from "vitest";
import { ALL_TARGETS, buildAndRun } from "../support";

// The runtime picks its method by the count and the overlap, so each is compared with a loop over bytes, for every
// count and every distance up to beyond the last threshold. The operation works at 0 and the loop at 4096.
const AREA = 2048;
const SOURCE = 700;
const MOST_BYTES = 600;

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
      ${repeat("target", SOURCE - 300, SOURCE + 300, repeat("count", 0, MOST_BYTES, "(call $check (local.get $target) (local.get $count))"))}))`;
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

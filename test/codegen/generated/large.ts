// Frames, functions, signatures and sets of phis that are too large to write out.

import { bitsOf, hashOf, range, TYPES, type Type } from "../numeric";
import { type Invocation, scriptFor } from "../v8";

const typeAt = (index: number) => TYPES[(index + (index >> 2)) % TYPES.length];
const get = (index: number) => `(local.get ${index})`;
const hashOfLocals = (types: Type[], first: number) => hashOf(types.map((type, i) => bitsOf(type, get(first + i))));

/** A value of the type that differs with `index`, and depends on the i32 in local 0. */
function valueAt(type: Type, index: number): string {
  const integer = `(i32.mul (i32.add (local.get 0) (i32.const ${index})) (i32.const 0x9e3779b1))`;
  return type === "i32" ? integer : `(${type}.${type === "i64" ? "extend" : "convert"}_i32_s ${integer})`;
}

/** Loads that stay live across a call fill more than 64 KiB, and recursion takes that frame to the stack's guard. */
export function hugeFrame() {
  const count = 9000;
  const types = range(count).map((): Type => "i64");
  const module = `(module (memory 1)
    (func (export "fill") (local $i i32)
      (loop
        (i32.store (local.get $i) (i32.mul (local.get $i) (i32.const 0x9e3779b1)))
        (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 4))) (i32.const 0x10000)))))
    (func $frame (export "frame") (param $depth i32) (result i64) (local ${types.join(" ")})
      ${range(count)
        .map((i) => `(local.set ${i + 1} (i64.load offset=${i * 7} (i32.const 0)))`)
        .join("\n")}
      (if (result i64) (local.get $depth)
        (then (call $frame (i32.sub (local.get $depth) (i32.const 1))))
        (else (i64.const 1)))
      ${hashOfLocals(types, 1)}
      i64.add))`;
  return scriptFor(module, [["fill"], ["frame", 0], ["frame", 2], ["frame", -1], ["frame", 1]]);
}

/** Branches of every length around the reach of a short one, a deep nest with a long table, and 70,000 operations. */
export function hugeFunctions() {
  const steps = (count: number) =>
    range(count)
      .map((i) => `(local.set 1 (i32.xor (i32.rotl (local.get 1) (i32.const 5)) (i32.const ${i + 1})))`)
      .join("\n");
  const spanning = (count: number) => `(func (export "span ${count}") (param i32 i32) (result i32)
    (block (loop
      (br_if 1 (i32.eqz (local.get 0)))
      ${steps(count)}
      (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
    (local.get 1))`;
  const spans = [...range(40), 35000];
  const depth = 3000;
  const module = `(module ${spans.map(spanning).join("\n")}
    (func (export "nest") (param i32 i32) (result i32)
      ${"block ".repeat(depth)}
      (br_table ${range(65000)
        .map((i) => (i * 7) % depth)
        .join(" ")} 0 (local.get 0))
      ${range(depth)
        .map((i) => `end (local.set 1 (i32.add (i32.mul (local.get 1) (i32.const 3)) (i32.const ${i})))`)
        .join("\n")}
      (local.get 1)))`;
  return scriptFor(module, [
    ...spans.flatMap((count) => [0, 3].map((turns): Invocation => [`span ${count}`, turns, 77])),
    ...[0, 1, 428, 32768, 64999, 65000, -1].map((index): Invocation => ["nest", index, 5]),
  ]);
}

/** Each function hands its arguments back in reverse, through one more call, so all of them change places. */
export function manyValues() {
  const counts = [2, 3, 7, 9, 17, 40, 1000];
  const functions = counts.map((count) => {
    const types = range(count).map(typeAt);
    const reversed = types.toReversed();
    const backwards = range(count).map(get).reverse().join(" ");
    const driver = (name: string, call: string) => `
      (func (export "${name} ${count}") (param i32) (result i64) (local ${reversed.join(" ")})
        ${types.map(valueAt).join(" ")}
        ${call}
        ${range(count)
          .map((i) => `(local.set ${count - i})`)
          .join(" ")}
        ${hashOfLocals(reversed, 1)})`;
    return `
      (type $reverse${count} (func (param ${types.join(" ")}) (result ${reversed.join(" ")})))
      (func $same${count} (param ${reversed.join(" ")}) (result ${reversed.join(" ")})
        ${range(count).map(get).join(" ")})
      (func $reverse${count} (type $reverse${count}) (call $same${count} ${backwards}))
      ${driver("direct", `(call $reverse${count})`)}
      ${driver("indirect", `(call_indirect (type $reverse${count}) (i32.const ${counts.indexOf(count)}))`)}`;
  });
  const table = `(table funcref (elem ${counts.map((count) => `$reverse${count}`).join(" ")}))`;
  const invocations = counts.flatMap((count): Invocation[] => [
    [`direct ${count}`, 3],
    [`indirect ${count}`, -5],
  ]);
  return scriptFor(`(module ${table} ${functions.join("")})`, invocations);
}

/** Loops that rotate more locals than there are registers, with a call on one path only. */
export function phiCycles() {
  const shapes = TYPES.flatMap((type) => [2, 3, 14, 40].map((count) => ({ type, count })));
  const functions = shapes.map(({ type, count }) => {
    const types = range(count).map(() => type);
    const rotate = (by: number) =>
      [
        ...range(count).map((i) => get(1 + ((i + by) % count))),
        ...range(count).map((i) => `(local.set ${count - i})`),
      ].join(" ");
    return `(func (export "${type} ${count}") (param i32) (result i64) (local ${types.join(" ")})
      ${range(count)
        .map((i) => `(local.set ${i + 1} ${valueAt(type, i)})`)
        .join(" ")}
      (loop
        ${rotate(1)}
        (if (i32.and (local.get 0) (i32.const 2)) (then (call $other) ${rotate(count >> 1)}))
        (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
      ${hashOfLocals(types, 1)})`;
  });
  const other = "(memory 1) (func $other (drop (memory.grow (i32.const 0))))";
  const invocations = shapes.flatMap(({ type, count }) =>
    [1, 2, 5, 43].map((turns): Invocation => [`${type} ${count}`, turns]),
  );
  return scriptFor(`(module ${other}\n${functions.join("\n")})`, invocations);
}

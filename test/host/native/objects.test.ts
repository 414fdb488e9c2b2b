// A guest's structs and arrays in JavaScript.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { attempt, factory, native, runScript } from "./support";

const HEAP = readFileSync(fromRoot("test/runtime/library/programs/heap.wat"), "utf8");
const IMPORTS = { host: { visit: (object) => object } };

async function exportsOf(options = {}, imports = IMPORTS) {
  return (await native.instantiate(HEAP, imports, options)).instance.exports;
}

test("an object is opaque, and keeps its identity through collections", async () => {
  const { cell, next, number, churn, shelf, kept } = await exportsOf();
  const inner = cell(7, null);
  const outer = cell(8, inner);
  shelf.set(1, inner);
  churn(2e6);
  kept.value = outer;
  for (const found of [next(outer), shelf.get(1), next(kept.value)]) expect(found).toBe(inner);
  expect([number(inner), number(outer)]).toEqual([7, 8]);
  expect([Object.getPrototypeOf(inner), Object.isFrozen(inner), Reflect.ownKeys(inner)]).toEqual([null, true, []]);
});

test("any value comes back from a field", async () => {
  const { cell, next, wrap, unwrap, churn } = await exportsOf();
  const values = [null, undefined, 0, -0, -1, 2 ** 30 - 1, 2 ** 30, 0.5, "text", 5n, {}, churn, cell(1, null)];
  const [cells, wrapped] = [values.map((value) => cell(0, value)), values.map(wrap)];
  churn(2e6);
  for (const [i, value] of values.entries()) {
    expect(next(cells[i])).toBe(value);
    expect(unwrap(wrapped[i])).toBe(value);
  }
});

test("a collection inside an import updates the frames below it", async () => {
  const visit = (object) => {
    exports.churn(1e6);
    return object;
  };
  const exports = await exportsOf({}, { host: { visit } });
  expect(exports.visit()).toBe(42);
});

test("an argument must be of its parameter's type", async () => {
  const create = await factory(`(type $a (struct)) (type $b (array i8))
    (func (export "a") (result (ref $a)) (struct.new $a))
    (func (export "b") (result (ref $b)) (array.new_fixed $b 0))
    (func (export "takesA") (param (ref $a))) (func (export "takesEq") (param eqref)) (func (export "takesI31") (param i31ref))`);
  const { a, b, takesA, takesEq, takesI31 } = create();
  const accepts = (take) => [a(), b(), 5, 2 ** 30, null, {}].map((value) => attempt(() => take(value)) !== "TypeError");
  expect(accepts(takesA)).toEqual([true, false, false, false, false, false]);
  expect(accepts(takesEq)).toEqual([true, true, true, false, true, false]);
  expect(accepts(takesI31)).toEqual([false, false, true, false, true, false]);
});

test("an object passes to another instance, whose casts know it", async () => {
  const [first, second] = [await exportsOf(), await exportsOf()];
  const [mine, theirs] = [first.cell(1, first.bytes(300_000)), second.cell(2, "text")];
  const both = second.cell(3, mine);
  second.churn(2e6);
  expect([second.number(mine), first.number(theirs), first.next(theirs)]).toEqual([1, 2, "text"]);
  expect(first.next(both)).toBe(mine);
  expect(second.byte(second.next(mine), 299_999)).toBe(0);
});

test("running out of memory is a trap, after which the instance goes on", async () => {
  const { churn, cell, number, kept } = await exportsOf({ maxMemory: 8 << 20 });
  expect(() => churn(1e6)).toThrow(/out of memory for objects/);
  kept.value = null;
  expect(number(cell(4, null))).toBe(4);
});

test("filling an array from a segment of the host's values leaves no garbage for good", async () => {
  const module = `(module (import "host" "value" (global $value externref))
    (type $values (array (mut externref))) (elem $segment externref (item (global.get $value)))
    (func (export "fill") (param $count i32) (result externref) (local $array (ref $values))
      (local.set $array (array.new_default $values (i32.const 1)))
      (loop $again
        (array.init_elem $values $segment (local.get $array) (i32.const 0) (i32.const 0) (i32.const 1))
        (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
      (array.get $values (local.get $array) (i32.const 0))))`;
  const value = {};
  const { instance } = await native.instantiate(module, { host: { value } }, { maxMemory: 4 << 20 });
  expect(instance.exports.fill(1e6)).toBe(value);
});

test("each side lets go of what the other has dropped", async () => {
  const script = `const { instance } = await native.instantiate(${JSON.stringify(HEAP)}, { host: { visit() {} } }, { maxMemory: 64 << 20 });
    const { bytes, wrap, unwrap, churn } = instance.exports;
    const held = wrap({ name: "held" });
    const dropped = (() => { const value = {}; wrap(value); return new WeakRef(value); })();
    for (let round = 0; round < 3; round++) {
      for (let i = 0; i < 10; i++) bytes(4 << 20);
      await settle();
      for (let i = 0; i < 5000; i++) wrap({});
      churn(1e6);
    }
    await settle();
    console.log(dropped.deref(), unwrap(held).name);`;
  expect(await runScript(script)).toBe("undefined held\n");
});

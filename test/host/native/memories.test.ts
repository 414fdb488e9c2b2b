// Shared memories, and pages of a byte.

import { expect, test } from "vitest";
import { watToWasm } from "../../support";
import { attempt, factory, native, same } from "./support";

same(
  "a shared memory serves atomics, and its buffers stay attached when it grows",
  `(import "env" "memory" (memory 1 4 shared))
   (func (export "add") (param i32) (result i32) (i32.atomic.rmw.add (local.get 0) (i32.const 5)))
   (func (export "wait") (param i32) (result i32) (memory.atomic.wait32 (i32.const 0) (local.get 0) (i64.const 1000)))
   (func (export "grow") (result i32) (memory.grow (i32.const 1)))`,
  (create, api) => {
    const memory = new api.Memory({ initial: 1, maximum: 4, shared: true });
    const [{ add, wait }, { grow }] = [create({ memory }), create({ memory })];
    const words = new Int32Array(memory.buffer);
    const log = [Atomics.add(words, 0, 1), grow(), memory.grow(1), add(0), add(2 << 16), Atomics.load(words, 0)];
    return [
      ...log,
      [words.length, memory.buffer.byteLength, wait(6), wait(7)],
      attempt(() => add(1)),
      attempt(() => create({ memory: new api.Memory({ initial: 1, maximum: 4 }) })),
      attempt(() => new api.Memory({ initial: 1, shared: true })),
    ];
  },
);

test("disposal detaches the buffers that a shared memory has outgrown", () => {
  const store = new native.Store();
  const memory = new native.Memory({ initial: 1, maximum: 2, shared: true }, store);
  const first = memory.buffer;
  memory.grow(1);
  const second = memory.buffer;
  store.dispose();
  expect([first.byteLength, second.byteLength]).toEqual([0, 0]);
});

test("a timeout ends a wait", async () => {
  const bytes = await watToWasm(`(module (memory 1 1 shared)
    (func (export "wait") (result i32) (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1))))`);
  const { instance } = await native.instantiate(bytes, {}, { timeout: 20 });
  expect(instance.exports.wait).toThrow(/interrupted/);
});

test("a memory may have pages of a byte", async () => {
  const create = await factory(`(import "env" "memory" (memory 3 (pagesize 1)))
    (func (export "load") (param i32) (result i32) (i32.load8_u (local.get 0)))`);
  const memory = new native.Memory({ initial: 3, pageSize: 1 });
  const { load } = create({ memory });
  expect([attempt(() => load(3)), memory.grow(2), load(4), memory.buffer.byteLength]).toEqual([
    "RuntimeError",
    3,
    0,
    5,
  ]);
  expect(attempt(() => create({ memory: new native.Memory({ initial: 3 }) }))).toBe("LinkError");
  expect(attempt(() => new native.Memory({ initial: 3, pageSize: 4096 }))).toBe("RangeError");
});

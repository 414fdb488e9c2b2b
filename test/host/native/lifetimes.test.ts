// What `gyre/native` adds to the standard's interface: limits, WASI and disposal.

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageDirectory, printerOf } from "../../support";
import { native, runScript } from "./support";

const { compile, instantiate, Memory, Store, Trap } = native;

const GUEST = `(module (import "env" "host" (func $host)) (memory (export "memory") 1)
  (table (export "table") 1 funcref) (global (export "global") (mut i32) (i32.const 0))
  (func (export "call") (call $host) (i32.store (i32.const 0) (i32.const 1)))
  (func (export "spin") (loop (br 0)))
  (func (export "grow") (param i32) (result i32) (memory.grow (local.get 0)))
  (func (export "load") (param i32) (result i32) (i32.load (local.get 0)))
  (func $down (export "down") (param i32) (result i32)
    (if (result i32) (local.get 0) (then (i32.clz (call $down (i32.sub (local.get 0) (i32.const 1))))) (else (i32.const 0)))))`;
const IMPORTS = { env: { host() {} } };

async function exportsOf(options = {}) {
  return (await instantiate(GUEST, IMPORTS, options)).instance.exports;
}

function trapOf(action): string {
  try {
    return `no trap, but ${action()}`;
  } catch (error) {
    return error instanceof Trap ? error.kind : `${error}`;
  }
}

function runWithGuest(body: string) {
  return runScript(`const [GUEST, IMPORTS] = [${JSON.stringify(GUEST)}, { env: { host() {} } }]; ${body}`);
}

describe("limits", () => {
  test("a timeout stops each endless call, and no other", async () => {
    const { spin, down } = await exportsOf({ timeout: 30 });
    expect([trapOf(spin), down(1), trapOf(spin)]).toEqual(["interrupted", 32, "interrupted"]);
  });

  test("memory stops growing at maxMemory", async () => {
    const { grow } = await exportsOf({ maxMemory: 4 << 16 });
    expect([grow(2), grow(2)]).toEqual([1, -1]);
    await expect(exportsOf({ maxMemory: 100 })).rejects.toThrow(RangeError);
  });

  test("the guest's stack has maxStack, whatever JavaScript's has", async () => {
    const [small, large] = [await exportsOf({ maxStack: 1 << 16 }), await exportsOf({ maxStack: 128 << 20 })];
    expect([trapOf(() => small.down(1e5)), large.down(1e6), trapOf(() => large.down(-1))]).toEqual([
      "stack-overflow",
      27,
      "stack-overflow",
    ]);
  });

  test("guard regions trap too, and leave the engine's own faults to it", async () => {
    const script = `const { instance } = await native.instantiate(GUEST, IMPORTS, { guardRegions: true });
      const bytes = Buffer.from("0061736d01000000010401600000030201000503010001070501016600000a0a010800417f2802001a0b", "hex");
      for (const load of [instance.exports.load, new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.f])
        try { load(-1) } catch (error) { console.log(error.kind, error.name) }`;
    expect(await runWithGuest(script)).toBe("memory-out-of-bounds RuntimeError\nundefined RuntimeError\n");
  });

  test("a memory that JavaScript makes suits code with any kind of checks", async () => {
    const script = `const text = '(module (import "env" "memory" (memory 1)) (func (export "f") (drop (i32.load (i32.const -4)))))';
      for (const options of [{ guardRegions: true }, { compactMemories: true }]) {
        const { instance } = await native.instantiate(text, { env: { memory: new native.Memory({ initial: 1 }) } }, options);
        try { instance.exports.f() } catch (error) { console.log(error.kind) }
      }`;
    expect(await runScript(script)).toBe("memory-out-of-bounds\n".repeat(2));
  });

  test.each([
    [{ timeOut: 1 }, /no option "timeOut"/],
    [{ maxStack: 2 ** 40 }, /maxStack must be/],
    [{ timeout: 1, interruptible: false }, /needs modules that were compiled with interruptible/],
    [{ store: new Store(), maxMemory: 1 }, /give the limits to new Store/],
    [{ wasi: { args: ["\0"] } }, /no zero byte/],
  ])("%j is refused", (options, message) => expect(exportsOf(options)).rejects.toThrow(message));
});

test("WASI gives the guest its arguments and variables", async () => {
  const start = (list) =>
    `(await native.instantiate(${JSON.stringify(printerOf(list))}, {}, { wasi })).instance.exports._start();`;
  const wasi = `const wasi = { args: ["a", "é"], env: { B: "c" } };`;
  expect(await runScript(wasi + start("args") + start("environ"))).toBe("a\0é\0B=c\0");
});

test("proc_exit is a trap with the code", async () => {
  const text = `(module (import "wasi_snapshot_preview1" "proc_exit" (func (param i32))) (func (export "f") (call 0 (i32.const 3))))`;
  const { instance } = await instantiate(text, {}, { wasi: {} });
  expect(instance.exports.f).toThrow(expect.objectContaining({ kind: "exited", exitCode: 3 }));
  await expect(instantiate(text, { wasi_snapshot_preview1: {} })).rejects.toThrow(WebAssembly.LinkError);
});

test("an import of another store is refused", async () => {
  const imports = { env: { memory: new Memory({ initial: 1 }, new Store()) } };
  await expect(
    instantiate(`(module (import "env" "memory" (memory 1)))`, imports, { store: new Store() }),
  ).rejects.toThrow(/another store/);
});

test("a module maps its code read-only, and unmaps it when disposed of", async () => {
  const script = `const count = () => readFileSync("/proc/self/maps", "utf8").match(/ r-xp 0+ 00:00 0 *$/gm)?.length ?? 0;
    await native.compile(GUEST);
    const before = count(), module = await native.compile(GUEST);
    const during = count();
    module.dispose();
    console.log(during - before, count() - before)`;
  expect(await runWithGuest(script)).toBe("1 0\n");
});

describe("disposal", () => {
  test("detaches buffers, and makes every use an error", async () => {
    const result = await instantiate(GUEST, IMPORTS);
    const { call, memory, table, global } = result.instance.exports;
    const { buffer } = memory;
    result[Symbol.dispose]();
    expect(buffer.byteLength).toBe(0);
    const uses = [call, () => memory.buffer, () => memory.grow(1), () => table.get(0), () => global.value];
    for (const use of uses) expect(use).toThrow("the store has been disposed of");
    await expect(instantiate(result.module, IMPORTS)).rejects.toThrow("the module has been disposed of");
  });

  test("of a module leaves its instances working", async () => {
    const { module, instance } = await instantiate(GUEST, IMPORTS);
    module.dispose();
    expect(instance.exports.down(1)).toBe(32);
  });

  test("under a guest's call, or in the conversion of its arguments, ends that call", async () => {
    const module = await compile(GUEST);
    const first = await instantiate(module, { env: { host: () => first.dispose() } });
    const second = await instantiate(module, IMPORTS);
    module.dispose();
    expect(first.exports.call).toThrow("disposed of");
    expect(() => second.exports.load({ valueOf: () => second.dispose() })).toThrow("disposed of");
  });

  test("gives back all address space, and so does the collector, but not under a buffer", async () => {
    const script = `const module = await native.compile(GUEST);
      const create = () => new native.Instance(module, IMPORTS);
      const grown = (before = mappedBytes()) => () => Math.round((mappedBytes() - before) / 2 ** 32);
      create().dispose();
      const reservations = grown();
      for (let i = 0; i < 2000; i++) { const instance = create(); instance.exports.memory.buffer; instance.dispose(); }
      console.log(reservations());
      const buffers = Array.from({ length: 20 }, () => create().exports.memory.buffer);
      const each = reservations() / 20;
      buffers.length = 1;
      await settle();
      console.log(each > 0, reservations() === Math.round(each), new Uint8Array(buffers[0]).fill(1).length);`;
    expect(await runWithGuest(script)).toBe("0\ntrue true 65536\n");
  });

  test("is not needed: the collector feels the size of memories that JavaScript never looks at", async () => {
    const script = `const module = await native.compile("(module (memory 1000))");
      const before = mappedBytes();
      for (let i = 0; i < 300; i++) new native.Instance(module), await new Promise((done) => setTimeout(done));
      console.log((mappedBytes() - before) / 2 ** 32 < 100);`;
    expect(await runScript(script)).toBe("true\n");
  });
});

test("threads run their own instances", async () => {
  const script = `const { Worker } = await import("node:worker_threads");
    const source = \`import(\${JSON.stringify(${JSON.stringify(join(await packageDirectory(), "native/index.js"))})}).then(async ({ instantiate }) => {
      let calls = 0;
      const { instance } = await instantiate(\${JSON.stringify(GUEST)}, { env: { host: () => calls++ } });
      for (let i = 0; i < 1e5; i++) instance.exports.call();
      process.exit(new Uint8Array(instance.exports.memory.buffer)[0] + calls / 1e4);
    })\`;
    const exit = () => new Promise((done) => new Worker(source, { eval: true, execArgv: [] }).on("exit", done));
    console.log(...(await Promise.all([exit(), exit(), exit()])));`;
  expect(await runWithGuest(script)).toBe("11 11 11\n");
});

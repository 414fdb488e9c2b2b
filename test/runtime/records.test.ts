import { rmSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";
import { BuildError, compileAssemblyScript } from "../../scripts/assemblyscript.mjs";
import { fromRoot, writeWhole } from "../../scripts/files.mjs";

const FOLDER = "build/records-test";
const PRELUDE = `
  import { ImportDescriptor, ModuleDescriptor, StorageDescriptor } from "../../assembly/model/abi/descriptors";
  import { MemoryRecord, TableRecord } from "../../assembly/model/abi/instance";
  import { Bytes, Flag, Inline, Items, OptionalRef } from "../../assembly/model/abi/record";
  import { addressOfField, sizeOf } from "../../assembly/runtime/support/records";
  @unmanaged class Pair { first!: u8; second!: u64; }
  @unmanaged class Swapped { second!: u64; first!: u8; }
  @unmanaged class Node { isSet!: Flag; tag!: Bytes<3>; next!: OptionalRef<Node>; pairs!: Inline<Items<Pair>, 2>; }`;

function compile(name, source, flags = ["--target", "runtime"]) {
  const entry = `${FOLDER}/${name.replace(/\W+/g, "-")}.ts`;
  writeWhole(fromRoot(entry), Buffer.from(source));
  return compileAssemblyScript(entry, flags);
}

/** With a buffer for native memory, which starts at an address that 32 bits cannot hold. */
async function instantiate(bytes) {
  const base = 1n << 40n;
  const view = new DataView(new ArrayBuffer(256));
  const at = (address) => Number(address - base);
  const intrinsics = {
    load32: (address) => view.getUint32(at(address), true),
    load64: (address) => view.getBigUint64(at(address), true),
    store8: (address, value) => view.setUint8(at(address), value),
    store64: (address, value) => view.setBigUint64(at(address), value, true),
  };
  const { instance } = await WebAssembly.instantiate(bytes, { intrinsics });
  return { base, view, exports: instance.exports };
}

afterAll(() => rmSync(fromRoot(FOLDER), { recursive: true, force: true }));

it("fields, arrays and lists are read and written at 64-bit addresses", async () => {
  const source = `${PRELUDE}
    export function update(node: Node): void {
      if (node.next === null || !node.isSet) return;
      node.next.pairs[1].first = 7;
      node.pairs[0].second += 2;
    }
    export function sumOfMinimums(module: ModuleDescriptor): u64 {
      let sum: u64 = 0;
      for (const limits of module.memories) sum += limits.minimum;
      return sum;
    }`;
  const { base, view, exports } = await instantiate(await compile("good", source));
  view.setUint32(0, 0x100, true);
  view.setBigUint64(8, base + 64n, true);
  view.setBigUint64(24, 40n, true);
  exports.update(base);
  expect([view.getUint8(64 + 32), view.getBigUint64(24, true)]).toEqual([7, 42n]);

  // A descriptor at 128 whose list, at 136, leads back to two records of 40 bytes at 40.
  view.setInt32(136, 40 - 136, true);
  view.setUint32(140, 2, true);
  view.setBigUint64(48, 5n, true);
  view.setBigUint64(88, 6n, true);
  expect(exports.sumOfMinimums(base + 128n)).toBe(11n);
});

it("the runtime and the compiler agree on a layout", async () => {
  const inRuntime = `${PRELUDE}
    export function offset(entity: ImportDescriptor): u64 { return addressOfField(entity.standIn); }
    export function size(): u32 { return sizeOf<ImportDescriptor>(); }
    export function sizeWithFlags(): u32 { return sizeOf<StorageDescriptor>(); }`;
  const inCompiler = `import { ImportDescriptor, StorageDescriptor } from "../../assembly/model/abi/descriptors";
    export function offset(): u64 { return offsetof<ImportDescriptor>("standIn"); }
    export function size(): u32 { return offsetof<ImportDescriptor>(); }
    export function sizeWithFlags(): u32 { return offsetof<StorageDescriptor>(); }`;
  const runtime = (await instantiate(await compile("runtime", inRuntime))).exports;
  const compiler = (await instantiate(await compile("compiler", inCompiler, ["--target", "kernel"]))).exports;
  expect([runtime.offset(0n), runtime.size()]).toEqual([compiler.offset(), compiler.size()]);
  expect(runtime.sizeWithFlags()).toBe(compiler.sizeWithFlags());
});

describe("the build refuses", () => {
  it.for([
    [
      "a field of another record",
      "(table: TableRecord): u64 { return table.byteLength; }",
      /'byteLength' does not exist/,
    ],
    ["a string as an object", "(text: string): i32 { return text.length; }", /strings cannot serve/],
    ["a record with the same fields elsewhere", "(pair: Pair): Swapped { return pair; }", /Pair is another record/],
    ["a number for a record", "(address: u64): MemoryRecord { return address; }", /not assignable/],
    ["a record that may be null", "(node: Node): bool { return node.next.isSet; }", /possibly 'null'/],
    ["a load that is too wide", "(memory: MemoryRecord): u32 { return memory.byteLength; }", /'u64' to 'u32'/],
    ["a store that is too wide", "(table: TableRecord, n: u64): void { table.length = n; }", /'u64' to 'u32'/],
    ["a store that is too wide for a byte", "(pair: Pair, n: u32): void { pair.first = n; }", /'u32' to 'u8'/],
    ["offsetof", '(): u32 { return offsetof<MemoryRecord>("base"); }', /name the field/],
  ])("%s", async ([name, rest, message]) => {
    const error = await compile(name, `${PRELUDE}\nexport function bad${rest}`).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BuildError);
    expect(error.message).toMatch(message);
  });
});

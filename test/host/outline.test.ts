// gyre inspect.

import { expect, it } from "vitest";
import { gyre, HELLO, importBuilt, watToWasm } from "../support";

/** The component's answer, to an input that comes a byte at a time. */
async function outline(text) {
  const { library } = await importBuilt("local/library.js");
  return JSON.parse(await library.outline([...(await watToWasm(text))].map((byte) => Uint8Array.of(byte))));
}

const TROUBLED = `(module (import "env" "f\\1b" (func (param i32) (result f64))) (import "env" "m" (memory 1 2 shared))
  (global (export "g") (mut i64) (i64.const 0))
  (func $small) (func $large (export "e") (drop (i32.extend8_s (i32.const 1))))
  (@custom "note" "12345"))`;

it("tells what a module holds, and all that stands in the way of a build", async () => {
  const found = await outline(TROUBLED);
  expect(found).toMatchObject({
    kind: "module",
    imports: [
      { module: "env", name: "f\x1b", kind: "function", type: "(i32) -> (f64)" },
      { module: "env", name: "m", kind: "memory", type: "1 to 2 pages, shared" },
    ],
    exports: [{ name: "g", type: "mutable i64" }, { name: "e" }],
    features: ["sign-extension", "threads"],
    functionCount: 2,
    largestFunctions: [
      { index: 2, name: "large", bytes: 6 },
      { index: 1, name: "small", bytes: 2 },
    ],
    isBuildable: false,
    obstacles: [/cannot meet the import/, /no function "_start"/].map((words) => expect.stringMatching(words)),
  });
  expect(found.sections).toContainEqual({ name: "note", isCustom: true, bytes: 10 });
  // Behind the preamble, each of these sections has a byte for its id and one for its size.
  expect(found.sections.reduce((sum, { bytes }) => sum + bytes + 2, 8)).toBe(found.bytes);
});

it.for([
  ["", "(memory 1) (table 1 funcref) (func (block (result i32) (i32.const 1)) drop)"],
  ["bulk-memory", "(memory 1) (func (memory.fill (i32.const 0) (i32.const 0) (i32.const 0)))"],
  ["saturating-float-to-int", "(func (drop (i32.trunc_sat_f32_s (f32.const 0))))"],
  ["multi-value", "(func (i32.const 0) (block (param i32) drop))"],
  ["reference-types", "(global externref (ref.null extern))"],
  ["relaxed-simd simd", "(func (param v128) (drop (i8x16.relaxed_swizzle (local.get 0) (local.get 0))))"],
  ["function-references tail-call", "(type $t (func)) (func (param (ref $t)) (return_call_ref $t (local.get 0)))"],
  ["exceptions", "(tag)"],
  ["legacy-exceptions", "(tag) (func try catch 0 end)"],
  ["gc", "(type (struct))"],
  ["extended-const", "(global i32 (i32.add (i32.const 1) (i32.const 2)))"],
  ["gc", "(global i32 (i32.const 1)) (global i32 (global.get 0))"],
  ["", '(import "a" "b" (global i32)) (table 1 funcref) (elem (global.get 0) 0) (func)'],
  ["simd", "(func (local i32 v128))"],
  ["bulk-memory reference-types", "(elem externref)"],
  ["memory64 multi-memory", "(memory i64 1) (memory 1)"],
  ["custom-page-sizes threads", "(memory 1 1 shared (pagesize 1))"],
  ["wide-arithmetic", "(func (drop (drop (i64.mul_wide_u (i64.const 1) (i64.const 2)))))"],
])("finds the features [%s]", async ([features, fields]) => {
  expect((await outline(`(module ${fields})`)).features.join(" ")).toBe(features);
});

it("gives the sections of a module that it cannot decode", async () => {
  expect(await outline('(module (type (shared (func))) (data "abc"))')).toMatchObject({
    isDecoded: false,
    sections: [{ name: "type" }, { name: "data" }],
    obstacles: [expect.stringContaining("shared-everything threads")],
  });
});

it("gives a component's WIT, and the sums of its modules' sections", async () => {
  const input = `(component (import "log" (func (param "n" u32)))
    (component (core module (func nop)))
    (core module $m (func (export "f"))) (core instance $i (instantiate $m))
    (func (export "go") (canon lift (core func $i "f"))))`;
  const found = JSON.parse((await gyre(["inspect", "-", "--json"], { input })).stdout);
  expect(found).toMatchObject({
    kind: "component",
    imports: [{ name: "log", kind: "function" }],
    wit: expect.stringMatching(/import log: func\(n: u32\);.*export go: func\(\);/s),
    obstacles: [/"log"/, /exports no wasi:cli\/run/].map((words) => expect.stringMatching(words)),
  });
  expect(found.sections).toContainEqual({ name: "code", isCustom: false, bytes: 9 });
});

it("prints text, in which names stay text, and fails only for a bad module", async () => {
  const { status, stdout } = await gyre(["inspect", "-"], { input: TROUBLED });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/function +"env" "f\\1b" +\(i32\).*cannot make it/s)]);
  expect((await gyre(["inspect", "-"], { input: HELLO })).stdout).toMatch(/can make it an executable\.\n$/);
  const invalid = await gyre(["inspect", "-"], { input: "(module (func (result i32)))" });
  expect(invalid).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("type mismatch") });
});

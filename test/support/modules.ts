// Small programs, and the pieces of the binary format, for tests of the hosts.

import { readFileSync } from "node:fs";
import { fromRoot } from "../../scripts/files.mjs";

export const MANDELBROT = readFileSync(fromRoot("examples/mandelbrot.wat"), "utf8");

const PRINT = `
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (func $print (param $start i32) (param $size i32)
    (i32.store (i32.const 0) (local.get $start))
    (i32.store (i32.const 4) (local.get $size))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))`;

export const HELLO = `(module ${PRINT}
  (data (i32.const 16) "hello\\n")
  (func $main (export "_start") (call $print (i32.const 16) (i32.const 6))))`;

/** Prints its arguments or its environment, each entry ended by NUL. */
export function printerOf(list: "args" | "environ"): string {
  return `(module
    (import "wasi_snapshot_preview1" "${list}_sizes_get" (func $sizes (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "${list}_get" (func $get (param i32 i32) (result i32)))
    ${PRINT}
    (func (export "_start")
      (drop (call $sizes (i32.const 16) (i32.const 20)))
      (drop (call $get (i32.const 32) (i32.const 4096)))
      (call $print (i32.const 4096) (i32.load (i32.const 20)))))`;
}

export const ILL_TYPED = `(module (func) (func $broken (export "_start") (drop (i32.add (i32.const 1) (f32.const 2)))))`;

export type Bytes = number[] | Uint8Array;

export function leb(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb(Math.floor(value / 0x80))];
}

export function sized(...parts: Bytes[]): Buffer {
  const content = joined(...parts);
  return joined(leb(content.length), content);
}

export function joined(...parts: Bytes[]): Buffer {
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** A vector of `count` equal items. */
export function repeated(count: number, item: Bytes): Buffer {
  return joined(leb(count), Buffer.alloc(count * item.length, Buffer.from(item)));
}

export function section(id: number, ...parts: Bytes[]): Buffer {
  return joined([id], sized(...parts));
}

export function binaryModule(...sections: Bytes[]): Buffer {
  return joined([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], ...sections);
}

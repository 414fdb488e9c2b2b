import { readFileSync } from "node:fs";
import { fromRoot } from "../../scripts/files.mjs";

export const NEST = readFileSync(fromRoot("examples/brightness.wat"), "utf8");

export const HOSTILE_NAME = '</script><img src=x onerror="document.title=1">\x1b[31m\x9b\u202e';
const quoted = [...Buffer.from(HOSTILE_NAME)].map((byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("");

/** Function 0 has that name. It calls itself, so the name is in every view. */
export const HOSTILE = `(module
  (func $f (@name "${quoted}") (export "f") (param i32) (result i32) (i32.add (call $f (local.get 0)) (i32.const 1))))`;

const range = (count: number) => Array.from({ length: count }, (_, i) => i + 1);

/** More values than registers, across a loop and a call. */
export const PRESSURE = `(module (memory 1)
  (func $f (export "f") (param $n i32) ${"(local i32) ".repeat(40)}
    ${range(40)
      .map((i) => `(local.set ${i} (i32.load offset=${4 * i} (local.get $n)))`)
      .join("\n")}
    (loop $again
      ${range(20)
        .map((i) => `(local.set ${i} (i32.mul (local.get ${i}) (local.get ${i + 1})))`)
        .join("\n")}
      (br_if $again (local.get 1)))
    (call $f (local.get $n))
    ${range(40)
      .map((i) => `(i32.store offset=${4 * i} (local.get $n) (local.get ${i}))`)
      .join("\n")}))`;

export const HUGE = `(module (func (export "f") (param i32) (result i32)
  local.get 0 ${"local.get 0 i32.mul ".repeat(9000)}))`;

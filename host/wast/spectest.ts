// The module that every script may import from. Its functions print nothing, which leaves the output to the results.

import type { Command, ModuleSource } from "./script.js";

export const SPECTEST_NAME = "spectest";

const SPECTEST: ModuleSource = {
  format: "text",
  text: `(module
    (global (export "global_i32") i32 (i32.const 666))
    (global (export "global_i64") i64 (i64.const 666))
    (global (export "global_f32") f32 (f32.const 666.6))
    (global (export "global_f64") f64 (f64.const 666.6))
    (table (export "table") 10 20 funcref)
    (table (export "table64") i64 10 20 funcref)
    (memory (export "memory") 1 2)
    (func (export "print"))
    (func (export "print_i32") (param i32))
    (func (export "print_i64") (param i64))
    (func (export "print_f32") (param f32))
    (func (export "print_f64") (param f64))
    (func (export "print_i32_f32") (param i32 f32))
    (func (export "print_f64_f64") (param f64 f64)))`,
};

/** What runs before a script's own commands. */
export const PRELUDE: readonly Command[] = [
  { line: 1, kind: "instantiate", name: undefined, module: SPECTEST },
  { line: 1, kind: "register", as: SPECTEST_NAME, instance: undefined },
];

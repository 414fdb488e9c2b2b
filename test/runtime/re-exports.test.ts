import { test } from "vitest";
import { expectToPass } from "../codegen/configurations";

const SCRIPT = `
(module (type $t (func)) (func $f) (global (export "g") (ref $t) (ref.func $f)) (global (export "n") funcref (ref.null func)))
(register "origin")
(module (global (export "g") (import "origin" "g") funcref) (global (export "n") (import "origin" "n") funcref))
(register "relay")
(module (type $t (func)) (global $g (import "relay" "g") (ref $t)) (func (export "call") (call_ref $t (global.get $g))))
(assert_return (invoke "call"))
(assert_unlinkable (module (import "relay" "n" (global (ref func)))) "incompatible import type")`;

test.each(["-O2", "--library"])("with %s, a global that is passed on keeps its real type", (flags) =>
  expectToPass(SCRIPT, flags),
);

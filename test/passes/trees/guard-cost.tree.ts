// While a guard holds it costs a comparison and a branch: its state is stored only behind the return.
// after: disassemble
// level: 2
// target: x64 arm64
// has: jge \d+\n(xorl.*\n)+retq$
// has: ^cmp .*\nb\.ge .*\n((eor|mov) .*\n)+ret$
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32", "i32", "i32"], "i32", (_, a, b, c) => [
  t.checkpoint(1, t.guard(a.lt(b))),
  t.return(a.xor(b).xor(c)),
]);

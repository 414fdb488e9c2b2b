// Between the two checkpoints only the last local changes, so both states have one node for the first three.
// after: dead-code
// has: state_values \[7\]
// lacks: state_values \[7\][^]*state_values \[7\]
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32", "i32", "i32", "i32"], "i32", (_, a, b, c, d) => [
  t.checkpoint(1, t.guard(a)),
  d.set(d.add(1)),
  t.checkpoint(2, t.guard(b)),
  t.return(a.xor(b).xor(c).xor(d)),
]);

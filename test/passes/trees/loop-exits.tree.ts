// A break out of two loops marks the inner one, and a loop has phis only for what it assigns.
// after: dead-code
// enable: peeling
// has: = loop %[^]*= loop \[marked\][^]*= loop_exit[^]*= loop_exit
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32", "i32"], "i32", (_, a, b) => {
  const outer = t.label();
  const inner = t.while(b.ne(7), [b.set(b.add(a)), t.if(b.lt(0), t.break(outer))]);
  return t.sequence([t.while(1, [inner, a.set(a.add(1))], outer)], b);
});

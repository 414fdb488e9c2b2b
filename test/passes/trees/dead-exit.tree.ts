// Of three ways out of the loop two are dead, and mark nothing.
// after: dead-code
// enable: peeling
// has: = loop_exit
// lacks: = loop_exit[^]*= loop_exit
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32"], "i32", (_, n) => {
  const loop = t.label();
  const body = [n.set(n.mul(3)), t.if(t.i32(0), t.return(n)), t.continue(loop), t.break(loop)];
  return t.sequence([t.while(n.lt(1000), body, loop)], n);
});

// Five ways lead into one copy of the finalizer, and a token tells them apart behind it.
// after: dead-code
// has: store.*1234
// lacks: store.*1234[^]*store.*1234
// has: = merge( %\d+){5}$
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32"], "i32", (_, n) => {
  const loop = t.label();
  const ways = [t.break(loop), t.continue(loop), t.return(n), t.throw(9)].map((jump, i) => t.if(n.eq(i), jump));
  const finalizer = t.store(t.memory(), n, { offset: 1234 });
  return [t.for([], 1, n.set(n.add(1)), t.tryFinally(ways, finalizer), loop), t.return(t.i32(-1))];
});

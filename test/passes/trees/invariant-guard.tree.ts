// The guard on the array's kind leaves the loop, with its load: the stores are of another class.
// after: branch-elimination
// shows: peeling
// enable: load-elimination branch-elimination
// has: = guard[^]*= loop
// lacks: = loop[^]*= (guard|load)
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["address", "i64"], "none", (_, array, n) =>
  t.do(
    [
      t.checkpoint(1, t.guard(t.load("i32", array, { alias: 1 }).eq(7))),
      t.store(array.add(n), n, { alias: 2 }),
      n.set(n.sub(8)),
    ],
    n.gt(0),
  ),
);

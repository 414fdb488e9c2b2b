// after: branch-elimination
// shows: branch-elimination
// has: = guard
// lacks: = guard[^]*= guard
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32"], "none", (_, index) => [
  t.checkpoint(1, t.guard(index.ltU(10))),
  t.checkpoint(2, t.guard(index.ltU(100))),
]);

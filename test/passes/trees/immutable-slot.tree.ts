// A slot of the function's own scope that is immutable needs no load, whatever is called in between.
// after: load-elimination
// shows: load-elimination
// lacks: = load\.
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["address", "i32"], "i32", ({ callee }, record, n) =>
  t.scope(
    record,
    [n],
    t.sequence([callee.call([0, 0], { context: t.context() })], t.slot("i32", 0, 0, { immutable: true })),
  ),
);

// The guard's state has the instance, `condition`, `kept` and the context. `dead` is never computed, and holds no register.
// after: allocate
// level: 2
// target: x64 arm64
// has: guard (%\d+:\w+ )?%\d+:constant %\d+ %\d+:\w+ %\d+:\w+ %\d+:\w+$
// lacks: multiply
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32", "i32"], "i32", ({ scope }, condition, kept) => {
  const dead = scope.local("i32");
  return [dead.set(kept.mul(kept)), t.checkpoint(1, t.guard(condition)), dead.set(1), t.return(kept.add(dead))];
});

// Each check is one instruction and a branch. arm64 has no multiplication that sets the flags.
// after: allocate
// level: 2
// target: x64 arm64
// has: checked_add.*\n  trap_if\n.*checked_subtract.*\n  trap_if\n.*checked_multiply.*\n  trap_if$
// only: f

import { unitOf } from "./unit";

export const unit = unitOf(["i32", "i32"], "i32", (_, a, b) => a.addChecked(b).subChecked(3).mulChecked(b));

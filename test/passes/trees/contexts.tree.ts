// The parent link and the immutable slot are loaded once, in front of the loop. The mutable slot is loaded in it.
// after: schedule
// enable: code-motion
// has: load_immutable[^]*load_immutable[^]*header[^]*= load\.
// lacks: header[^]*load_immutable
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32"], "none", (_, n) => {
  const step = t.slot("i32", 1, 0, { immutable: true });
  return t.do([t.setSlot(1, 1, t.slot("i32", 1, 1).add(step)), n.set(n.sub(step))], n.gt(0));
});

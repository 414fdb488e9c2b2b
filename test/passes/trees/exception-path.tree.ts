// Only the handler reads `fallback`, so it is in the first state. The second lies behind the call, and has no local.
// after: dead-code
// has: multiply.i64
// has: state_values \[0\] in
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i64"], "i64", ({ scope, callee }, n) => {
  const [fallback, caught] = [scope.local("i64"), scope.local("i64")];
  const body = [t.checkpoint(1, t.guard(n.ne(0))), callee.call([0, 0]), t.checkpoint(2, t.deoptimize())];
  return [fallback.set(n.mul(n)), t.tryCatch(body, caught, t.return(fallback.add(caught))), t.return(t.i64(0))];
});

// The dense cases become a table, behind a test that sets the far ones apart.
// after: dead-code
// has: = switch \[0 1 2 3 4 default 5\]
// only: f

import { t, unitOf } from "./unit";

export const unit = unitOf(["i32"], "i32", (_, n) => {
  const cases = [10, 11, 12, 13, 14, 1e3, 1e4, 1e5, 1e6, 1e7].map((value) => t.case(value, t.return(t.i32(-value))));
  return t.sequence([t.switch(n, cases)], n);
});

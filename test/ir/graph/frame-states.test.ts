import { expect, test } from "vitest";
import { graphAfter } from "../../passes/stages";

const GUARDED = `graph (i32 i64) -> (i32)
%0 = start
  %1 = parameter.i32 [0] in %0
  %2 = parameter.i64 [1] in %0
  %3 = deoptimizer [function 0] %2 in %0
  %4 = state_values [5] %1 %2 in %0
  %5 = frame_state [function 1 point 7] %4 %4 %3 in %0
  %6 = load.i32 [whole 0 31] %2 in %0 after %0
  %7 = guard [0] %6 %5 in %0 after %6
  %8 = checked_add.i32 [0] %1 %6 %5 in %0 after %7
  %9 = return %8 in %0 after %8
%10 = end %9
`;

test("a graph with states passes the verifier, and reads back as it was written", () => {
  expect(graphAfter("verify", GUARDED)).toBe("");
  expect(graphAfter("build", GUARDED)).toBe(GUARDED);
});

test.each([
  ["guard [0] %6 %5", "guard [0] %6 %4", /guard.*in its state/],
  ["%1 %6 %5", "%1 %6 %5 %5", /checked_add.*in its state/],
  ["%4 %4 %3", "%4 %1 %3", /frame_state.*in its state/],
  ["%4 %4 %3", "%4 %4 %4", /frame_state.*in its state/],
  ["[5] %1 %2", "[5] %1 %3", /state_values.*in its state/],
  ["[5] %1 %2", "[7] %1 %2", /has other inputs than it says/],
])("the verifier rejects `%s` as `%s`", (good, bad, message) => {
  expect(() => graphAfter("verify", GUARDED.replace(good, bad))).toThrow(message);
});

import { expect, test } from "vitest";
import { buildAndRun } from "../../support";
import { MANGLED_NAMES } from "./mangled-names";
import { framesOf } from "./symbolizer.mjs";

test("a backtrace reads mangled names, and leaves those as they are that it cannot", async () => {
  const unread = [
    "_Z",
    "_ZN1aE99",
    "_Z1fIiEDTplfp_fp_ET_",
    // These nest without end, refer to themselves, and double at each step.
    `_Z1f${"P".repeat(50_000)}i`,
    `_RINvC1a1f${"S".repeat(50_000)}hE`,
    "_RNvB_1f",
    `_Z1f1a${[..."_0123456789ABCDEFGHIJKLMNOPQRSTUV"].map((id) => `FvS${id}${id === "_" ? "" : "_"}S${id}${id === "_" ? "" : "_"}E`).join("")}`,
  ];
  const cases = [...MANGLED_NAMES, ["_ZN6a$u1b$17h0123456789abcdefE", "a\\1b"], ...unread.map((name) => [name, name])];
  const functions = cases.map(([name], i) => `(func $"${name}" ${i === 0 ? "unreachable" : `(call ${i - 1})`})`);
  const { stderr } = await buildAndRun(`(module ${functions.join("\n")} (export "_start" (func ${cases.length - 1})))`);
  expect(framesOf(stderr).map(({ name }) => name)).toEqual(cases.map(([, readable]) => readable));
});

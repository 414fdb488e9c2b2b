import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gyre, ILL_TYPED, MANDELBROT, temporaryDirectory } from "../support";
import { HOSTILE, HOSTILE_NAME, NEST } from "./modules";

const CONTROLS = /[^\P{Cc}\n]/u;
const SORTS = "(module (func $list_slot) (func $_py_list_sort_impl) (func $list_sort))";
const STRIPPED = '(module (func) (func (export "main")))';

async function explain(input, ...flags) {
  const path = join(temporaryDirectory(), "page.html");
  const { status, stderr } = await gyre(["explain", "-", "-o", path, ...flags], { input });
  const page = existsSync(path) ? readFileSync(path, "utf8") : undefined;
  return { status, stderr, page, data: page && JSON.parse(/type="application\/json">(.*?)<\/script>/s.exec(page)[1]) };
}

test("it ends with the page's size and the time, unless it is quiet", async () => {
  const { stderr, page } = await explain(NEST, "--func", "clamp");
  expect(stderr).toMatch(/^gyre: wrote \S+page\.html \([\d.]+ KB\) in [\d.]+ m?s\n$/);
  expect(stderr).toContain(`(${(Buffer.byteLength(page) / 1000).toFixed(1)} KB)`);
  expect(await explain(NEST, "--func", "clamp", "-q")).toMatchObject({ status: 0, stderr: "" });
});

test("the flags that change code change the page", async () => {
  const { data } = await explain(NEST, "--func", "1", "--target", "arm64", "--disable", "inlining");
  expect(data.settings).toEqual(["aarch64-linux", "-O2", "library", "no inlining"]);
  expect(data.code.lines.map(({ text }) => text)).toContain("bl clamp");
  expect(data.milliseconds).toHaveLength(data.passes.length);
  expect((await explain(MANDELBROT, "--func", "_start", "-O0")).data.settings.slice(1)).toEqual(["-O0", "executable"]);
});

test.each([
  [NEST, "--func brihgtness", 2, 'the nearest: "brightness" (1), "clamp" (0)'],
  [SORTS, "--func LIST_SOTR", 2, 'the nearest: "list_sort" (2), "_py_list_sort_impl" (1), "list_slot" (0)'],
  [STRIPPED, "--func sort", 2, '"main" (1); functions without a name (1 of 2) go by their index'],
  [NEST, "--func 7", 2, "give an index from 0 to 1"],
  [NEST, "-O1", 2, "no function given"],
  [NEST, "--func 1 --emit exe", 1, "_start"],
  [ILL_TYPED, "--func broken", 1, "type mismatch"],
])("refusal %# says why and writes nothing", async (input, flags, status, message) => {
  const stderr = expect.stringContaining(message);
  expect(await explain(input, ...flags.split(" "))).toMatchObject({ status, stderr, page: undefined });
});

test("a name is neither markup in the page nor a control in a message", async () => {
  const { page, data } = await explain(HOSTILE, "--func", "0");
  expect(data.name).toBe(HOSTILE_NAME);
  expect(page).not.toContain("<img");
  expect(page).not.toMatch(CONTROLS);
  const { stderr } = await explain(HOSTILE, "--func", "script\x1b");
  expect(stderr).toContain("\\1b[31m\\9b\\u{202e}");
  expect(stderr).not.toMatch(CONTROLS);
});

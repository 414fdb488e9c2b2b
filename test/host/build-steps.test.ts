// The build fails when what it relies on has changed.

import asc from "assemblyscript/asc";
import { expect, test } from "vitest";
import { hookAllocator } from "../../scripts/allocator.mjs";
import { componentExports } from "../../scripts/component-exports.mjs";
import { BuildError } from "../../scripts/errors.mjs";
import { optionSetters } from "../../scripts/option-sources.mjs";
import { patch } from "../../scripts/patch.mjs";
import { describeWit } from "../../scripts/wit.mjs";

test("a patch changes every match, and fails the build if there is none", () => {
  expect(patch("a tool", "f(1) f(2)", /f\((\d)\)/g, (_, digit) => `g(${digit})`)).toBe("g(1) g(2)");
  const misfit = () => patch("a tool", "h(1)", "f(", () => "g(");
  expect(misfit).toThrow(BuildError);
  expect(misfit).toThrow("a tool no longer has `f(`");
});

test("an allocator that gives up in another way fails the build", () => {
  const files = { ...asc.libraryFiles };
  hookAllocator(files);
  expect(files["rt/tcms"]).toContain("outOfMemory()");
  files["rt/tcms"] = files["rt/tcms"].replaceAll("E_ALLOCATION_TOO_LARGE", "E_TOO_LARGE");
  expect(() => hookAllocator(files)).toThrow("AssemblyScript's rt/tcms no longer has");
});

test("an option whose setter the WIT lacks fails the build", async () => {
  const flag = { spelling: "--strip", kind: 0, help: "", option: "strip", setter: "setNothing" };
  const wit = await describeWit();
  expect(() => optionSetters([flag], wit)).toThrow("the option strip needs setNothing");
});

test("a function that has left the WIT, or that nothing implements, fails the build", async () => {
  const wit = await describeWit();
  const { functions } = wit.interfaces[0];
  const check = functions.find(({ name }) => name === "check");
  functions.push({ ...check, abiName: "recheck", name: "recheck" });
  expect(() => componentExports(wit)).toThrow("no function has @witImplements recheck");
  functions.splice(functions.indexOf(check), 1);
  expect(() => componentExports(wit)).toThrow("check names nothing in the WIT");
});

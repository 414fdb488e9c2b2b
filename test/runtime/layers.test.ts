import { expect, it } from "vitest";
import { fromRoot, readTree } from "../../scripts/files.mjs";

const SOURCES = Object.entries(readTree(fromRoot("assembly/runtime"))).map(([path, text]) => [path, text.toString()]);

/** Each line with a match, in the files that `isChecked` chooses. */
function offenders(isChecked, pattern) {
  const checked = SOURCES.filter(([path]) => isChecked(path));
  expect(checked.length).toBeGreaterThan(5);
  return checked.flatMap(([path, text]) =>
    text.split("\n").flatMap((line) => (pattern.test(line) ? `${path}: ${line}` : [])),
  );
}

it("only os/ knows the operating system", () => {
  const pattern = /[Ll]inux|[Ss]ystem ?[Cc]all|syscall|\bSIG[A-Z]+\b|\bELF\b|vDSO|\bkernel/;
  expect(offenders((path) => !path.startsWith("os/"), pattern)).toEqual([]);
});

it("WASI's core knows neither an instance nor a version", () => {
  const isCore = (path) => path.startsWith("wasi/") && !path.startsWith("wasi/preview");
  expect(offenders(isCore, /from ".*(preview|instance)/)).toEqual([]);
});

it("each system call goes through the file that shows its number to the filter", () => {
  const pattern = /(?<!function )\bsyscall\(/;
  expect(offenders((path) => path !== "os/linux/system-calls.ts", pattern)).toEqual([]);
});

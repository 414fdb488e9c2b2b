// The language of examples/eddy. Each program prints what the comments behind its `print`s say, in every tier.

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { C_TARGETS, compilerFor, runLinked, SILENT_SUCCESS } from "../runtime/library/toolchain";
import { HOST, run, temporaryFile } from "../support";
import { libgyreFor } from "../support/libgyre";

const inFolder = (folder: string) => readdirSync(fromRoot(folder)).map((name) => fromRoot(`${folder}/${name}`));
const SOURCES = inFolder("examples/eddy").filter((path) => path.endsWith(".c"));

/** What each program is there to cause, besides failed guards. */
const PROGRAMS = {
  arithmetic: [],
  closures: ["collections", "inlined frames"],
  globals: ["entries", "invalidated frames", "inlined frames"],
  loops: ["collections", "entries"],
  records: ["collections", "entries"],
  strings: ["collections"],
  trees: ["collections", "inlined frames"],
};

/** An expression, a value of `a` for which it is compiled, one for which it fails, and the message. */
const ERRORS = [
  ["a + 1", "1", "4611686018427387903", "integer overflow"],
  ["a * a", "1", "2147483648", "integer overflow"],
  ["a / -1", "1", "-4611686018427387903 - 1", "integer overflow"],
  ["1 / a", "1", "0", "division by zero"],
  ["1 % a", "1", "0", "division by zero"],
  ["a - 1", "1", '"text"', "arithmetic needs integers"],
  ["a < 1", "1", "true", "only two integers or two strings have an order"],
  ["[1, 2][a]", "1", "2", "no such index"],
  ['"ab"[a]', "1", "-1", "no such index"],
  ["[1, 2][a]", "1", "[]", "no such index"],
  ["a[0]", "[1]", "f", "only arrays and strings have items"],
  ["0 and 0; a[0] = 1", "[1]", '"text"', "only an array's items can change"],
  ["length(a)", '""', "true", "only arrays and strings have a length"],
  ["array(a, 0)", "1", "-1", "an array's length must be an integer, and not negative"],
  ["a()", "fun () {}", "1", "only a function can be called"],
  ["a()", "fun () {}", "f", "f takes 1 arguments, not 0"],
  ["a and nothing", "false", "true", "nothing has no value"],
];

const MISTAKES = [
  ["print(1;", "1: expected ')'"],
  ["\nlet 1 = 2;", "2: unexpected '1'"],
  ["if true {", "1: unexpected ''"],
  ['print("a);', "1: a string has no end"],
  ["print(4611686018427387904);", "1: bad number"],
  ["1 + 2 = 3;", "1: this cannot be assigned"],
  ["fun f(a) { a = 1; return fun () { return a; }; }", "1: a is both captured and assigned"],
  ["fun f(a) { let g = fun () { return a; }; a = 1; }", "1: a is both captured and assigned"],
  [`print([${"0, ".repeat(300)}0]);`, "1: too many values at once"],
];

function countsOf(statistics: string): Record<string, number> {
  return Object.fromEntries(
    [...statistics.matchAll(/(\d+) ([a-z ]+)/g)].map(([, count, name]) => [name, Number(count)]),
  );
}

describe.each(C_TARGETS)("on %s", (target) => {
  let directory: string;
  const eddy = (...args: string[]) => runLinked(target, join(directory, "eddy"), args);
  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), "gyre-test-"));
    const libgyre = await libgyreFor(target);
    const flags = ["-O2", "-Wall", "-Wextra", "-Werror", `-I${libgyre}`, "-o", join(directory, "eddy")];
    expect(run(compilerFor(target), [...flags, ...SOURCES, join(libgyre, "libgyre.a")])).toMatchObject(SILENT_SUCCESS);
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  describe.each(Object.entries(PROGRAMS))("%s", (name, events) => {
    const path = fromRoot(`test/eddy/programs/${name}.eddy`);
    const comments = [...readFileSync(path, "utf8").matchAll(/print\(.*; # (.*)/g)];
    const expected = comments.map(([, lines]) => `${lines.replaceAll(" # ", "\n")}\n`).join("");

    test("is right in the interpreter", () => {
      expect(eddy("--interpret", "--collect-always", path)).toMatchObject({ status: 0, stdout: expected });
    });

    test("is right when compiled before it has run, with a collection at every allocation", () => {
      expect(eddy("--hot", "0", "--verify", "--collect-always", path)).toMatchObject({ status: 0, stdout: expected });
    });

    // An emulator takes twenty times as long.
    test.each(target === HOST ? ["0", "2"] : ["2"])("is right as each guard fails, at a heat of %s", (heat) => {
      const { status, stdout, stderr } = eddy("--hot", heat, "--collect-always", "--fail-each-guard", "--stats", path);
      const runs = stdout.length / expected.length;
      const counts = countsOf(stderr);
      expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: expected.repeat(runs) });
      expect(runs).toBeGreaterThan(10);
      expect(counts["failed guards"]).toBeGreaterThanOrEqual(runs - 1);
      for (const event of heat === "2" ? events : []) expect(counts[event], event).toBeGreaterThan(0);
    });
  });

  test("a record that does not escape is not allocated", () => {
    const path = temporaryFile(
      "pairs.eddy",
      `fun pair(n) { return [n, n + 1]; }
       fun sum(n) { let both = pair(n); return both[0] + both[1]; }
       let i = 0; let total = 0;
       while i < 1000 { total = total + sum(i); i = i + 1; }
       print(total);`,
    );
    const { stdout, stderr } = eddy("--hot", "10", "--collect-always", "--stats", path);
    expect(stdout).toBe("1000000\n");
    expect(countsOf(stderr).collections).toBeLessThanOrEqual(11);
  });

  test.each(target === HOST ? ERRORS : ERRORS.slice(0, 5))(
    "`%s`, compiled for %s, fails for %s",
    (expression, usual, bad, message) => {
      const path = temporaryFile("bad.eddy", `fun f(a) {\n${expression}; }\nf(${usual}); f(${usual}); f(${bad});`);
      expect(eddy("--hot", "1", path)).toMatchObject({ status: 1, stderr: `${path}:2: ${message}\n` });
    },
  );

  test.each(["--interpret", "--verify"])("endless recursion is an error with %s", (flag) => {
    const path = temporaryFile("deep.eddy", "fun f(n) { return 1 + f(n + 1); } f(0);");
    expect(eddy(flag, path)).toMatchObject({ status: 1, stderr: expect.stringContaining("call stack exhausted") });
  });

  if (target !== HOST) return;

  test.each(MISTAKES)("the parser refuses %j", (source, message) => {
    const path = temporaryFile("bad.eddy", source);
    expect(eddy(path)).toMatchObject({ status: 1, stderr: `${path}:${message}\n` });
  });

  test("the tutorial's program greets", () => {
    const [source] = /^fun greeter.*?(?=^```)/ms.exec(readFileSync(fromRoot("docs/jit-tutorial-c.md"), "utf8"));
    expect(eddy(temporaryFile("greet.eddy", source))).toMatchObject({ stdout: "Hello, Ada\nHello, Grace\n" });
  });
});

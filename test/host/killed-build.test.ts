// Files change only in system calls, so a build is killed in front of each call that changes one.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commandLinePath, HELLO, requireTool, run, temporaryDirectory, watToWasm } from "../support";
import { nativeGyre } from "./native-gyre";

const EARLIER = "earlier";
const hello = await watToWasm(HELLO);

/** The states that kills leave, each as the output's and then the header's. */
function statesAfterKills(command: string[], kind: string, calls: string[], signal = "KILL"): string[] {
  const cwd = temporaryDirectory({ "in.wasm": hello });
  const paths = ["out.x", "out.h"].slice(0, kind === "obj" || kind === "so" ? 2 : 1).map((name) => join(cwd, name));
  const [program, ...words] = [...command, "build", "in.wasm", "-q", "--emit", kind, "-o", "out.x"];
  const read = () => paths.map((path) => readFileSync(path, "latin1"));
  expect(run(program, words, { cwd }).status).toBe(0);
  const whole = read();
  const states = new Set<string>();
  for (const call of calls) {
    for (let count = 1; ; count++) {
      for (const path of paths) writeFileSync(path, EARLIER);
      const killing = ["-o", "/dev/null", "-e", `trace=${call}`, "-e", `inject=${call}:signal=${signal}:when=${count}`];
      if (run("strace", [...killing, program, ...words], { cwd }).signal === null) break;
      states.add(`${read().map((content, i) => (content === whole[i] ? "new" : content.slice(0, 20)))}`);
    }
  }
  return [...states].sort();
}

describe.runIf(requireTool("strace"))("a killed build leaves each file as it was or whole", () => {
  const SINGLE = ["earlier", "new"];
  /** The header is renamed first. */
  const PAIR = ["earlier,earlier", "earlier,new", "new,new"];

  test("natively", async () => {
    const gyre = await nativeGyre();
    const calls = ["openat2", "writev", "close", "renameat", "exit_group"];
    const states = ["exe", "asm", "obj", "so"].map((kind) => statesAfterKills([gyre], kind, calls));
    expect(states).toEqual([SINGLE, SINGLE, PAIR, PAIR]);
  });

  test("under Node, where a signal that can be caught waits for both of a pair", async () => {
    const gyre = [process.execPath, await commandLinePath("release")];
    expect(statesAfterKills(gyre, "so", ["/^rename", "exit_group"])).toEqual(PAIR);
    expect(statesAfterKills(gyre, "so", ["/^rename"], "TERM")).toEqual(["new,new"]);
  });
});

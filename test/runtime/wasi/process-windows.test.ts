// What Windows gives a process in its own way: the command line, the variables, and pipes and consoles to poll.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { listFunctions } from "../../../fuzz/wasi/interfaces";
import { preview2Puppet } from "../../../fuzz/wasi/puppet-code";
import { buildExecutable, HAS_STARTER, run, starter, WINDOWS } from "../../support";
import { hasCompiler, PASSED, Program } from "./sandbox";

describe.skipIf(!hasCompiler || !HAS_STARTER)("a process on Windows", () => {
  const program = new Program("process", WINDOWS);

  async function start(way, scene, { flags = [], env = {} } = {}) {
    const [command, ...args] = [...starter(way), await program.executable(flags), scene];
    return run(command, args, { env: { ...process.env, LC_ALL: "C.UTF-8", ...env }, timeout: 60_000 });
  }

  it.for([
    ['"one two" three\tfour  ', "[one two][three][four]"],
    ['"" x ""', "[][x][]"],
    ['in"side of"it', "[inside ofit]"],
    [String.raw`C:\dir\\ \\server\share`, String.raw`[C:\dir\\][\\server\share]`],
    [String.raw`\"a \\\"b`, String.raw`["a][\"b]`],
    [String.raw`"C:\my dir\\" \\\\"x y"`, String.raw`[C:\my dir\][\\x y]`],
    ['"say ""hi"" now" a""b', '[say "hi" now][ab]'],
    ['"never closed  ', "[never closed  ]"],
    ["é\u00a0ü 例😀 * ^ 'a b'", "[é\u00a0ü][例😀][*][^]['a][b']"],
    [" x".repeat(16_000), "[x]".repeat(16_000)],
  ])("splits command line %#", async ([line, expected]) => {
    const env = { LINE: `name "print the arguments" ${line}` };
    const stdout = `[name][print the arguments]${expected}`;
    expect(await start("verbatim", "", { env })).toMatchObject({ ...PASSED, stdout });
  });

  it.for([
    [String.raw`"C:\my dir\"tool.Exe`, "[C:/my dir/tool]"],
    ['"a""b"', "[ab]"],
    ["", "[]"],
  ])("takes the program's name %s without escapes, and spells it as on Linux", async ([name, expected]) => {
    const env = { LINE: `${name} "print the arguments"` };
    expect((await start("verbatim", "", { env })).stdout).toBe(`${expected}[print the arguments]`);
  });

  async function variablesWith(flags) {
    const env = { LINE: 'name "print the environment"', Mixed: "é=😀", MixedUp: "up", Fixed: "host's" };
    return (await start("verbatim", "", { flags, env })).stdout.split("\n").slice(0, -1).sort();
  }

  it("finds a variable in any case, and spells it as it was granted", async () => {
    const flags = ["MIXED", "grÖße", "Mix", "FIXED=built"].flatMap((grant) => ["--env", grant]);
    expect(await variablesWith(flags)).toEqual(["FIXED=built", "MIXED=é=😀", "grÖße=3"]);
  });

  it("inherits no drive's directory, and no other spelling of a fixed variable", async () => {
    const variables = await variablesWith(["--inherit-env", "--env", "FIXED=built"]);
    expect(variables.filter((line) => /^(=|fixed|mixed)/i.test(line))).toEqual([
      "FIXED=built",
      "Mixed=é=😀",
      "MixedUp=up",
    ]);
  });

  it("polls a pipe, and reads it without blocking", async () => {
    const [command, ...args] = [...starter("pipes"), await program.executable([]), "read without blocking"];
    const child = spawn(command, args, { timeout: 60_000 });
    child.stdout.once("data", () => child.stdin.end("abc"));
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect({ status, stderr }).toEqual(PASSED);
  });

  it.for([
    ["unread", "poll an output that nobody reads"],
    ["console", "poll a console"],
  ])("with %s, can %s", async ([way, scene]) => {
    expect(await start(way, scene)).toMatchObject(PASSED);
  });

  const networkLibrariesOf = (path) => readFileSync(path, "latin1").match(/(ws2_32|iphlpapi)(?=\.dll)/g) ?? [];

  it("imports no library for the network with WASI preview 1", async () => {
    expect(networkLibrariesOf(await program.executable(["--inherit-network"]))).toEqual([]);
  });

  it("imports them with WASI 0.2 only for sockets and name lookup", async () => {
    const librariesWithout = async (unused) => {
      const component = await preview2Puppet(listFunctions().filter(({ key }) => !unused.test(key)));
      return networkLibrariesOf(await buildExecutable(component, ["--target", WINDOWS, "-O0"])).sort();
    };
    expect(await librariesWithout(/socket|datagram|resolve/)).toEqual([]);
    expect(await librariesWithout(/socket|datagram/)).toEqual(["iphlpapi", "ws2_32"]);
  });
});

// The second wall. gdb stands in for a fault in the compiler: it makes a running executable issue calls of its choice.

import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { preview2Puppet } from "../../fuzz/wasi/puppet-code";
import { HELLO, HOST, importBuilt, requireTool, run, temporaryDirectory, watToWasm } from "../support";
import { hasTracer } from "./wasi/sandbox";

// biome-ignore format: a table
const NUMBERS = {
  openat: [257, 56], unlinkat: [263, 35], execve: [59, 221], kill: [62, 129], ioctl: [16, 29], fcntl: [72, 25],
  mmap: [9, 222], socket: [41, 198], bind: [49, 200], landlock_create_ruleset: [444, 444],
};
const [AT_FDCWD, O_WRONLY, AF_UNIX, AF_INET, SOCK_STREAM] = [-100, 1, 1, 2, 1];
const [EACCES, EADDRINUSE] = [-13, -98];
const KILLED = "SIGSYS";
const LANDLOCK_VERSION = ["landlock_create_ruleset", 0, 0, 1];
/** Stands for the result of the call before. */
const LAST = Symbol();

/** It imports all of WASI 0.2, so its filter is the widest. It asks for standard input before it does anything else. */
const puppet = preview2Puppet();
const FIRST_CALL = "gyre_wasi2_stdin";

async function build(module, options = {}) {
  const cwd = temporaryDirectory({ "box/file": "", "shelf/file": "", "outside/file": "" });
  writeFileSync(join(cwd, "program"), await (await importBuilt()).compile(await module, options), { mode: 0o755 });
  return cwd;
}

/** Gives each call's result, with "ok" for any success. A call that ends the process has it started again. */
function issue(cwd, calls, stop = FIRST_CALL, rawResults = false) {
  const lines = [`break ${stop}`, "run"];
  for (const [name, ...args] of calls) {
    const operands = args.map((arg) => {
      if (arg === LAST) return "$result";
      if (typeof arg === "number") return `(long)${arg}`;
      const bytes = Buffer.concat([Buffer.from(arg), Buffer.of(0)]);
      lines.push("set $text = (long)$sp - 65536", `set {char[${bytes.length}]}$text = {${bytes.join()}}`);
      return "$text";
    });
    const number = NUMBERS[name][Number(HOST === "arm64")];
    const all = [`(long)${number}`, ...operands, ...Array(5 - operands.length).fill("(long)0")];
    lines.push(`printf "result %ld\\n", $result = ((long (*)())gyre_stub_syscall)(${all.join()})`);
    lines.push("python gdb.selected_inferior().pid or gdb.execute('run')");
  }
  const { stdout } = run("gdb-multiarch", ["-batch", "-nx", ...lines.flatMap((line) => ["-ex", line]), "./program"], {
    cwd,
  });
  return [...stdout.matchAll(/terminated with signal (SIGSYS)|^result (.*)/gm)].map(
    ([, signal, result]) => signal ?? (result < 0 || rawResults ? Number(result) : "ok"),
  );
}

const open = (path, flags = 0) => ["openat", AT_FDCWD, path, flags];
const TCP_SOCKET = ["socket", AF_INET, SOCK_STREAM];
const bindLoopback = (port) => [
  "bind",
  LAST,
  [AF_INET, 0, port >> 8, port & 0xff, 127, 0, 0, 1, ...Array(8).fill(0)],
  16,
];

describe.skipIf(!requireTool("gdb-multiarch"))("made to issue calls, an executable", () => {
  const FORBIDDEN = [
    ["execve", "no-such-program"],
    ["kill", 0, 0],
    ["ioctl", -1, 0x5412], // TIOCSTI
    ["fcntl", -1, 8], // F_SETOWN
    ["mmap", 0, 4096, 7, 0x22, -1], // with PROT_EXEC
    ["socket", AF_UNIX, SOCK_STREAM],
    LANDLOCK_VERSION,
  ];
  const UNGRANTED = [open("outside/file"), TCP_SOCKET, bindLoopback(0), ["unlinkat", AT_FDCWD, "outside/file"]];

  it("makes them all if it was built with no wall", async () => {
    const cwd = await build(puppet, { noWall: true });
    const results = issue(cwd, [...FORBIDDEN, ...UNGRANTED], FIRST_CALL, true);
    expect(results.filter(Number.isInteger)).toHaveLength(FORBIDDEN.length + UNGRANTED.length);
    expect(results).not.toContain(EACCES);
    expect(existsSync(join(cwd, "outside/file"))).toBe(false);
  });

  it("dies at one that its runtime never makes, and is refused one that needs a grant", async () => {
    const results = issue(await build(puppet), [...FORBIDDEN, ...UNGRANTED]);
    expect(results).toEqual([...FORBIDDEN.map(() => KILLED), EACCES, "ok", EACCES, EACCES]);
  });

  it("cannot open even a granted file if it has not linked that call", async () => {
    const cwd = await build(watToWasm(HELLO), { directories: [{ host: "box" }] });
    expect(issue(cwd, [open("box/file"), TCP_SOCKET], "gyre_wasi_fd_write")).toEqual([KILLED, KILLED]);
  });

  it("reaches only the granted directories and ports", async ({ skip }) => {
    const unconfined = await build(watToWasm(HELLO), { noWall: true });
    const [landlockVersion] = issue(unconfined, [LANDLOCK_VERSION], "gyre_wasi_fd_write", true);
    skip(landlockVersion < 4, "the kernel lacks Landlock with ports");
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address();
    const directories = [{ host: "box" }, { host: "shelf", readOnly: true }];
    const cwd = await build(puppet, { directories, networks: [`127.0.0.1:${port}`] });
    const rows = [
      [open("box/file", O_WRONLY), "ok"],
      [open("shelf/file"), "ok"],
      [open("shelf/file", O_WRONLY), EACCES],
      [open("outside/file"), EACCES],
      [open("outside"), EACCES],
      [["unlinkat", AT_FDCWD, "shelf/file"], EACCES],
      [["unlinkat", AT_FDCWD, "outside/file"], EACCES],
      [["unlinkat", AT_FDCWD, "box/file"], "ok"],
      [TCP_SOCKET, "ok"],
      [bindLoopback(port), EADDRINUSE],
      [TCP_SOCKET, "ok"],
      [bindLoopback(0), EACCES],
    ];
    expect(
      issue(
        cwd,
        rows.map(([call]) => call),
      ),
    ).toEqual(rows.map(([, expected]) => expected));
  });
});

describe.skipIf(!hasTracer)("an executable", () => {
  const hello = watToWasm(HELLO);
  const LANDLOCK = "landlock_create_ruleset,landlock_add_rule,landlock_restrict_self";

  async function trace(...flags) {
    const cwd = await build(hello, { directories: [{ host: "box" }] });
    expect(run("strace", ["-o", "trace", ...flags, "./program"], { cwd })).toMatchObject({ status: 0, stderr: "" });
    return readFileSync(join(cwd, "trace"), "utf8");
  }

  it("gains no privileges, and leaves speculation alone", async () => {
    expect(await trace()).toMatch(
      /PR_SET_NO_NEW_PRIVS, 1,.*= 0$.*^seccomp\([^\n]*FLAG_SPEC_ALLOW[^\n]*= 0$.*^writev/ms,
    );
  });

  it.for([
    ["the kernel has no Landlock", `${LANDLOCK}:error=ENOSYS`, /^seccomp.*= 0$/m],
    ["the kernel does not know the filter's flag", "seccomp:error=EINVAL:when=1", /^seccomp\(\w+, 0, .*= 0$/m],
    ["a container refuses it all", `prctl,seccomp,${LANDLOCK}:error=EPERM`, /^writev/m],
  ])("takes what there is if %s", async ([, injection, expected]) => {
    expect(await trace("-e", `inject=${injection}`)).toMatch(expected);
  });

  it.for([
    ["a rule is refused", "landlock_add_rule:error=EINVAL"],
    ["Landlock would forbid renaming", "landlock_create_ruleset:retval=1:when=1"],
  ])("keeps its whole grant if %s", async ([, injection]) => {
    expect(await trace("-e", `inject=${injection}`)).not.toContain("landlock_restrict_self");
  });
});

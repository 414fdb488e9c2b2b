// Paths as each toolchain spells them: wasi-libc (C, Rust, Python), Go, Zig, and Gyre's own command.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import {
  ALL_TARGETS,
  buildExecutable,
  commandLinePath,
  gyre,
  HOST,
  packageDirectory,
  requireTool,
  run,
  runOn,
  temporaryDirectory,
  WINDOWS,
  watToWasm,
} from "../../support";
import { hasCompiler, PASSED, Program, TARGETS_WITH_LINKS } from "./sandbox";

const hasGo = requireTool("go");
const GO_FOR_WASI = { ...process.env, GOOS: "wasip1", GOARCH: "wasm" };

/** `work2` starts with the working directory's name, and `link` is another name of that. */
function scene() {
  const files = { "work/a.txt": "hello", "work/.config": "dotted", "work/config": "plain", "work/2/x": "inner" };
  const root = realpathSync(temporaryDirectory({ ...files, "work2/x": "sibling", "work/data/x": "data" }));
  symlinkSync("work", join(root, "link"));
  const cwd = join(root, "work");
  return { root, cwd, env: { PATH: process.env.PATH, PWD: cwd } };
}

function plant(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const lines = ({ stdout }: { stdout: string }) => stdout.split("\n").slice(0, -1);

describe.skipIf(!hasCompiler).for(TARGETS_WITH_LINKS)("a C program on %s", (target) => {
  const program = new Program("tool", target);
  const HERE = ["--dir", "."];

  it.for([[HERE], [[...HERE, "--inherit-env"]]])(
    "with %s opens relative paths, dot files and absolute paths",
    async ([flags]) => {
      const { root, cwd, env } = scene();
      const args = ["cat", "a.txt", ".config", `${cwd}/a.txt`, `${cwd}//2/x`, `${root}/work2/x`, `${cwd}/../work2/x`];
      expect(lines(await program.run(args, { flags, cwd, env }))).toEqual([
        "hello",
        "dotted",
        "hello",
        "inner",
        "failed",
        "failed",
      ]);
    },
  );

  it("opens an absolute path that no argument names, also by the shell's name for the directory", async () => {
    const { root, cwd, env } = scene();
    const options = { flags: HERE, cwd, env: { ...env, PWD: `${root}/link` } };
    // Windows knows a working directory by the name that it was entered by, and by no other.
    if (target !== WINDOWS)
      expect(lines(await program.run(["cat"], { ...options, input: `${cwd}/a.txt` }))).toEqual(["hello"]);
    expect(lines(await program.run(["cat"], { ...options, input: `${root}/link/a.txt` }))).toEqual(["hello"]);
  });

  it("keeps a relative path apart from the absolute one that is spelled alike", async () => {
    const { cwd, env } = scene();
    const twin = `${cwd.slice(1)}/a.txt`;
    plant(join(cwd, twin), "twin");
    const options = { flags: HERE, cwd, env };
    expect(lines(await program.run(["cat", twin], options))).toEqual(["twin"]);
    expect(lines(await program.run(["cat"], { ...options, input: twin }))).toEqual(["twin"]);
    expect(lines(await program.run(["cat", `/${twin}`], options))).toEqual(["hello"]);
    expect(await program.run(["cat", twin, `/${twin}`], options)).toMatchObject({ status: 71, stdout: "" });
  });

  it("can make a directory with the working directory's own name", async () => {
    const { cwd, env } = scene();
    mkdirSync(join(cwd, dirname(cwd)), { recursive: true });
    expect(lines(await program.run(["mkdir", cwd.slice(1)], { flags: HERE, cwd, env }))).toEqual(["made"]);
    expect(existsSync(join(cwd, cwd))).toBe(true);
  });

  it("keeps a subdirectory apart from a grant of the same name, or stops", async () => {
    const options = { flags: ["--read-only-dir", "../work2::/data", ...HERE], ...scene() };
    expect(lines(await program.run(["cat", "data/x"], options))).toEqual(["data"]);
    expect(lines(await program.run(["cat", "/data/x"], options))).toEqual(["sibling"]);
    expect(lines(await program.run(["write", "/data/x"], options))).toEqual(["failed"]);
    expect(await program.run(["cat"], { ...options, input: "data/x" })).toMatchObject({
      status: 71,
      stderr: expect.stringContaining('could mean "data" in the working directory or in the root'),
    });
    rmSync(join(options.cwd, "data"), { recursive: true });
    expect(lines(await program.run(["cat"], { ...options, input: "/data/x" }))).toEqual(["sibling"]);
    expect(lines(await program.run(["cat", "data/x"], options))).toEqual(["failed"]);
  });

  it("does not clear out a grant in place of a subdirectory that it lacks", async () => {
    const { root, ...rest } = scene();
    const options = { flags: ["--dir", "../work2::/out", ...HERE], ...rest };
    expect(lines(await program.run(["clear", "out", "./out"], options))).toEqual(["failed", "failed"]);
    expect(await program.run(["clear"], { ...options, input: "out" })).toMatchObject({ status: 71 });
    expect(existsSync(join(root, "work2/x"))).toBe(true);
    const flags = ["--dir", "../work2::/out", "--dir", ".::/"];
    expect(lines(await program.run(["clear"], { ...options, flags, input: "/out" }))).toEqual(["cleared"]);
    expect(lines(await program.run(["clear", "/out"], options))).toEqual(["cleared"]);
    expect(existsSync(join(root, "work2/x"))).toBe(false);
  });

  it("does not take an argument's absolute path for a relative one", async () => {
    const options = { flags: HERE, ...scene() };
    expect(lines(await program.run(["cat", "/data/x", "a.txt"], options))).toEqual(["failed", "hello"]);
  });

  it("stops at a path that a variable may have spelled", async () => {
    const { cwd, env } = scene();
    plant(join(cwd, cwd, "a.txt"), "twin");
    const options = { flags: [...HERE, "--inherit-env"], cwd, env, input: `${cwd}/a.txt` };
    expect(await program.run(["cat"], options)).toMatchObject({ status: 71, stdout: "" });
  });

  it("learns from access() that a read-only grant cannot be written", async () => {
    const args = ["access", "a.txt", "data"];
    expect(lines(await program.run(args, { flags: ["--read-only-dir", "."], ...scene() }))).toEqual(["10", "10"]);
    expect(lines(await program.run(args, { flags: HERE, ...scene() }))).toEqual(["11", "11"]);
  });

  it("is refused grants that it would confuse, with advice that works", async () => {
    await expect(program.executable([...HERE, "--dir", "/"])).rejects.toThrow();
    const refusal = await gyre(["build", program.module, "-o", "/dev/null", "--dir", "data", "--dir", "x::/data/"]);
    expect(refusal).toMatchObject({ status: 1, stderr: expect.stringContaining('as in --dir "x::/host"') });
    const { root, ...options } = scene();
    const args = ["cat", "a.txt", `/host${root}/work2/x`];
    expect(lines(await program.run(args, { flags: [...HERE, "--dir", "/::/host"], ...options }))).toEqual([
      "hello",
      "sibling",
    ]);
  });
});

describe.skipIf(!hasGo)("a Go program", () => {
  const directory = mkdtempSync(join(tmpdir(), "gyre-go-"));
  const module = join(directory, "tool.wasm");
  const builds = new Map<string, string>();
  afterAll(() => rmSync(directory, { recursive: true }));

  async function runTool(target: string, flags: string[], args: string[], { cwd, env }) {
    if (!existsSync(module)) {
      const source = fromRoot("test/runtime/wasi/programs/tool.go");
      expect(run("go", ["build", "-o", module, source], { env: GO_FOR_WASI })).toMatchObject(PASSED);
    }
    const key = [target, ...flags].join(" ");
    if (!builds.has(key)) {
      builds.set(key, join(directory, `${builds.size}.exe`));
      const command = ["build", module, "-q", "-O0", "-o", builds.get(key), "--target", target, ...flags];
      expect(await gyre(command, { profile: "release" })).toMatchObject(PASSED);
    }
    return lines(runOn(target, builds.get(key), args, { cwd, env }));
  }

  it.for(
    ALL_TARGETS.flatMap((target) => [
      [target, []],
      [target, ["--inherit-env"]],
    ]),
  )("on %s with --dir . %s opens the file that it names, and no other", async ([target, flags]) => {
    const { root, cwd, env } = scene();
    const args = ["cat", "a.txt", ".config", `${cwd}/a.txt`, `${root}/work2/x`, "../work2/x", "/a.txt"];
    const options = { cwd, env: { ...env, PWD: "/stale" } };
    const found = await runTool(target, ["--dir", ".", ...flags], args, options);
    expect(found).toEqual(["hello", "dotted", "hello", "failed", "failed", "failed"]);
    expect(await runTool(target, ["--dir", ".", ...flags], ["resolve", "a.txt"], options)).toEqual([`${cwd}/a.txt`]);
  });

  it.for([["--dir /"], ["--dir . --read-only-dir /"], ["--dir .."]])(
    "with %s has the real working directory",
    async ([flags]) => {
      const options = scene();
      const args = ["cat", "a.txt", "../work2/x", `${options.root}/work2/x`];
      expect(await runTool(HOST, flags.split(" "), args, options)).toEqual(["hello", "sibling", "sibling"]);
    },
  );

  it("writes only where the innermost grant allows it", async () => {
    const flags = ["--dir", ".", "--read-only-dir", "/"];
    expect(await runTool(HOST, flags, ["write", "new", "../work2/new"], scene())).toEqual(["opened", "failed"]);
  });

  it.for([
    ["--dir data", ["data/x", "x"], ["data", "failed"]],
    ["--dir data::/ --inherit-env", ["x", "/x"], ["data", "data"]],
    ["--dir .::/w", ["a.txt", "/w/2/x", "/w2/x"], ["hello", "inner", "failed"]],
    ["--dir .::/w --env PWD=/w/2", ["x"], ["inner"]],
  ] as const)("with %s finds %s", async ([flags, paths, expected]) => {
    expect(await runTool(HOST, flags.split(" "), ["cat", ...paths], scene())).toEqual(expected);
  });

  it("has its tests run by the documented go test -exec", async () => {
    const test = `package sample
      import ("os"; "testing")
      func TestFiles(t *testing.T) {
        if text, _ := os.ReadFile("testdata/a.txt"); string(text) != "hello" { t.Fatal("no test data") }
        if err := os.WriteFile(t.TempDir()+"/new", nil, 0o666); err != nil { t.Fatal(err) }
      }`;
    const launcher = `#!/bin/sh\nexec "${process.execPath}" "${await commandLinePath("release")}" "$@"`;
    const cwd = temporaryDirectory({ "go.mod": "module sample", "a_test.go": test, "testdata/a.txt": "hello" });
    writeFileSync(join(cwd, "gyre"), launcher, { mode: 0o755 });
    const [recipe] = /^GOOS=wasip1 .*go test -exec .*$/m.exec(readFileSync(fromRoot("docs/runtime.md"), "utf8"));
    const result = run("sh", ["-c", recipe], { cwd, env: { ...process.env, PATH: `${cwd}:${process.env.PATH}` } });
    expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/^ok\s+sample/) });
  });
});

/** As Zig does: gives its argument to descriptor 3, whatever it is. It exits with the errno. */
const OPENS_IN_FIRST = `(module
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $sizes (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_get" (func $args (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (func (export "_start")
    (drop (call $sizes (i32.const 0) (i32.const 4)))
    (drop (call $args (i32.const 8) (i32.const 101)))
    (call $exit (call $open (i32.const 3) (i32.const 0) (i32.load (i32.const 12))
      (i32.sub (i32.add (i32.load (i32.const 4)) (i32.const 100)) (i32.load (i32.const 12)))
      (i32.const 0) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 0)))))`;
const EPERM = 63;

it.for(ALL_TARGETS)("on %s the first descriptor is the working directory, and takes absolute paths", async (target) => {
  const { root, cwd } = scene();
  const executable = await buildExecutable(OPENS_IN_FIRST, ["--target", target, "--dir", "data::/d", "--dir", "."]);
  const statuses = ["a.txt", `${cwd}/a.txt`, `${root}/work2/x`, `${cwd}/../work2/x`, "/a.txt", "/d/x"].map(
    (path) => runOn(target, executable, [path], { cwd }).status,
  );
  expect(statuses).toEqual([0, 0, EPERM, EPERM, EPERM, 0]);
});

it.for([["--dir ."], ["--dir /"], ["--dir . --dir /"]])(
  "Gyre's own command with %s finds its files",
  async ([flags]) => {
    const { root, cwd } = scene();
    const command = join(await packageDirectory("release"), "gyre-cli.core.wasm");
    const build = ["build", command, "-q", "-O0", "-o", join(root, "gyre"), ...flags.split(" ")];
    expect(await gyre(build, { profile: "release" })).toMatchObject(PASSED);
    for (const name of ["work/a.wasm", "b.wasm"]) writeFileSync(join(root, name), await watToWasm("(module)"));
    const statuses = ["a.wasm", `${cwd}/a.wasm`, "../b.wasm"].map(
      (path) => run(join(root, "gyre"), ["check", path], { cwd }).status,
    );
    expect(statuses).toEqual([0, 0, flags.includes("/") ? 0 : 1]);
  },
);

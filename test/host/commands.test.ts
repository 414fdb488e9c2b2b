import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { buildAndRun, gyre, HELLO, MANDELBROT, printerOf, run, temporaryDirectory, watToWasm } from "../support";

describe("help", () => {
  test.each([["--help"], ["-h"], ["help"]])("%s lists the commands", async (word) => {
    const { status, stdout } = await gyre([word]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/ build .*\n +run .*\n +check .*\n +explain .*\n +wast /);
  });

  test.each(["build", "run", "check", "wast"])("of %s has an example, and its flags are documented", async (name) => {
    const { status, stdout } = await gyre([name, "--help"]);
    expect(status).toBe(0);
    expect(stdout).toContain(`Example:\n  gyre ${name} `);
    expect((await gyre(["help", name])).stdout).toBe(stdout);
    const manual = readFileSync(fromRoot("docs/command-line.md"), "utf8");
    for (const [flag] of stdout.matchAll(/--[a-z-]+/g)) expect(manual).toContain(flag);
  });

  test("--version is the package's", async () => {
    const { version } = JSON.parse(readFileSync(fromRoot("package.json"), "utf8"));
    expect((await gyre(["--version"])).stdout).toBe(`gyre ${version}\n`);
  });
});

describe("build", () => {
  test("writes an executable, and nothing else", async () => {
    const cwd = temporaryDirectory({ "a.wat": HELLO, a: "earlier" });
    expect(await gyre(["build", "a.wat", "-q", "-o", "a"], { cwd })).toMatchObject({
      status: 0,
      stdout: "",
      stderr: "",
    });
    expect(readdirSync(cwd).sort()).toEqual(["a", "a.wat"]);
    expect(statSync(join(cwd, "a")).mode & 0o777).toBe(0o755);
    expect(run(join(cwd, "a"))).toMatchObject({ status: 0, stdout: "hello\n" });
  });

  test("gives the same bytes however the files, flags and target are spelled", async () => {
    const cwd = temporaryDirectory({ "a.wat": HELLO, "-b.bin": await watToWasm(HELLO) });
    await gyre(["build", "a.wat", "-o", "1", "--target", "x86_64-linux", "--dir", "."], { cwd });
    await gyre(["build", "--output=2", "-O", "2", "--target=x64", "--dir=.::.", "--", "-b.bin"], { cwd });
    await gyre(["build", "-", "-o3", "--target", "x86_64-unknown-linux-gnu", "--dir", "."], { cwd, input: HELLO });
    const [first, ...others] = ["1", "2", "3"].map((name) => readFileSync(join(cwd, name)));
    expect(others).toEqual([first, first]);
  });

  test("writes through a symbolic link, and into a device", async () => {
    const cwd = temporaryDirectory({ "a.wat": HELLO, real: "earlier" });
    symlinkSync("real", join(cwd, "link"));
    await gyre(["build", "a.wat", "-o", "link"], { cwd });
    expect(lstatSync(join(cwd, "link")).isSymbolicLink()).toBe(true);
    expect(run(join(cwd, "real")).stdout).toBe("hello\n");
    expect((await gyre(["build", "a.wat", "-o", "/dev/null"], { cwd })).status).toBe(0);
  });

  test.each(["-O0", "-O1", "-O2"])("%s makes the example draw what it draws under V8", async (level) => {
    let picture = "";
    const fd_write = (_file, vector) => {
      const [start, size] = new Uint32Array(instance.exports.memory.buffer, vector, 2);
      picture += Buffer.from(instance.exports.memory.buffer, start, size);
    };
    const { instance } = await WebAssembly.instantiate(await watToWasm(MANDELBROT), {
      wasi_snapshot_preview1: { fd_write },
    });
    instance.exports._start();
    expect(picture).toContain("########");
    expect(await buildAndRun(MANDELBROT, { flags: [level] })).toMatchObject({ status: 0, stdout: picture });
  });

  test.each([
    [[], ""],
    [["--env", "A"], "A=launch\0"],
    [["--env", "A=first", "--env=A=x=y"], "A=x=y\0"],
    [["--inherit-env"], "A=launch\0B=other\0"],
  ])("%j grants the environment %j", async (flags, stdout) => {
    const env = { A: "launch", B: "other" };
    expect(await buildAndRun(printerOf("environ"), { flags, env })).toMatchObject({ stdout });
  });
});

describe("run", () => {
  test("gives the guest all that follows the input, and leaves no file behind", async () => {
    const cwd = temporaryDirectory({ "echo.wat": printerOf("args") });
    const env = { ...process.env, TMPDIR: cwd };
    const { status, stdout } = await gyre(["run", "-O1", "echo.wat", "--help", "--", "a b", ""], { cwd, env });
    expect({ status, stdout }).toEqual({ status: 0, stdout: "echo.wat\0--help\0--\0a b\0\0" });
    expect(readdirSync(cwd)).toEqual(["echo.wat"]);
  });

  test("exits as the guest does", async () => {
    const input = `(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
      (func (export "_start") (call $exit (i32.const 42))))`;
    expect((await gyre(["run", "-"], { input })).status).toBe(42);
  });

  test("reports a trap and exits with 134", async () => {
    const { status, stderr } = await gyre(["run", "-"], {
      input: `(module (func $main (export "_start") unreachable))`,
    });
    expect(status).toBe(134);
    expect(stderr).toMatch(/unreachable.*<main>/s);
  });
});

test("check prints nothing for a valid module", async () => {
  const input = `(module (import "env" "f" (func)))`;
  expect(await gyre(["check", "-"], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

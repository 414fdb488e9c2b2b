// Builds the C programs of this directory, and lays out the files that they work on.

import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, it } from "vitest";
import {
  environmentOn,
  gyre,
  HOST,
  launcherFor,
  type RunOptions,
  requireTool,
  run,
  TARGETS,
  temporaryDirectory,
  WINDOWS,
} from "../../support";
import { HAS_MINGW } from "../library/toolchain";
import { putOnNtfsModel } from "./windows/ntfs-model";

export const hasCompiler = requireTool("clang-19");
export const hasTracer = requireTool("strace");
/** Windows has them on a model, which MinGW builds. */
export const TARGETS_WITH_LINKS = HAS_MINGW ? [...TARGETS, WINDOWS] : TARGETS;
export const PASSED = { status: 0, stderr: "" };

/** The directory is relative, so one executable serves every test's own sandbox. */
const GRANT = ["--dir", "box::/"];

/** qemu-user 7.2 lacks openat2; this version passes it on. */
const QEMU_WITH_OPENAT2 = 10;

/** The ways in which paths can be resolved on a target here, each with the command that a program runs behind. */
export function waysOn(target: string): { way: string; through: string[] }[] {
  if (target === WINDOWS) return [{ way: "by handles", through: [] }];
  const [emulator] = launcherFor(target);
  const version = emulator && Number(/version (\d+\.\d+)/.exec(run(emulator, ["--version"]).stdout)?.[1]);
  if (version && version < QEMU_WITH_OPENAT2) return [{ way: "without openat2", through: [] }];
  const without = { way: "without openat2", through: withFailing("openat2", "error=ENOSYS") };
  return [{ way: "with openat2", through: [] }, ...(hasTracer ? [without] : [])];
}

/** Of a file's times, in nanoseconds. */
export function timeStepOn(target: string): number {
  return target === WINDOWS ? 100 : 1;
}

export function shell(command: string): string[] {
  return ["bash", "-o", "pipefail", "-c", command, "bash"];
}

export class Program {
  readonly source: string;
  private readonly directory = mkdtempSync(join(tmpdir(), "gyre-wasi-"));
  readonly module = join(this.directory, "module.wasm");
  private readonly builds = new Map<string, Promise<string>>();

  constructor(
    name: string,
    private readonly target = HOST,
    /** For Windows: whether it has links, or else Wine's own file system. */
    private readonly usesNtfsModel = target === WINDOWS,
  ) {
    this.source = fileURLToPath(new URL(`programs/${name}.c`, import.meta.url));
    afterAll(() => rmSync(this.directory, { recursive: true }));
  }

  executable(flags = GRANT): Promise<string> {
    const key = flags.join(" ");
    const name = `${this.builds.size}${this.target === WINDOWS ? ".exe" : ""}`;
    const path = this.builds.get(key) ?? this.build(join(this.directory, name), flags);
    this.builds.set(key, path);
    return path;
  }

  /** Runs a case in a new sandbox, behind the command `through` if there is one. */
  async run(
    args: string[],
    { flags, through = [], ...options }: RunOptions & { flags?: string[]; through?: string[] } = {},
  ) {
    const [command, ...rest] = [...through, ...launcherFor(this.target), await this.executable(flags), ...args];
    return run(command, rest, { cwd: sandbox(), ...options, env: environmentOn(this.target, options.env) });
  }

  /** Makes a test of each `CASE`, which must also leave alone what lies outside the granted directory. */
  testCases(through: string[] = []) {
    const titles = [...readFileSync(this.source, "utf8").matchAll(/^CASE\("(.*)"\)/gm)].map(([, title]) => title);
    for (const title of titles) {
      it(title, async () => {
        const cwd = sandbox();
        const before = describeOutside(cwd);
        expect(await this.run([title, join(cwd, "outside/secret")], { cwd, through })).toMatchObject(PASSED);
        expect(describeOutside(cwd)).toEqual(before);
      });
    }
  }

  private async build(path: string, flags: string[]) {
    const module = this.module;
    if (this.builds.size === 0) {
      const options = ["--target=wasm32-wasi", "-O1", `-DTIME_STEP=${timeStepOn(this.target)}`];
      expect(run("clang-19", [...options, this.source, "-o", module])).toMatchObject(PASSED);
    }
    expect(await gyre(["build", module, "-q", "-o", path, "--target", this.target, ...flags])).toMatchObject(PASSED);
    if (this.usesNtfsModel) putOnNtfsModel(path);
    return path;
  }
}

/** A directory with `box`, to be granted, and `outside` beside it. */
export function sandbox(): string {
  const root = temporaryDirectory({ "box/file": "hello", "box/dir/inner": "inner", "outside/secret": "secret" });
  const links = {
    "to-file": "file",
    "to-dir": "dir",
    "to-itself": "to-itself",
    "to-parent": "..",
    "to-outside": "../outside",
    "to-secret": "../outside/secret",
    "to-new": "../outside/new",
    "to-absolute": join(root, "outside"),
  };
  for (const [name, contents] of Object.entries(links)) symlinkSync(contents, join(root, "box", name));
  return root;
}

const SWAPPER = `const { renameSync } = require("node:fs");
  for (;;) for (const name of ["real", "to-outside"]) { renameSync(name, "swapped"); renameSync("swapped", name); }`;

/** Meanwhile, `box/swapped` is by turns a directory with an empty `secret`, nothing, and a link to `outside`. */
export async function whileSwapping<T>(root: string, act: () => Promise<T>): Promise<T> {
  mkdirSync(join(root, "box/real"));
  writeFileSync(join(root, "box/real/secret"), "");
  const swapper = spawn(process.execPath, ["-e", SWAPPER], { cwd: join(root, "box") });
  try {
    return await act();
  } finally {
    swapper.kill();
    await once(swapper, "exit");
  }
}

export function describeOutside(root: string) {
  const [directory, secret] = ["outside", "outside/secret"].map((path) => statSync(join(root, path), { bigint: true }));
  const names = [readdirSync(root), readdirSync(join(root, "outside"))];
  return { names, modified: [directory.mtimeNs, secret.mtimeNs], size: secret.size, links: secret.nlink };
}

/** A command that runs a program with some of its system calls failing, in the syntax of strace's `inject`. */
export function withFailing(calls: string, how: string): string[] {
  return ["strace", "-o", "/dev/null", "-e", `trace=${calls}`, "-e", `inject=${calls}:${how}`];
}

// An example as a user has it: a copy beside the installed package, with the commands that the manual gives for it.

import { spawn } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, inject, onTestFinished } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { demand, ILL_TYPED, MANDELBROT, run, temporaryDirectory, watToWasm } from "../support";

export const TARGETS = ["x86_64-linux", "aarch64-linux"];
export const APP = await watToWasm(MANDELBROT);
export const BAD_APP = await watToWasm(ILL_TYPED);
export const BAD_APP_MESSAGE = /invalid module: type mismatch.*in function 1, "broken"/;
export const MANUAL = readFileSync(fromRoot("docs/embedding.md"), "utf8");

const TOOLS = [fromRoot("test/hosts/node_modules/.bin"), fromRoot("build/python/bin")];
const env = { ...process.env, PATH: [...TOOLS, process.env.PATH].join(delimiter), DENO_NO_UPDATE_CHECK: "1" };

export function requirePython(): boolean {
  const python = fromRoot("build/python/bin/python");
  return demand(existsSync(python) && run(python, ["-c", "import wasmtime"]).status === 0, "Python with wasmtime");
}

/** The lines of the shell block under a heading of the manual. */
export function commandsFor(heading: string, manual: string = MANUAL): string[] {
  const [, block] = new RegExp(`\n## ${heading}\n.*?\`\`\`sh\n(.*?)\n\`\`\``, "s").exec(manual);
  return block.split("\n");
}

export function workspace(example?: string): string {
  const directory = temporaryDirectory({ "app.wasm": APP });
  cpSync(inject("project"), directory, { recursive: true, verbatimSymlinks: true });
  if (example) cpSync(fromRoot(`examples/${example}`), directory, { recursive: true });
  return directory;
}

export function shell(command: string, cwd: string) {
  return run("sh", ["-c", command], { cwd, env });
}

/** What the checkout's command line writes. */
export function expectedOutput(target: string, module: Uint8Array = APP, flags: string[] = []): Buffer {
  const output = join(temporaryDirectory(), "expected");
  const args = [fromRoot("dist/cli/gyre.js"), "build", "-", "-o", output, "--target", target, ...flags];
  expect(run(process.execPath, args, { input: module })).toMatchObject({ status: 0 });
  return readFileSync(output);
}

/** Runs a command that builds app.wasm to app: for each target, and then on a bad module. */
export function expectBuilds(command: string, cwd: string) {
  for (const target of TARGETS) {
    rmSync(join(cwd, "app"), { force: true });
    const { status, stderr } = shell(command.replace(TARGETS[0], target), cwd);
    expect(status, stderr).toBe(0);
    expect(readFileSync(join(cwd, "app")).equals(expectedOutput(target)), target).toBe(true);
  }
  writeFileSync(join(cwd, "app.wasm"), BAD_APP);
  const { status, stderr } = shell(command, cwd);
  expect(stderr).toMatch(BAD_APP_MESSAGE);
  expect(status).toBe(1);
}

/** Starts a server for the running test, and returns its origin once it has printed the port in `announcement`. */
export function serve(command: string, cwd: string, announcement: RegExp): Promise<string> {
  const server = spawn("sh", ["-c", command], { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  onTestFinished(() => {
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
  });
  let printed = "";
  return new Promise((resolve, reject) => {
    const listen = (chunk: Buffer) => {
      printed += chunk;
      const port = announcement.exec(stripVTControlCharacters(printed))?.[1];
      if (port) resolve(`http://127.0.0.1:${port}`);
    };
    server.stdout.on("data", listen);
    server.stderr.on("data", listen);
    server.on("close", () => reject(new Error(`${command} ended:\n${printed}`)));
  });
}

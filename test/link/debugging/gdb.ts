import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { HOST, launcherFor, run, temporaryDirectory } from "../../support";

/** Runs a program to one of the breakpoints, and then the commands. A foreign one runs under qemu's gdb server. */
export async function runGdb(
  target: string,
  program: string,
  breakpoints: string[],
  commands: string[],
  args: string[] = [],
) {
  const breaks = breakpoints.map((place) => `break ${place}`);
  let start = [...breaks, ["run", ...args].join(" ")];
  if (target !== HOST) {
    const socket = join(temporaryDirectory(), "socket");
    const emulator = spawn(
      launcherFor(target)[0],
      [...(target === "arm64" ? ["-cpu", "cortex-a53"] : []), "-g", socket, program, ...args],
      { stdio: "ignore" },
    );
    onTestFinished(() => void emulator.kill("SIGKILL"));
    while (!existsSync(socket) && emulator.exitCode === null) await setTimeout(10);
    start = [`target remote ${socket}`, ...breaks, "continue"];
  }
  const script = ["set breakpoint pending on", ...start, ...commands, "kill"].flatMap((line) => ["-ex", line]);
  return run("gdb-multiarch", ["-batch", "-nx", ...script, program]);
}

// What the command line shows: results, messages in colour on a terminal, and a bar of progress.

import { fstatSync, writeSync } from "node:fs";
import { BAD_INPUT, fileProblem } from "../entry/command-line/messages.js";
import { IS_WINDOWS } from "../machine.js";
import { printable } from "../support/text/printable.js";

const STANDARD_ERROR = 2;
const STYLES = { error: "1;31", note: "1;36", success: "1;32" };
const ERASE_LINE = "\r\x1b[K";
/** A shorter build ends before anyone wonders. */
const PATIENCE_MILLISECONDS = 1000;
const BAR_COLUMNS = 30;

/** Deno may forbid the look, and none of these is worth a permission. */
export function environmentVariable(name: string): string | undefined {
  const { Deno } = globalThis as { Deno?: { permissions: { querySync(what: object): { state: string } } } };
  const isAllowed = !Deno || Deno.permissions.querySync({ name: "env", variable: name }).state === "granted";
  return (isAllowed && process.env[name]) || undefined;
}

/** Node takes milliseconds to make `process.stderr`, so a file or a pipe does without it. On Windows, `fstat` may fail on either. */
function isDevice(): boolean {
  return "Deno" in globalThis || IS_WINDOWS || fstatSync(STANDARD_ERROR).isCharacterDevice();
}

export function isTerminal(): boolean {
  return isDevice() && process.stderr.isTTY && environmentVariable("TERM") !== "dumb";
}

function printLine(line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  let written = 0;
  try {
    if (!isDevice()) written = writeSync(STANDARD_ERROR, bytes);
  } catch {
    // The stream knows what to do about a pipe that is full or closed.
  }
  if (written < bytes.length) process.stderr.on("error", () => {}).write(bytes.subarray(written));
}

/** Unlike `performance`, this loads no module. */
export function millisecondsSinceStart(): number {
  return 1000 * process.uptime();
}

export function tell(style: keyof typeof STYLES, message: string): void {
  const isColoured = isTerminal() && !environmentVariable("NO_COLOR");
  printLine(`${isColoured ? `\x1b[${STYLES[style]}mgyre:\x1b[0m` : "gyre:"} ${printable(message)}`);
}

/** `console.log` would hide a full disk. A reader that has seen enough is no failure. */
export function printResult(text: string): void {
  if (process.stdout.listenerCount("error") === 0) {
    process.stdout.on("error", ({ code = "", message }: NodeJS.ErrnoException) => {
      if (code === "EPIPE") return;
      tell("error", fileProblem("write standard output", code, message));
      process.exit(BAD_INPUT);
    });
  }
  process.stdout.write(`${text}\n`);
}

export class Progress {
  private done = 0;
  private shownPercent = -1;
  private readonly isWanted: boolean;

  constructor(
    private readonly total: number,
    isQuiet: boolean,
  ) {
    this.isWanted = !isQuiet && isTerminal();
  }

  advance(amount: number): void {
    this.done += amount;
    const share = this.done / this.total;
    const percent = Math.floor(100 * share);
    if (!this.isWanted || percent === this.shownPercent || millisecondsSinceStart() < PATIENCE_MILLISECONDS) return;
    this.shownPercent = percent;
    const bar = "=".repeat(Math.round(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS);
    process.stderr.write(`${ERASE_LINE}compiling [${bar}] ${percent}%`);
  }

  end(): void {
    if (this.shownPercent >= 0) process.stderr.write(ERASE_LINE);
  }
}

#!/usr/bin/env node
// The command line's entry: picks the command, and turns whatever it throws into one message and an exit code.

import { readFileSync } from "node:fs";
import { GyreError } from "../error.js";
import { parseArguments } from "./arguments.js";
import { COMMANDS } from "./commands.js";
import { BAD_INPUT, BAD_USAGE, CommandError, showStackIfAsked, usageError } from "./errors.js";

async function main([name, ...rest]: string[]): Promise<number> {
  if (name === undefined) throw usageError("no command given");
  if (name === "--version" || name === "-V") return print(`gyre ${version()}`);
  if (name === "help" && rest[0] !== undefined) return main([rest[0], "--help"]);
  if (name === "--help" || name === "-h" || name === "help") return print((await import("./help.js")).overview());

  const command = COMMANDS.find((command) => command.name === name);
  if (!command) throw usageError(`unknown command "${name}"`);
  const invocation = parseArguments(command, rest);
  if (invocation.wantsHelp) return print((await import("./help.js")).helpFor(command));
  return (await command.load()).execute(invocation);
}

function print(text: string): number {
  console.log(text);
  return 0;
}

function version(): string {
  return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommandError) return error.exitCode;
  return error instanceof GyreError && error.kind === "usage" ? BAD_USAGE : BAD_INPUT;
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  console.error(`gyre: ${(error as Error).message}`);
  showStackIfAsked(error);
  process.exitCode = exitCodeFor(error);
}

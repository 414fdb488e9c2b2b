// Reads a command's arguments by its entry in the table of commands.

import type { CompileOptions } from "../options.js";
import { usageError } from "./errors.js";

export interface Invocation {
  operands: [string, ...string[]];
  options: CompileOptions;
  output?: string;
  wantsHelp?: boolean;
}

export interface Flag {
  /** The short spelling, if there is one, comes first. */
  names: string[];
  /** What the help calls its value; a switch has none. */
  value?: string;
  help: string;
  /** Returns what is wrong with the value, if anything is. */
  apply(invocation: Invocation, value: string): string | undefined;
}

export interface Command {
  name: string;
  summary: string;
  usage: string;
  details: string;
  example: string;
  flags: Flag[];
  /** One input; any number of them; or one input and then arguments for the guest, flags among them. */
  operands: "input" | "inputs" | "input and arguments";
  load(): Promise<{ execute(invocation: Invocation): Promise<number> }>;
}

export function parseArguments(command: Command, words: readonly string[]): Invocation {
  const operands: string[] = [];
  const invocation = { operands, options: {} } as Invocation;
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") {
      operands.push(...rest.splice(0));
    } else if (word === "-" || !word.startsWith("-")) {
      operands.push(word, ...(command.operands === "input and arguments" ? rest.splice(0) : []));
    } else {
      const problem = applyFlag(command, invocation, word, rest);
      if (problem) throw usageError(problem, command.name);
      if (invocation.wantsHelp) return invocation;
    }
  }
  if (operands.length === 0) throw usageError("no input file given", command.name);
  if (operands.length > 1 && command.operands === "input") {
    throw usageError(`unexpected argument "${operands[1]}": ${command.name} takes one input`, command.name);
  }
  return invocation;
}

/** A value may be attached, as in `-O2` and `--dir=.`, or be the next word. */
function applyFlag(command: Command, invocation: Invocation, word: string, rest: string[]): string | undefined {
  const [, name = word, attached] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])(.+)$/s.exec(word) ?? [];
  const flag = command.flags.find((flag) => flag.names.includes(name));
  if (!flag) return `unknown flag "${name.startsWith("--") ? name : word}"`;
  if (!flag.value) return attached === undefined ? flag.apply(invocation, "") : `${name} takes no value`;
  const value = attached ?? rest.shift();
  return value ? flag.apply(invocation, value) : `${name} needs a value: ${name} ${flag.value}`;
}

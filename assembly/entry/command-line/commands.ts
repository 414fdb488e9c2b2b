// The commands.

import { allFlags, Flag } from "./flags";

export enum Operands {
  Input,
  Inputs,
  /** One input and then arguments for the guest, flags among them. */
  InputAndArguments,
  /** One of `SHELLS`. */
  Shell,
}

export const SHELLS: string[] = ["bash", "zsh", "fish"];

export class Command {
  name!: string;
  summary!: string;
  usage!: string;
  details!: string;
  example!: string;
  flags!: Flag[];
  operands!: Operands;
  /** It starts a process, which WASI cannot, or needs the text format. */
  needsJavaScript!: boolean;
}

/** `isWasi`: whether this is the WASI command, which has no text parser. */
export function allCommands(isWasi: boolean, targets: string[]): Command[] {
  const flags = allFlags(isWasi, targets);
  const aboutInput = `IN is a binary module${isWasi ? "" : ", .wat text"}, or - for standard input.`;
  return [
    {
      name: "build",
      summary: "Compile a module or component to a static executable or a library",
      usage: "IN -o OUT [FLAG...]",
      details: `${aboutInput}\nThe executable reaches only the directories and variables granted here.`,
      example: "python.wasm -o python --dir . && ./python script.py",
      flags: flagsOf("build", flags),
      operands: Operands.Input,
      needsJavaScript: false,
    },
    {
      name: "run",
      summary: "Compile a WASI program and run it",
      usage: "[FLAG...] IN [ARG...]",
      details: `${aboutInput}\nEverything after IN goes to the guest, and its exit code comes back.`,
      example: "--dir . --env HOME python.wasm script.py",
      flags: flagsOf("run", flags),
      operands: Operands.InputAndArguments,
      needsJavaScript: true,
    },
    {
      name: "check",
      summary: "Validate a module or component without compiling it",
      usage: "IN",
      details: `${aboutInput}\nPrints nothing if it is valid, even if it needs a feature that cannot be built.`,
      example: "app.wasm",
      flags: flagsOf("check", flags),
      operands: Operands.Input,
      needsJavaScript: false,
    },
    {
      name: "explain",
      summary: "Write a page that shows what the compiler does with one function",
      usage: "IN --func NAME|INDEX -o OUT.html [FLAG...]",
      details: `${aboutInput}\nThe page holds the source, the graph after each pass, the allocation and the code.`,
      example: "python.wasm --func list_sort_impl -o sort.html",
      flags: flagsOf("explain", flags),
      operands: Operands.Input,
      needsJavaScript: true,
    },
    {
      name: "wast",
      summary: "Run the specification's test scripts as native code",
      usage: "[FLAG...] FILE...",
      details: "Counts assertions, and skips only those that need a feature that Gyre refuses.",
      example: "-O0 testsuite/*.wast",
      flags: flagsOf("wast", flags),
      operands: Operands.Inputs,
      needsJavaScript: true,
    },
    {
      name: "inspect",
      summary: "List what a module or component holds and needs, and whether it can be built",
      usage: "IN [--json]",
      details: `${aboutInput}\nIt tells of imports, exports, features, sections and the largest functions.`,
      example: "app.wasm",
      flags: flagsOf("inspect", flags),
      operands: Operands.Input,
      needsJavaScript: true,
    },
    {
      name: "completion",
      summary: "Print a script that makes a shell complete these commands and their flags",
      usage: SHELLS.join("|"),
      details: "Have the shell's start-up file run what it prints.",
      example: "fish | source",
      flags: flagsOf("completion", flags),
      operands: Operands.Shell,
      needsJavaScript: true,
    },
  ];
}

function flagsOf(command: string, flags: Flag[]): Flag[] {
  const own: Flag[] = [];
  for (let i = 0; i < flags.length; i++) if (flags[i].commands.includes(command)) own.push(flags[i]);
  return own;
}

// The commands and their flags. Parsing and help both read this table; a command's code loads only when it runs.

import type { Command, Flag } from "./arguments.js";

/** Splits at the first separator; the second part is missing if there is none. */
function splitOnce(text: string, separator: string): [string, string?] {
  const index = text.indexOf(separator);
  return index < 0 ? [text] : [text.slice(0, index), text.slice(index + separator.length)];
}

const OUTPUT: Flag = {
  names: ["-o", "--output"],
  value: "OUT",
  help: "where to write the executable",
  apply(invocation, path) {
    invocation.output = path;
  },
};

const TARGET: Flag = {
  names: ["--target"],
  value: "T",
  help: "x86_64-linux (default: this machine's architecture)",
  apply({ options }, name) {
    options.target = name;
  },
};

const LEVEL: Flag = {
  names: ["-O"],
  value: "LEVEL",
  help: "optimization level: -O0, -O1 or -O2 (default)",
  apply({ options }, level) {
    if (!/^\d$/.test(level)) return `no optimization level "${level}"`;
    options.optimizationLevel = Number(level);
  },
};

const DIRECTORY: Flag = {
  names: ["--dir"],
  value: "HOST[::GUEST]",
  help: "let the guest reach a directory; a relative one is resolved at launch",
  apply({ options }, grant) {
    const [host, guest] = splitOnce(grant, "::");
    options.directories = [...(options.directories ?? []), { host, guest }];
  },
};

const VARIABLE: Flag = {
  names: ["--env"],
  value: "NAME[=VALUE]",
  help: "give the guest a variable; with no value, it is read at launch",
  apply({ options }, setting) {
    const [name, value = null] = splitOnce(setting, "=");
    options.env = { ...options.env, [name]: value };
  },
};

const INHERIT_ENVIRONMENT: Flag = {
  names: ["--inherit-env"],
  help: "give the guest the whole environment at launch",
  apply({ options }) {
    options.inheritEnv = true;
  },
};

const VERIFY: Flag = {
  names: ["--verify"],
  help: "check the compiler's own work on every function",
  apply({ options }) {
    options.verify = true;
  },
};

const HELP: Flag = {
  names: ["-h", "--help"],
  help: "show this help",
  apply(invocation) {
    invocation.wantsHelp = true;
  },
};

const CODE_FLAGS = [TARGET, LEVEL, VERIFY];
const GRANT_FLAGS = [DIRECTORY, VARIABLE, INHERIT_ENVIRONMENT];
const ABOUT_INPUT = "IN is a binary module, .wat text, or - for standard input.";

export const COMMANDS: readonly Command[] = [
  {
    name: "build",
    summary: "Compile a WASI program to a static Linux executable",
    usage: "IN -o OUT [FLAG...]",
    details: `${ABOUT_INPUT}\nThe executable reaches only the directories and variables granted here.`,
    example: "python.wasm -o python --dir . && ./python script.py",
    flags: [OUTPUT, ...CODE_FLAGS, ...GRANT_FLAGS, HELP],
    operands: "input",
    load: () => import("./build.js"),
  },
  {
    name: "run",
    summary: "Compile a WASI program and run it",
    usage: "[FLAG...] IN [ARG...]",
    details: `${ABOUT_INPUT}\nEverything after IN goes to the guest, and its exit code comes back.`,
    example: "--dir . --env HOME python.wasm script.py",
    flags: [...CODE_FLAGS, ...GRANT_FLAGS, HELP],
    operands: "input and arguments",
    load: () => import("./run.js"),
  },
  {
    name: "check",
    summary: "Validate a module without compiling it",
    usage: "IN",
    details: `${ABOUT_INPUT}\nPrints nothing if it is valid and needs no feature that Gyre refuses.`,
    example: "app.wasm",
    flags: [HELP],
    operands: "input",
    load: () => import("./check.js"),
  },
  {
    name: "wast",
    summary: "Run the specification's test scripts as native code",
    usage: "[FLAG...] FILE...",
    details: "Counts assertions, and skips only those that need a feature that Gyre refuses.",
    example: "-O0 testsuite/*.wast",
    flags: [...CODE_FLAGS, HELP],
    operands: "inputs",
    load: () => import("./wast.js"),
  },
];

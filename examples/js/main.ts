// Runs a program in a subset of JavaScript: npm run example:js -- [--stats] [--interpret] FILE.js

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { runProgram, type Statistics } from "./engine.js";
import { GuestError } from "./program.js";

const flags = process.argv.slice(2).filter((argument) => argument.startsWith("--"));
const paths = process.argv.slice(2).filter((argument) => !flags.includes(argument));
if (paths.length !== 1 || flags.some((flag) => flag !== "--stats" && flag !== "--interpret")) {
  console.error("usage: npm run example:js -- [--stats] [--interpret] FILE.js");
  process.exit(2);
}

const statistics: Statistics = { compiles: 0, osr: 0, deopts: 0 };
const heat = flags.includes("--interpret") ? { hotCalls: Infinity, hotIterations: () => Infinity } : {};
try {
  // npm runs scripts in the package's directory.
  const source = readFileSync(resolve(process.env.INIT_CWD ?? ".", paths[0]), "utf8");
  await runProgram(source, { print: console.log, ...heat }, statistics);
} catch (error) {
  const position = error instanceof GuestError && error.position;
  console.error(
    `${paths[0]}${position ? `:${position.line}:${position.column + 1}` : ""}: ${(error as Error).message}`,
  );
  process.exitCode = 1;
}
if (flags.includes("--stats"))
  console.error(`compiles=${statistics.compiles} osr=${statistics.osr} deopts=${statistics.deopts}`);

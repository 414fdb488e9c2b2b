// Reads the command lines of the scripts that work on the corpus.

import { resolve } from "node:path";

/** @param {string} message @returns {never} */
export function exitWithUsageError(message) {
  console.error(`error: ${message}; see --help`);
  process.exit(2);
}

/** @template T @param {() => T} parse @returns {T} */
export function parseOrExit(parse) {
  try {
    return parse();
  } catch (error) {
    return exitWithUsageError(/** @type {Error} */ (error).message);
  }
}

/** @param {string | undefined} list Separated by commas. @param {string[]} all @returns {string[]} By default, all. */
export function choose(list, all) {
  const chosen = list?.split(",") ?? all;
  const unknown = chosen.find((name) => !all.includes(name));
  return unknown === undefined ? chosen : exitWithUsageError(`"${unknown}" is not one of ${all.join(", ")}`);
}

/** The flags that pass through to `gyre build`, for `parseArgs`. */
export const BUILD_OPTIONS = /** @type {const} */ ({
  target: { type: "string" },
  level: { type: "string", short: "O" },
  verify: { type: "boolean" },
});

/** @param {{ target?: string, level?: string, verify?: boolean }} values @returns {string[]} */
export function buildFlags({ target, level, verify }) {
  return [...(target ? ["--target", target] : []), ...(level ? [`-O${level}`] : []), ...(verify ? ["--verify"] : [])];
}

/** @param {string} text @returns {number} */
export function parseRounds(text) {
  return /^[1-9]\d*$/.test(text) ? Number(text) : exitWithUsageError(`"${text}" is not a number of rounds`);
}

/**
 * @param {string} text The directory of a build of Gyre, flags for it, or both. `--train` asks for a profile.
 * @returns {import("./side-by-side.mjs").Variant}
 */
export function parseVariant(text) {
  const words = text.split(" ").filter(Boolean);
  const build = /^[^-]/.test(words[0] ?? "") ? resolve(words.splice(0, 1)[0]) : undefined;
  const flags = [...words.filter((word) => word !== "--train"), "--strip"];
  return { build, flags, isTrained: words.includes("--train") };
}

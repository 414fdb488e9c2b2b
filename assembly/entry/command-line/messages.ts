// The exit codes, and what the command line says about files.

import { printable } from "../../support/text/printable";
import { tenths } from "./timings";

export const BAD_INPUT: i32 = 1;
export const BAD_USAGE: i32 = 2;

export const OUT_OF_MEMORY: string =
  "out of memory; free some, or raise the limit on it (`ulimit`); Gyre itself can use at most 4 GiB";

/** It goes to the compiler in one call, and so has at most `MOST_LIST_BYTES`. */
export const PRELOAD_TOO_LARGE: string = "a preloaded module must have less than 256 MiB";

const PLAIN_IN_SHELLS: string = "abcdefghijklmnopqrstuvwxyz0123456789_-+./";

/** Each error's name, then what it means. */
const FILE_PROBLEMS: string[][] = [
  ["ENOENT", "no such file or directory; check the path"],
  ["ENOTDIR", "part of the path is not a directory; check the path"],
  ["EISDIR", "it is a directory; name a file"],
  ["EACCES", "permission denied; check the permissions, or choose another path"],
  ["EPERM", "it is protected, or another program has it open; close that, or choose another path"],
  ["EBUSY", "another program has it open; close that, or choose another path"],
  ["ELOOP", "its symbolic links go round in a circle; check the path"],
  ["ENAMETOOLONG", "the name is too long; choose another"],
  ["EROFS", "the file system is read-only; choose another path"],
  ["ENOSPC", "the disk is full; free some space"],
  ["EDQUOT", "the disk quota is used up; free some space"],
  ["EFBIG", "it would be larger than a file may be; raise the limit with `ulimit -f`"],
  ["EPIPE", "its reader has gone"],
  [
    "ENOTCAPABLE",
    "it is outside the directories that Gyre itself was given; move it into one, or grant Gyre its directory, as in `wasmtime run --dir`",
  ],
];

/** `action` is like "read a.wasm", `code` like "ENOENT", and `fallback` serves for the rarer codes. */
export function fileProblem(action: string, code: string, fallback: string): string {
  for (let i = 0; i < FILE_PROBLEMS.length; i++) {
    if (FILE_PROBLEMS[i][0] === code) return `cannot ${action}: ${FILE_PROBLEMS[i][1]}`;
  }
  return `cannot ${action}: ${fallback}`;
}

export function inputProblem(path: string, problem: string): string {
  return `${path === "-" ? "standard input" : path}: ${problem}`;
}

/** `companions`: the files that were written beside it. */
export function summaryOf(
  path: string,
  companions: string[],
  bytes: f64,
  milliseconds: f64,
  lacksDirectory: boolean,
): string {
  const size = bytes < 999_950 ? `${tenths(bytes / 1e3)} KB` : `${tenths(bytes / 1e6)} MB`;
  const time = milliseconds < 999 ? `${Math.round(milliseconds) as i32} ms` : `${tenths(milliseconds / 1e3)} s`;
  const note = lacksDirectory ? "; it can open no file without --dir" : "";
  let files = `${path} (${size})`;
  for (let i = 0; i < companions.length; i++) files += `${i + 1 < companions.length ? "," : " and"} ${companions[i]}`;
  return `wrote ${files} in ${time}${note}`;
}

/** The command is one that a shell takes as it stands, unless the path has characters that cannot be shown. */
export function modeReminder(path: string): string {
  const problem = "WASI cannot make a file executable";
  if (printable(path) !== path) return `${problem}; give ${path} that mode with chmod +x`;
  const operand = path.startsWith("-") ? `./${path}` : path;
  const isPlain = path.split("").every((letter: string): boolean => PLAIN_IN_SHELLS.indexOf(letter.toLowerCase()) >= 0);
  return `${problem}; run: chmod +x ${isPlain ? operand : `'${operand.split("'").join("'\\''")}'`}`;
}

export function outputIsDirectory(path: string): string {
  return `cannot write ${path}: it names a directory; add a file name`;
}

export function outputIsInput(path: string): string {
  return `${path} is the input; choose another name for the output`;
}

export function outputLacksDirectory(path: string, directory: string): string {
  return `cannot write ${path}: there is no directory ${directory}; create it first`;
}

// Why an entry of a directory cannot be embedded.
export const IS_SPECIAL_FILE: string = "it is a device, a pipe or a socket; move it out of the directory";
export const IS_NOT_UTF8: string = "its name, or its target if it is a link, is not UTF-8; rename it";
export const IS_NO_DIRECTORY: string = "it is no directory; name the one that holds it";

export const PROFILE_TOO_LARGE: string = "the profile is larger than the limit of 256 MiB";

// Reads the directories of `--embed-dir`. All are listed before any file is read, so that too much is refused at once.

import * as fs from "node:fs";
import type { EmbeddedDirectory } from "../embedded-files.js";
import { IS_NO_DIRECTORY, IS_NOT_UTF8, IS_SPECIAL_FILE } from "../entry/command-line/messages.js";
import type { Setting } from "../entry/command-line/settings.js";
import { IS_WINDOWS } from "../machine.js";
import type { EmbeddedEntry } from "../option-values.js";
import {
  embeddingProblem,
  MOST_EMBEDDED_BYTES,
  MOST_EMBEDDED_ENTRIES,
  TOO_MANY_BYTES,
  TOO_MANY_ENTRIES,
} from "../support/text/embedding.js";
import { asGuestPath } from "../support/text/windows-paths.js";
import { CommandError, explainSystemError } from "./errors.js";

interface Found {
  /** From the embedded directory. */
  path: string;
  hostPath: string;
  status: fs.Stats;
}

interface Totals {
  entries: number;
  bytes: number;
}

export function readEmbedded(settings: Setting[]): EmbeddedDirectory[] {
  const totals: Totals = { entries: 0, bytes: 0 };
  const listings = settings.map(({ text, second }) => ({
    guest: onGuest(second as string),
    found: list(text, totals),
  }));
  return listings.map(({ guest, found }) => ({
    guest,
    files: Object.fromEntries(found.map((entry) => [entry.path, attempt(entry.hostPath, () => contentsOf(entry))])),
  }));
}

/** In an order that depends on the names alone, as the key of `run`'s cache should. */
function list(root: string, totals: Totals): Found[] {
  const status = attempt(root, () => fs.statSync(root));
  if (!status.isDirectory()) throw refusal(root, IS_NO_DIRECTORY);
  const found: Found[] = [{ path: "", hostPath: root, status }];
  for (const directory of found) {
    if (!directory.status.isDirectory()) continue;
    const names = attempt(directory.hostPath, () => fs.readdirSync(directory.hostPath, { encoding: "buffer" }));
    for (const name of names.sort(Buffer.compare)) {
      const entry = inspect(directory, name);
      if (++totals.entries > MOST_EMBEDDED_ENTRIES) throw refusal(root, TOO_MANY_ENTRIES);
      if (entry.status.isFile()) totals.bytes += entry.status.size;
      if (totals.bytes > MOST_EMBEDDED_BYTES) throw refusal(entry.hostPath, TOO_MANY_BYTES);
      found.push(entry);
    }
  }
  return found.slice(1);
}

function inspect(directory: Found, bytes: Buffer): Found {
  const hostPath = `${directory.hostPath.replace(/\/$/, "")}/${bytes}`;
  const name = textOf(bytes, hostPath);
  const status = attempt(hostPath, () => fs.lstatSync(hostPath));
  if (!status.isFile() && !status.isDirectory() && !status.isSymbolicLink()) throw refusal(hostPath, IS_SPECIAL_FILE);
  return { path: directory.path === "" ? name : `${directory.path}/${name}`, hostPath, status };
}

function contentsOf({ hostPath, status }: Found): EmbeddedEntry {
  if (status.isDirectory()) return { directory: true };
  if (status.isSymbolicLink())
    return { link: onGuest(textOf(fs.readlinkSync(hostPath, { encoding: "buffer" }), hostPath)) };
  // The cache's key would spell out each byte of a `Buffer`.
  const { buffer, byteOffset, length } = fs.readFileSync(hostPath);
  return new Uint8Array(buffer, byteOffset, length);
}

/** The guest spells this machine's paths in its own way, whatever the target. */
function onGuest(path: string): string {
  return IS_WINDOWS ? asGuestPath(path) : path;
}

function textOf(bytes: Buffer, hostPath: string): string {
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw refusal(hostPath, IS_NOT_UTF8);
  return text;
}

function attempt<T>(hostPath: string, act: () => T): T {
  try {
    return act();
  } catch (error) {
    throw explainSystemError(error, `embed ${hostPath}`);
  }
}

function refusal(hostPath: string, problem: string): CommandError {
  return new CommandError(embeddingProblem(hostPath, problem));
}

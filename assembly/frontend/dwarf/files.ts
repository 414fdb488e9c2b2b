// The files that all units name. A path is put together when it is first needed.

import { RecordList } from "../../support/record-list";
import { NO_TEXT, Utf8Text } from "../../support/utf8-text";
import { ReadingBudget } from "./budget";

@unmanaged
class FileEntry {
  /** The addresses of strings, or 0. Each is relative to the one before, unless it is absolute. */
  base!: usize;
  directory!: usize;
  name!: usize;
  /** An index of `paths`, or 0 until it is made. */
  path!: i32;
}

export class Files {
  private readonly entries: RecordList<FileEntry> = new RecordList<FileEntry>();
  private readonly paths: Utf8Text[] = [NO_TEXT];
  private readonly indices: Map<string, i32> = new Map<string, i32>();

  /** File 0 stands for none. */
  constructor(private readonly budget: ReadingBudget) {
    this.add(0, 0, 0);
  }

  get count(): u32 {
    return this.entries.length;
  }

  add(base: usize, directory: usize, name: usize): void {
    const entry = this.entries.add();
    entry.base = base;
    entry.directory = directory;
    entry.name = name;
    entry.path = 0;
  }

  /** Equal paths are one object. */
  @inline
  pathOf(file: u32): Utf8Text {
    const entry = this.entries.at(file);
    if (entry.path === 0 && entry.name !== 0) this.makePath(entry);
    return this.paths[entry.path];
  }

  /** For a unit's own file, given by the addresses of two strings. */
  pathIn(directory: usize, name: usize): Utf8Text {
    this.add(0, directory, name);
    return this.pathOf(this.count - 1);
  }

  private makePath(entry: FileEntry): void {
    const name = this.budget.textAt(entry.name).toString();
    entry.name = 0;
    if (name === "") return;
    const path = this.resolve(entry.base, this.resolve(entry.directory, name));
    if (!this.indices.has(path)) this.indices.set(path, this.paths.push(Utf8Text.of(path)) - 1);
    entry.path = this.indices.get(path);
  }

  /** Puts the directory at an address in front of a relative path. */
  private resolve(directory: usize, path: string): string {
    const start = isAbsolute(path) ? "" : this.budget.textAt(directory).toString();
    return start === "" ? path : start.endsWith("/") ? start + path : `${start}/${path}`;
  }
}

/** It may start with a drive of Windows, or with a scheme, as the paths of wasi-sdk's libraries do with `wasisdk://`. */
export function isAbsolute(path: string): bool {
  if (path.startsWith("/") || path.startsWith("\\\\")) return true;
  const colon = path.indexOf(":");
  if (colon <= 0 || path.lastIndexOf("/", colon) >= 0 || path.lastIndexOf("\\", colon) >= 0) return false;
  const next = path.charAt(colon + 1);
  return next === "/" || next === "\\";
}

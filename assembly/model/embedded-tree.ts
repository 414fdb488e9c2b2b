// The directories that an output is to carry, as a caller states them: entry by entry, in any order.

import { FailureKind, fail, hasFailed } from "../support/failure";
import {
  embeddingProblem,
  MOST_EMBEDDED_BYTES,
  MOST_EMBEDDED_ENTRIES,
  TOO_MANY_BYTES,
  TOO_MANY_ENTRIES,
} from "../support/text/embedding";
import { EmbeddedKind } from "./abi/embedded-files";

/** The usual limits of systems, so that an embedded directory can do what a granted one can. */
const MOST_NAME_BYTES: i32 = 255;
const MOST_PATH_BYTES: i32 = 4095;
const MOST_LINKS: i32 = 40;
const MOST_ROOTS: i32 = 1000;

export class Entry {
  /** A file's bytes, or a link's target, in pieces. */
  readonly pieces: ArrayBuffer[] = [];
  size: i32 = 0;
  /** Null unless it is a directory that has some. */
  entries: Map<string, Entry> | null = null;
  /** Set once a link has been followed. `destination` is null if it leads nowhere. */
  isFollowed: bool = false;
  destination: Entry | null = null;

  constructor(
    /** Null for an embedded directory itself, whose name is the guest's path for it. */
    readonly parent: Entry | null,
    public name: string,
    readonly kind: EmbeddedKind,
  ) {}

  find(name: string): Entry | null {
    const entries = this.entries;
    if (entries === null || !entries.has(name)) return null;
    return entries.get(name);
  }

  sortedEntries(): Entry[] {
    const entries = this.entries;
    if (entries === null) return [];
    return entries.values().sort((a: Entry, b: Entry): i32 => (a.name < b.name ? -1 : i32(a.name > b.name)));
  }

  /** As the guest sees it. */
  get path(): string {
    const names: string[] = [];
    for (let entry: Entry | null = this; entry !== null; entry = entry.parent) names.push(entry.name);
    return joinPath(names.pop(), names.reverse().join("/"));
  }
}

/** A call that fails changes nothing. */
export class EmbeddedTree {
  readonly roots: Entry[] = [];
  private readonly links: Entry[] = [];
  private lastFile: Entry | null = null;
  private entryCount: i32 = 0;
  private byteCount: i32 = 0;

  get isEmpty(): bool {
    return this.roots.length === 0;
  }

  /** The paths of the calls that follow start here. */
  addRoot(guestPath: string): void {
    if (guestPath === "" || guestPath.includes("\0") || String.UTF8.byteLength(guestPath) > MOST_PATH_BYTES)
      refuse(`"${guestPath}"`, `a directory needs a path of 1 to ${MOST_PATH_BYTES} bytes, none of them zero`);
    if (this.roots.length === MOST_ROOTS) refuse(guestPath, `at most ${MOST_ROOTS} directories can be embedded`);
    if (hasFailed()) return;
    this.roots.push(new Entry(null, guestPath, EmbeddedKind.Directory));
    this.lastFile = null;
  }

  addDirectory(path: string): void {
    this.add(path, EmbeddedKind.Directory, 0);
  }

  addFile(path: string, start: usize, size: i32): void {
    const file = this.add(path, EmbeddedKind.File, size);
    if (!file) return;
    this.append(file, start, size);
    this.lastFile = file;
  }

  extendFile(start: usize, size: i32): void {
    const file = this.lastFile;
    if (!file) fail(FailureKind.Usage, "no file has been added to the embedded directory, so none can be extended");
    else if (size > MOST_EMBEDDED_BYTES - this.byteCount) refuse(file.path, TOO_MANY_BYTES);
    else this.append(file, start, size);
  }

  addLink(path: string, target: string): void {
    const bytes = String.UTF8.encode(target);
    if (target === "" || target.includes("\0") || bytes.byteLength > MOST_PATH_BYTES)
      refuse(this.guestPathOf(path), `a link needs a target of 1 to ${MOST_PATH_BYTES} bytes, none of them zero`);
    const link = this.add(path, EmbeddedKind.Link, bytes.byteLength);
    if (!link) return;
    this.append(link, changetype<usize>(bytes), bytes.byteLength);
    this.links.push(link);
  }

  /** Fails if one leads out of its embedded directory. One that leads nowhere is kept as it is. */
  checkLinks(): void {
    for (let i = 0; i < this.links.length; i++) this.links[i].isFollowed = false;
    for (let i = 0; i < this.links.length && !hasFailed(); i++) follow(this.links[i], 0);
  }

  /** Makes the directories on the way too. Null on failure. */
  private add(path: string, kind: EmbeddedKind, size: i32): Entry | null {
    if (this.isEmpty) fail(FailureKind.Usage, "an embedded directory must be begun before entries are added to it");
    if (hasFailed()) return null;
    const names = path.split("/");
    let entry = this.roots[this.roots.length - 1];
    let known = 0;
    while (known < names.length && entry.find(names[known]) !== null) entry = entry.find(names[known++])!;

    let problem = problemWithPath(path, names);
    if (known === names.length && (kind !== EmbeddedKind.Directory || entry.kind !== kind))
      problem = "there is an entry of that name already";
    else if (entry.kind !== EmbeddedKind.Directory) problem = `${entry.path} is no directory`;
    else if (names.length - known > MOST_EMBEDDED_ENTRIES - this.entryCount) problem = TOO_MANY_ENTRIES;
    else if (size > MOST_EMBEDDED_BYTES - this.byteCount) problem = TOO_MANY_BYTES;
    if (problem !== "") {
      refuse(this.guestPathOf(path), problem);
      return null;
    }
    for (let i = known; i < names.length; i++) {
      const added = new Entry(entry, names[i], i === names.length - 1 ? kind : EmbeddedKind.Directory);
      if (entry.entries === null) entry.entries = new Map<string, Entry>();
      entry.entries!.set(names[i], added);
      entry = added;
      this.entryCount++;
    }
    return entry;
  }

  private append(entry: Entry, start: usize, size: i32): void {
    if (size === 0) return;
    const piece = __new(size, idof<ArrayBuffer>());
    memory.copy(piece, start, size);
    entry.pieces.push(changetype<ArrayBuffer>(piece));
    entry.size += size;
    this.byteCount += size;
  }

  private guestPathOf(path: string): string {
    return this.isEmpty ? path : joinPath(this.roots[this.roots.length - 1].name, path);
  }
}

/** Empty if there is none. */
function problemWithPath(path: string, names: string[]): string {
  if (String.UTF8.byteLength(path) > MOST_PATH_BYTES) return `a path may have at most ${MOST_PATH_BYTES} bytes`;
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (name === "" || name === "." || name === ".." || name.includes("\0"))
      return 'give a relative path such as "a/b", with no ".", ".." or zero byte in it';
    if (String.UTF8.byteLength(name) > MOST_NAME_BYTES) return `a name may have at most ${MOST_NAME_BYTES} bytes`;
  }
  return path === "" ? "an entry needs a name" : "";
}

/** Where a link leads, or null for nowhere. Each is followed once, and `depth` counts those that have led here. */
function follow(link: Entry, depth: i32): Entry | null {
  if (link.isFollowed) return link.destination;
  if (depth === MOST_LINKS) return null;
  // A link that comes back to itself finds this.
  link.isFollowed = true;
  link.destination = null;
  const target = String.UTF8.decode(link.pieces[0]);
  const names = target.split("/");
  let leadsOut = target.startsWith("/");
  let entry = link.parent;
  for (let i = 0; i < names.length && entry !== null && !leadsOut; i++) {
    if (entry.kind !== EmbeddedKind.Directory) return null;
    if (names[i] === "" || names[i] === ".") continue;
    leadsOut = names[i] === ".." && entry.parent === null;
    entry = names[i] === ".." ? entry.parent : entry.find(names[i]);
    if (entry !== null && entry.kind === EmbeddedKind.Link) entry = follow(entry, depth + 1);
  }
  if (leadsOut) {
    const advice = "put a copy in its place, or give it a relative target inside";
    refuse(link.path, `it is a link to ${target}, which leads out of the embedded directory; ${advice}`);
  }
  link.destination = entry;
  return entry;
}

function joinPath(directory: string, path: string): string {
  return directory.endsWith("/") ? directory + path : `${directory}/${path}`;
}

function refuse(path: string, problem: string): void {
  fail(FailureKind.Usage, embeddingProblem(path, problem));
}

// Reads the directories of `--embed-dir` into the options.

import { Options } from "../../model/options";
import { hasFailed } from "../../support/failure";
import { embeddingProblem, MOST_EMBEDDED_BYTES, TOO_MANY_BYTES } from "../../support/text/embedding";
import { IS_NO_DIRECTORY, IS_NOT_UTF8, IS_SPECIAL_FILE } from "../command-line/messages";
import { CHUNK_BYTES } from "./input";
import { Location, STATUS } from "./location";
import { demand, quit, RESULT, readSome } from "./process";
import {
  Descriptor,
  DirectoryEntry,
  Errno,
  FileType,
  fd_close,
  fd_readdir,
  OPEN_DIRECTORY,
  RIGHT_LIST,
  RIGHT_READ,
} from "./wasi_snapshot_preview1";

export function embedDirectory(options: Options, hostPath: string, guestPath: string): void {
  options.embedDirectory(guestPath);
  new DirectoryReader(options, hostPath).read();
}

class DirectoryReader {
  private readonly root: Location;
  private readonly chunk: usize = heap.alloc(CHUNK_BYTES);
  /** The directories that are still to be listed. Like every path here, each starts at the root. */
  private readonly pending: string[] = [""];

  constructor(
    private readonly options: Options,
    private readonly hostPath: string,
  ) {
    this.root = Location.of(hostPath);
  }

  read(): void {
    demand(this.root.inspect(), this.action(""));
    if (STATUS.type !== FileType.Directory) this.refuse("", IS_NO_DIRECTORY);
    while (this.pending.length > 0 && !hasFailed()) {
      const paths = this.list(this.pending.pop());
      for (let i = 0; i < paths.length && !hasFailed(); i++) this.addEntry(paths[i]);
    }
    heap.free(this.chunk);
  }

  private list(path: string): string[] {
    demand(this.root.below(path).open(OPEN_DIRECTORY, RIGHT_LIST), this.action(path));
    const directory = load<Descriptor>(RESULT);
    const prefix = path === "" ? "" : `${path}/`;
    const paths: string[] = [];
    for (let cookie: u64 = 0, used = CHUNK_BYTES; used === CHUNK_BYTES; ) {
      demand(fd_readdir(directory, this.chunk, CHUNK_BYTES, cookie, RESULT), this.action(path));
      used = load<i32>(RESULT);
      // The last entry of a full buffer may be cut short, and then comes again.
      for (let at = this.chunk, end = at + used; at + offsetof<DirectoryEntry>() <= end; ) {
        const entry = changetype<DirectoryEntry>(at);
        const start = at + offsetof<DirectoryEntry>();
        at = start + entry.nameSize;
        if (at > end) break;
        cookie = entry.nextCookie;
        const name = String.UTF8.decodeUnsafe(start, entry.nameSize);
        if (!isEncodedAs(name, start, entry.nameSize)) this.refuse(prefix + name, IS_NOT_UTF8);
        if (name !== "." && name !== "..") paths.push(prefix + name);
      }
    }
    fd_close(directory);
    return paths;
  }

  private addEntry(path: string): void {
    const location = this.root.below(path);
    demand(location.inspect(false), this.action(path));
    if (STATUS.type === FileType.Directory) {
      this.options.addEmbeddedDirectory(path);
      this.pending.push(path);
    } else if (STATUS.type === FileType.SymbolicLink) {
      this.addLink(path, location);
    } else if (STATUS.type === FileType.Regular) {
      this.addFile(path, location);
    } else {
      this.refuse(path, IS_SPECIAL_FILE);
    }
  }

  private addLink(path: string, location: Location): void {
    const errno = location.readLink(this.chunk, CHUNK_BYTES);
    // This is how WASI withholds an absolute target.
    if (errno === Errno.NotPermitted) this.refuse(path, "it is a link with an absolute target; make that relative");
    demand(errno, this.action(path));
    const target = String.UTF8.decodeUnsafe(this.chunk, load<usize>(RESULT));
    if (!isEncodedAs(target, this.chunk, load<usize>(RESULT))) this.refuse(path, IS_NOT_UTF8);
    this.options.addEmbeddedLink(path, target);
  }

  private addFile(path: string, location: Location): void {
    if (STATUS.size > (MOST_EMBEDDED_BYTES as u64)) this.refuse(path, TOO_MANY_BYTES);
    const action = this.action(path);
    demand(location.open(0, RIGHT_READ), action);
    const file = load<Descriptor>(RESULT);
    this.options.addEmbeddedFile(path, this.chunk, 0);
    while (!hasFailed()) {
      demand(readSome(file, this.chunk, CHUNK_BYTES), action);
      if (load<i32>(RESULT) === 0) break;
      this.options.extendEmbeddedFile(this.chunk, load<i32>(RESULT));
    }
    fd_close(file);
  }

  private hostPathOf(path: string): string {
    return path === "" || this.hostPath.endsWith("/") ? this.hostPath + path : `${this.hostPath}/${path}`;
  }

  private action(path: string): string {
    return `embed ${this.hostPathOf(path)}`;
  }

  private refuse(path: string, problem: string): void {
    quit(embeddingProblem(this.hostPathOf(path), problem));
  }
}

/** Decoding takes any bytes, so only the way back shows whether they were UTF-8. */
function isEncodedAs(text: string, start: usize, size: usize): bool {
  const bytes = String.UTF8.encode(text, false, String.UTF8.ErrorMode.REPLACE);
  return (bytes.byteLength as usize) === size && memory.compare(changetype<usize>(bytes), start, size) === 0;
}

// A path as WASI takes it: one of the directories that the command was given, and a path below that.

import { asWasiPath } from "./host";
import { environmentVariable, RESULT } from "./process";
import {
  Descriptor,
  Errno,
  FIRST_PREOPEN,
  FileStatus,
  FOLLOW_LINKS,
  fd_prestat_dir_name,
  fd_prestat_get,
  Prestat,
  path_filestat_get,
  path_open,
  path_readlink,
  path_rename,
  path_unlink_file,
} from "./wasi_snapshot_preview1";

const NO_DIRECTORY: Descriptor = -1;
const LONGEST_PATH: i32 = 4096;
const PRESTAT = changetype<Prestat>(memory.data(offsetof<Prestat>(), 4));

/** What `Location.inspect` found last. */
export const STATUS = changetype<FileStatus>(memory.data(offsetof<FileStatus>(), 8));

export class Location {
  private readonly bytes: ArrayBuffer;

  constructor(
    private readonly directory: Descriptor,
    private readonly path: string,
  ) {
    this.bytes = String.UTF8.encode(path);
  }

  static of(path: string): Location {
    const wanted = withoutDots(asWasiPath(path));
    const isAbsolute = wanted.startsWith("/");
    const workingDirectory = environmentVariable("PWD");
    const whole = isAbsolute ? wanted : `${workingDirectory !== null ? workingDirectory : ""}/${wanted}`;
    // A relative path that leaves "." may stay inside a directory with an absolute name.
    const direct = Location.find(wanted);
    const isInside = direct.directory !== NO_DIRECTORY && !direct.path.startsWith("../");
    const found = isInside ? direct : Location.find(whole);
    if (found.directory !== NO_DIRECTORY) return found;
    // Gyre's own runtime takes an absolute path into the working directory as it is. Other hosts refuse it.
    return new Location(Location.find(".").directory, wanted);
  }

  /** The directory with the longest matching name wins. */
  private static find(path: string): Location {
    let best = new Location(NO_DIRECTORY, path);
    let bestLength = -1;
    for (let directory = FIRST_PREOPEN; fd_prestat_get(directory, PRESTAT) === Errno.Success; directory++) {
      const prefix = prefixOf(directory);
      const matches = `${path}/`.startsWith(prefix) && (prefix !== "" || !path.startsWith("/"));
      if (!matches || prefix.length < bestLength) continue;
      let start = prefix.length;
      while (path.charAt(start) === "/") start++;
      best = new Location(directory, start < path.length ? path.slice(start) : ".");
      bestLength = prefix.length;
    }
    return best;
  }

  /** Another name in the same directory. */
  sibling(name: string): Location {
    return new Location(this.directory, this.path.slice(0, this.path.lastIndexOf("/") + 1) + name);
  }

  /** A path that starts in this directory. */
  below(path: string): Location {
    return path === "" ? this : new Location(this.directory, `${this.path}/${path}`);
  }

  /** Fills `STATUS`. */
  inspect(followsLinks: bool = true): Errno {
    if (this.directory === NO_DIRECTORY) return Errno.NotCapable;
    return path_filestat_get(
      this.directory,
      followsLinks ? FOLLOW_LINKS : 0,
      this.bytes,
      this.bytes.byteLength,
      STATUS,
    );
  }

  /** Leaves the descriptor in `RESULT`. */
  open(flags: u32, rights: u64): Errno {
    if (this.directory === NO_DIRECTORY) return Errno.NotCapable;
    return path_open(this.directory, FOLLOW_LINKS, this.bytes, this.bytes.byteLength, flags, rights, 0, 0, RESULT);
  }

  /** Leaves the size of the target in `RESULT`. */
  readLink(target: usize, room: i32): Errno {
    return path_readlink(this.directory, this.bytes, this.bytes.byteLength, target, room, RESULT);
  }

  /** Where the symbolic links here lead. They must not go round in a circle. */
  followLinks(): Location {
    const target = new ArrayBuffer(LONGEST_PATH);
    if (this.readLink(changetype<usize>(target), LONGEST_PATH) !== Errno.Success) return this;
    const path = String.UTF8.decodeUnsafe(changetype<usize>(target), load<usize>(RESULT));
    return (path.startsWith("/") ? Location.of(path) : this.sibling(path)).followLinks();
  }

  renameTo(other: Location): Errno {
    const bytes = this.bytes;
    return path_rename(this.directory, bytes, bytes.byteLength, other.directory, other.bytes, other.bytes.byteLength);
  }

  remove(): void {
    path_unlink_file(this.directory, this.bytes, this.bytes.byteLength);
  }
}

/** The name of the directory that `PRESTAT` describes, as the paths below it start: empty for `.`. */
function prefixOf(directory: Descriptor): string {
  const bytes = new ArrayBuffer(PRESTAT.nameSize as i32);
  fd_prestat_dir_name(directory, bytes, PRESTAT.nameSize);
  const name = withoutDots(String.UTF8.decode(bytes, true));
  if (name === ".") return "";
  return name.endsWith("/") ? name : `${name}/`;
}

/** Drops `./` from the front. */
function withoutDots(path: string): string {
  if (path === "./") return ".";
  return path.startsWith("./") ? withoutDots(path.slice(path.startsWith(".//") ? 3 : 2)) : path;
}

// Writes the executable whole or not at all.

import { BAD_USAGE, outputIsDirectory, outputIsInput, outputLacksDirectory } from "../command-line/messages";
import { Compilation } from "../compilation";
import { CHUNK_BYTES } from "./input";
import { Location, STATUS } from "./location";
import { demand, printLine, quit, RESULT, writeAll } from "./process";
import {
  Descriptor,
  Errno,
  FileType,
  fd_close,
  OPEN_CREATE,
  OPEN_EXCLUSIVE,
  RIGHT_WRITE,
  random_get,
  STANDARD_ERROR,
} from "./wasi_snapshot_preview1";

/** Refuses a hopeless output before the work of compiling rather than after it. */
export function checkOutput(path: string, inputPath: string): void {
  const location = Location.of(path);
  const errno = location.inspect();
  if (path.endsWith("/") || (errno === Errno.Success && STATUS.type === FileType.Directory)) {
    quit(outputIsDirectory(path));
  } else if (errno === Errno.Success) {
    if (STATUS.type === FileType.Regular && isLastInspected(inputPath)) quit(outputIsInput(path), BAD_USAGE);
  } else if (errno !== Errno.NoEntry) {
    demand(errno, `write ${path}`);
  } else if (location.sibling(".").inspect() === Errno.NoEntry) {
    quit(outputLacksDirectory(path, path.slice(0, path.lastIndexOf("/"))));
  }
}

function isLastInspected(path: string): bool {
  const device = STATUS.device;
  const inode = STATUS.inode;
  if (path === "-" || Location.of(path).inspect() !== Errno.Success) return false;
  return STATUS.device === device && STATUS.inode === inode;
}

/** A device or a pipe cannot be replaced, and is written in place. A symbolic link stays one. */
export function writeExecutable(path: string, compilation: Compilation): void {
  const location = Location.of(path);
  const exists = location.inspect() === Errno.Success;
  if (exists && STATUS.type !== FileType.Regular) {
    demand(writeFile(location, 0, compilation), `write ${path}`);
    return;
  }
  demand(replaceFile(exists ? location.followLinks() : location, compilation), `write ${path}`);
  printLine(STANDARD_ERROR, `gyre: WASI cannot make a file executable; run: chmod +x ${path}`);
}

function replaceFile(location: Location, compilation: Compilation): Errno {
  random_get(RESULT, 4);
  const temporary = location.sibling(`.gyre-${load<u32>(RESULT).toString(36)}`);
  let errno = writeFile(temporary, OPEN_CREATE | OPEN_EXCLUSIVE, compilation);
  if (errno === Errno.Success) errno = temporary.renameTo(location);
  if (errno !== Errno.Success) temporary.remove();
  return errno;
}

function writeFile(location: Location, flags: u32, compilation: Compilation): Errno {
  let errno = location.open(flags, RIGHT_WRITE);
  if (errno !== Errno.Success) return errno;
  const file = load<Descriptor>(RESULT);
  const chunk = heap.alloc(CHUNK_BYTES);
  let size = 0;
  do {
    size = compilation.readInto(chunk, CHUNK_BYTES);
    errno = writeAll(file, chunk, size);
  } while (size > 0 && errno === Errno.Success);
  return errno === Errno.Success ? fd_close(file) : errno;
}

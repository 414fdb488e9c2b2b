// Writes the outputs, all of them whole or none at all.

import { OutputFile } from "../../link/patchwork";
import {
  BAD_USAGE,
  modeReminder,
  outputIsDirectory,
  outputIsInput,
  outputLacksDirectory,
} from "../command-line/messages";
import { fileNameOf, isStandardOutput } from "../command-line/outputs";
import { asWasiPath } from "./host";
import { CHUNK_BYTES } from "./input";
import { Location, STATUS } from "./location";
import { demand, quit, RESULT, tell, writeAll } from "./process";
import {
  Descriptor,
  Errno,
  FileType,
  fd_close,
  OPEN_CREATE,
  OPEN_EXCLUSIVE,
  RIGHT_WRITE,
  random_get,
  STANDARD_OUTPUT,
} from "./wasi_snapshot_preview1";

/** Refuses a hopeless output before the work of compiling rather than after it. False for a device or a pipe. */
export function checkOutput(path: string, inputPaths: string[]): bool {
  if (isStandardOutput(path)) return false;
  const location = Location.of(path);
  const errno = location.inspect();
  if (asWasiPath(path).endsWith("/") || (errno === Errno.Success && STATUS.type === FileType.Directory)) {
    quit(outputIsDirectory(path));
  } else if (errno === Errno.Success) {
    if (STATUS.type !== FileType.Regular) return false;
    if (includesLastInspected(inputPaths)) quit(outputIsInput(path), BAD_USAGE);
  } else if (errno !== Errno.NoEntry) {
    demand(errno, `write ${path}`);
  } else if (location.sibling(".").inspect() === Errno.NoEntry) {
    quit(outputLacksDirectory(path, path.slice(0, path.length - fileNameOf(path).length - 1)));
  }
  return true;
}

function includesLastInspected(paths: string[]): bool {
  const device = STATUS.device;
  const inode = STATUS.inode;
  for (let i = 0; i < paths.length; i++) {
    if (paths[i] === "-" || Location.of(paths[i]).inspect() !== Errno.Success) continue;
    if (STATUS.device === device && STATUS.inode === inode) return true;
  }
  return false;
}

/** A device or a pipe cannot be replaced, and is written in place. A symbolic link stays one. */
export class Output {
  private readonly destination: Location;
  private readonly temporary: Location | null;

  constructor(
    readonly path: string,
    private readonly content: OutputFile,
    private readonly remindsOfMode: bool,
  ) {
    const location = Location.of(path);
    const exists = location.inspect() === Errno.Success;
    const isReplaced = !isStandardOutput(path) && (!exists || STATUS.type === FileType.Regular);
    const destination = isReplaced ? location.followLinks() : location;
    random_get(RESULT, 4);
    this.destination = destination;
    this.temporary = isReplaced ? destination.sibling(`.gyre-${load<u32>(RESULT).toString(36)}`) : null;
  }

  write(): Errno {
    const temporary = this.temporary;
    if (isStandardOutput(this.path)) return writeContent(STANDARD_OUTPUT, this.content);
    if (!temporary) return writeFile(this.destination, 0, this.content);
    return writeFile(temporary, OPEN_CREATE | OPEN_EXCLUSIVE, this.content);
  }

  commit(): Errno {
    const temporary = this.temporary;
    const errno = temporary ? temporary.renameTo(this.destination) : Errno.Success;
    if (temporary && errno === Errno.Success && this.remindsOfMode) {
      tell(modeReminder(this.path));
    }
    return errno;
  }

  abandon(): void {
    if (this.temporary) this.temporary!.remove();
  }
}

export function writeOutputs(outputs: Output[]): void {
  for (let i = 0; i < outputs.length; i++) demandOrAbandon(outputs[i].write(), outputs[i].path, outputs);
  for (let i = 0; i < outputs.length; i++) demandOrAbandon(outputs[i].commit(), outputs[i].path, outputs);
}

function demandOrAbandon(errno: Errno, path: string, outputs: Output[]): void {
  for (let i = 0; errno !== Errno.Success && i < outputs.length; i++) outputs[i].abandon();
  demand(errno, `write ${path}`);
}

function writeFile(location: Location, flags: u32, content: OutputFile): Errno {
  let errno = location.open(flags, RIGHT_WRITE);
  if (errno !== Errno.Success) return errno;
  const file = load<Descriptor>(RESULT);
  errno = writeContent(file, content);
  return errno === Errno.Success ? fd_close(file) : errno;
}

function writeContent(file: Descriptor, content: OutputFile): Errno {
  const chunk = heap.alloc(CHUNK_BYTES);
  let errno = Errno.Success;
  let size = 0;
  do {
    size = content.readInto(chunk, CHUNK_BYTES);
    errno = writeAll(file, chunk, size);
  } while (size > 0 && errno === Errno.Success);
  return errno;
}

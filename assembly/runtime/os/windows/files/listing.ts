// Lists a directory. The system's listings can only go on or start again, and one that started again would miss entries
// if earlier ones had been removed. So a directory's *scan*, with the batch that was read last, lasts until its handle is
// closed. A position counts entries.

import { Bytes, Ref } from "../../../../model/abi/record";
import { Address, store8 } from "../../../intrinsics";
import { addressOf, onStack, recordAt } from "../../../support/records";
import { textOf } from "../../../support/text";
import { DirectoryEntry, ErrorCode, Handle, OpenMode, Result } from "../../types";
import { resultOfStatus } from "../errors";
import { MOST_BYTES_PER_UNIT, narrow, UNIT_BYTES } from "../wide-text";
import { Information, Outcome, typeOfEntry } from "./information";
import { CloseHandle } from "./kernel32";
import { MOST_NAME_UNITS } from "./names";
import { NtQueryDirectoryFile } from "./ntdll";
import { openEntry } from "./open";
import { BATCH_BYTES, Scan, scanOf } from "./scans";

const STATUS_NO_MORE_FILES: u32 = 0x8000_0006;
/** From the first call, in a root that is empty and so lacks even `.` and `..`. */
const STATUS_NO_SUCH_FILE: u32 = 0xc000_000f;
const NAME_BYTES: u32 = MOST_NAME_UNITS * MOST_BYTES_PER_UNIT + 1;

@unmanaged
export class Listing {
  scan!: Ref<Scan>;
  /** Of the next entry in the batch, or 0 behind the last. */
  next!: Address;
  position!: u64;
  name!: Bytes<typeof NAME_BYTES>;
}

/** `FILE_ID_FULL_DIR_INFORMATION` */
@unmanaged
class StoredEntry {
  /** 0 for the last of a batch. */
  bytesToNext!: u32;
  protected indexTimesAndSizes!: Bytes<52>;
  attributes!: u32;
  nameBytes!: u32;
  /** Of a reparse point. Other files have the size of their extended attributes here. */
  tag!: u32;
  inode!: u64;
  name!: Bytes;
}

/** At 0, or at an entry's `nextPosition`. */
export function beginListing(listing: Listing, directory: Handle, position: u64): Result {
  const scan = scanOf(directory);
  if (scan === null) return -ErrorCode.NoMemory;
  let result: Result = position === 0 || position < scan.batchPosition ? restart(scan) : 0;
  listing.scan = scan;
  listing.next = scan.hasBatch ? scan.batch : 0;
  listing.position = scan.batchPosition;
  while (result >= 0 && listing.position < position) {
    result = takeEntry(listing);
    if (result === 0) break;
  }
  return min<Result>(result, 0);
}

/** Gives 1, or 0 at the end. The entry's name lasts until the next call. */
export function readNextEntry(listing: Listing, entry: DirectoryEntry): Result {
  const address = takeEntry(listing);
  if (address <= 0) return address;
  const stored = recordAt<StoredEntry>(address as Address);
  const length = narrow(stored.name, stored.nameBytes / UNIT_BYTES, listing.name, NAME_BYTES - 1);
  if (length < 0) return length;
  store8(listing.name + (length as u64), 0);
  entry.name = listing.name;
  entry.inode = stored.inode;
  entry.hasType = true;
  entry.type = typeOfEntry(stored.attributes, stored.tag);
  entry.nextPosition = listing.position;
  return 1;
}

/** With a new handle, which is sure to see the directory as it is now. */
function restart(scan: Scan): Result {
  const handle = openEntry(scan.directory, textOf("."), OpenMode.Read | OpenMode.Directory);
  if (handle < 0) return handle;
  if (scan.handle !== 0) CloseHandle(scan.handle);
  scan.handle = handle as Handle;
  scan.hasBatch = false;
  scan.batchPosition = 0;
  return 0;
}

/** Gives its address, or 0 at the end. */
function takeEntry(listing: Listing): Result {
  const scan = listing.scan;
  if (listing.next === 0) {
    const outcome = addressOf(onStack<Outcome>());
    const kind = Information.IdFullDirectory;
    const status = NtQueryDirectoryFile(scan.handle, 0, 0, 0, outcome, scan.batch, BATCH_BYTES, kind, 0, 0, 0);
    scan.hasBatch = status >= 0;
    scan.batchPosition = listing.position;
    if ((status as u32) === STATUS_NO_MORE_FILES || (status as u32) === STATUS_NO_SUCH_FILE) return 0;
    if (status < 0) return resultOfStatus(status);
    listing.next = scan.batch;
  }
  const address = listing.next;
  const bytesToNext = recordAt<StoredEntry>(address).bytesToNext;
  listing.next = bytesToNext === 0 ? 0 : address + bytesToNext;
  listing.position += 1;
  return address as Result;
}

// Lists a directory. The system's listings can only go on or start again, and one that started again would miss entries
// if earlier ones had been removed. So a directory's *scan*, with the batch that was read last, lasts until its handle is
// closed. A position counts entries.

import { Bytes, Ref } from "../../../../model/abi/record";
import { Address, store8 } from "../../../intrinsics";
import { addressOf, onStack, recordAt } from "../../../support/records";
import { textOf } from "../../../support/text";
import { DirectoryEntry, ErrorCode, Handle, OpenMode, Result } from "../../types";
import { CloseHandle } from "../dlls/kernel32";
import { NtQueryDirectoryFile } from "../dlls/ntdll";
import { resultOfStatus } from "../errors";
import { MOST_BYTES_PER_UNIT, narrow, UNIT_BYTES } from "../wide-text";
import { Entry, findEntry } from "./entry";
import { inodeOf, uniqueIdOrZero } from "./identity";
import { Information, isUnknownRequest, Outcome, typeOfEntry } from "./information";
import { MOST_NAME_UNITS } from "./names";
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

/** `FILE_FULL_DIR_INFORMATION` */
@unmanaged
class StoredEntry {
  /** 0 for the last of a batch. */
  bytesToNext!: u32;
  protected indexTimesAndSizes!: Bytes<52>;
  attributes!: u32;
  nameBytes!: u32;
  /** Of a reparse point. Other files have the size of their extended attributes here. */
  tag!: u32;
  name!: Bytes;
}

/** `FILE_ID_FULL_DIR_INFORMATION`, which is the same up to the name. */
@unmanaged
class StoredEntryWithId {
  protected common!: Bytes<72>;
  id!: u64;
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
  const withId = recordAt<StoredEntryWithId>(address as Address);
  const lacksId = listing.scan.lacksIds;
  const length = narrow(
    lacksId ? stored.name : withId.name,
    stored.nameBytes / UNIT_BYTES,
    listing.name,
    NAME_BYTES - 1,
  );
  if (length < 0) return length;
  store8(listing.name + (length as u64), 0);
  entry.name = listing.name;
  const id: u64 = lacksId ? 0 : uniqueIdOrZero(withId.id);
  entry.inode = id !== 0 ? id : lookUpInode(listing.scan.directory, listing.name);
  entry.hasType = true;
  entry.type = typeOfEntry(stored.attributes, stored.tag);
  entry.nextPosition = listing.position;
  return 1;
}

/** For an entry that was listed without an ID. Some programs would take an inode number of 0 for a removed entry's. */
function lookUpInode(directory: Handle, name: Address): u64 {
  const found = onStack<Entry>();
  if (findEntry(found, directory, name, 0) < 0) return 0;
  const inode = inodeOf(found.handle);
  CloseHandle(found.handle);
  return inode;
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
    const status = readBatch(scan);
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

/** Gives an NTSTATUS. Some network file systems list no IDs. */
function readBatch(scan: Scan): i32 {
  const outcome = addressOf(onStack<Outcome>());
  const kind = scan.lacksIds ? Information.FullDirectory : Information.IdFullDirectory;
  const status = NtQueryDirectoryFile(scan.handle, 0, 0, 0, outcome, scan.batch, BATCH_BYTES, kind, 0, 0, 0);
  if (scan.lacksIds || !isUnknownRequest(resultOfStatus(status))) return status;
  scan.lacksIds = true;
  return readBatch(scan);
}

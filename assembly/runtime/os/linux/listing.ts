// Lists a directory.

import { Bytes } from "../../../model/abi/record";
import { Address } from "../../intrinsics";
import { recordAt } from "../../support/records";
import { DirectoryEntry, Handle, Result, Whence } from "../types";
import { seek } from "./files";
import { KernelType, translateType } from "./status";
import { fileCall } from "./system-calls";

/** Guests ask for 4 or 8 KB at a time, and what is read beyond that is read again. */
const BATCH_BYTES: u32 = 8192;

@unmanaged
export class Listing {
  directory!: Handle;
  /** What is left of the batch. */
  next!: Address;
  end!: Address;
  batch!: Bytes<typeof BATCH_BYTES>;
}

/** `linux_dirent64` */
@unmanaged
class KernelEntry {
  inode!: u64;
  nextOffset!: u64;
  bytes!: u16;
  type!: u8;
  name!: Bytes;
}

/** At 0, or at an entry's `nextPosition`. */
export function beginListing(listing: Listing, directory: Handle, position: u64): Result {
  listing.directory = directory;
  listing.next = 0;
  listing.end = 0;
  return seek(directory, position, Whence.Start);
}

/** Gives 1, or 0 at the end. The entry's name lasts until the next call. */
export function readNextEntry(listing: Listing, entry: DirectoryEntry): Result {
  if (listing.next === listing.end) {
    const size = fileCall(217, 61, listing.directory, listing.batch, BATCH_BYTES);
    if (size <= 0) return size;
    listing.next = listing.batch;
    listing.end = listing.batch + (size as u64);
  }
  const stored = recordAt<KernelEntry>(listing.next);
  listing.next += stored.bytes;
  entry.name = stored.name;
  entry.inode = stored.inode;
  entry.hasType = (stored.type as KernelType) !== KernelType.Unknown;
  entry.type = translateType(stored.type);
  entry.nextPosition = stored.nextOffset;
  return 1;
}

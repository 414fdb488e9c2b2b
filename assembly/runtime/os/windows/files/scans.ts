// Keeps the scan of each directory that is being listed (see listing.ts), and so also closes handles.

import { Bytes, Flag } from "../../../../model/abi/record";
import { Address, load64, store64 } from "../../../intrinsics";
import { addressOfField, recordAt, sizeOf } from "../../../support/records";
import { ErrorCode, Handle, Result } from "../../types";
import { HEAP_ZERO_MEMORY } from "../constants";
import {
  AcquireSRWLockExclusive,
  CloseHandle,
  GetProcessHeap,
  HeapAlloc,
  HeapFree,
  ReleaseSRWLockExclusive,
} from "../dlls/kernel32";
import { processState } from "../state";

export const BATCH_BYTES: u32 = 16384;

@unmanaged
export class Scan {
  /** The address of another directory's, or 0. */
  next!: Address;
  directory!: Handle;
  /** The one that is read, or 0 before the first listing. */
  handle!: Handle;
  hasBatch!: Flag;
  /** The file system has refused to list entries with their IDs. */
  lacksIds!: Flag;
  /** Of the batch's first entry. */
  batchPosition!: u64;
  batch!: Bytes<typeof BATCH_BYTES>;
}

/** Makes one if the directory has none. Null if there is no memory for that. */
export function scanOf(directory: Handle): Scan | null {
  const link = lockLinkTo(directory);
  if (load64(link) === 0) store64(link, HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, sizeOf<Scan>()));
  const address = load64(link);
  if (address !== 0) recordAt<Scan>(address).directory = directory;
  unlockScans();
  return address === 0 ? null : recordAt<Scan>(address);
}

export function closeFile(handle: Handle): Result {
  const link = lockLinkTo(handle);
  const address = load64(link);
  if (address !== 0) store64(link, recordAt<Scan>(address).next);
  unlockScans();
  if (address !== 0) {
    if (recordAt<Scan>(address).handle !== 0) CloseHandle(recordAt<Scan>(address).handle);
    HeapFree(GetProcessHeap(), 0, address);
  }
  return CloseHandle(handle) ? 0 : -ErrorCode.BadDescriptor;
}

/** Gives the word that holds the address of the directory's scan, or the 0 that ends the list. */
function lockLinkTo(directory: Handle): Address {
  const state = processState().files;
  AcquireSRWLockExclusive(addressOfField(state.scanLock));
  let link = addressOfField(state.scans);
  while (load64(link) !== 0 && recordAt<Scan>(load64(link)).directory !== directory)
    link = addressOfField(recordAt<Scan>(load64(link)).next);
  return link;
}

/** @inline */
function unlockScans(): void {
  ReleaseSRWLockExclusive(addressOfField(processState().files.scanLock));
}

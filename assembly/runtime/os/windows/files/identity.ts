// Tells files apart. A file may have an ID of 128 bits, one of 64, both or neither: an ID of all zeros says that the file
// system has none of that size, and one of all ones that this file has no unique one ([MS-FSCC] 2.1.9 and 2.1.10).

import { Bytes } from "../../../../model/abi/record";
import { load64, stackAllocate } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { Handle } from "../../types";
import { NtQueryVolumeInformationFile } from "../dlls/ntdll";
import { Information, Outcome, queryFile } from "./information";

const FS_VOLUME_INFORMATION: u32 = 1;
/** Odd, with its bits well mixed, so that IDs whose halves are both small numbers stay apart in 64 bits. */
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

export const enum Sameness {
  Different,
  Same,
  Unknown,
}

/** `FILE_ID_INFORMATION` */
@unmanaged
class Identity {
  volume!: u64;
  low!: u64;
  high!: u64;
}

/** `FILE_FS_VOLUME_INFORMATION`, with no room for the label. */
@unmanaged
class VolumeInformation {
  creationTime!: u64;
  serialNumber!: u32;
  protected label!: Bytes<12>;
}

export function compareOpenFiles(handle: Handle, otherHandle: Handle): Sameness {
  const one = onStack<Identity>();
  const other = onStack<Identity>();
  if (!readIdentity(handle, one) || !readIdentity(otherHandle, other)) return Sameness.Unknown;
  const isSame = one.volume === other.volume && one.low === other.low && one.high === other.high;
  return isSame ? Sameness.Same : Sameness.Different;
}

/** False also if that cannot be told. */
export function isSameOpenFile(handle: Handle, otherHandle: Handle): bool {
  return compareOpenFiles(handle, otherHandle) === Sameness.Same;
}

/** 0 if the file has no ID. The short one comes first here, since a listing shows that. */
export function inodeOf(handle: Handle): u64 {
  const shortId = shortIdOf(handle);
  if (shortId !== 0) return shortId;
  const identity = onStack<Identity>();
  return readLongId(handle, identity) ? identity.low + identity.high * SCATTER : 0;
}

/** Of 64 bits: 0 for one that means nothing. */
export function uniqueIdOrZero(id: u64): u64 {
  return id === u64.MAX_VALUE ? 0 : id;
}

/** 0 if the file system does not number its volumes. */
export function volumeOf(handle: Handle): u32 {
  const volume = onStack<VolumeInformation>();
  volume.serialNumber = 0;
  const outcome = addressOf(onStack<Outcome>());
  NtQueryVolumeInformationFile(handle, outcome, addressOf(volume), sizeOf<VolumeInformation>(), FS_VOLUME_INFORMATION);
  return volume.serialNumber;
}

function readIdentity(handle: Handle, identity: Identity): bool {
  if (readLongId(handle, identity)) return true;
  identity.volume = volumeOf(handle);
  identity.low = shortIdOf(handle);
  identity.high = 0;
  return identity.low !== 0;
}

function readLongId(handle: Handle, identity: Identity): bool {
  if (queryFile(handle, Information.Id, addressOf(identity), sizeOf<Identity>()) < 0) return false;
  return (identity.low | identity.high) !== 0 && (identity.low & identity.high) !== u64.MAX_VALUE;
}

function shortIdOf(handle: Handle): u64 {
  const id = stackAllocate(8);
  return queryFile(handle, Information.Internal, id, 8) < 0 ? 0 : uniqueIdOrZero(load64(id));
}

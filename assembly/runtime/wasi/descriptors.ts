// The guest's table of descriptors. Its numbers are its own, so it can name no descriptor that the process inherited
// or that the runtime opened for itself.

import { wasiState } from "../instance";
import { Address, load32, load64, store32, store64 } from "../intrinsics";
import { openRoom } from "../room";
import { close } from "./kernel";
import { State } from "./state";

/** The standard streams come before it. */
export const FIRST_GRANT: u32 = 3;
/** Far above Linux's usual limit on open files. Unused entries cost only address space. */
export const MOST_DESCRIPTORS: u32 = 1 << 16;

/** Bits, so that a call can name the kinds that it accepts. */
export const enum Kind {
  Closed = 0,
  /** One of the process's standard streams. Whatever is behind it, the guest can only read or only write it. */
  Stream = 1,
  File = 2,
  Directory = 4,
  Any = 7,
}

/** WASI's `fdflags`. */
export const enum DescriptorFlag {
  Append = 1,
  DataSync = 2,
  NonBlocking = 4,
  ReadSync = 8,
  Sync = 16,
  All = 31,
}

// Of WASI's rights, these two choose how a file is opened. The others are reported but, as in wasmtime, bind nobody.
export const RIGHT_TO_READ: u32 = 1 << 1;
export const RIGHT_TO_WRITE: u32 = 1 << 6;
/** A read-only directory passes this one on, so that a guest which asks only for what it can get still shows its intent. */
export const RIGHT_TO_ALLOCATE: u32 = 1 << 8;

@unmanaged
export class Descriptor {
  kind!: u32;
  host!: i32;
  flags!: u32;
  /** `RIGHT_TO_READ` and `RIGHT_TO_WRITE`. */
  access!: u32;
  /** The address of a preopened directory's `DirectoryGrant`, or 0. */
  grant!: u64;
  /** Where the last listing of a directory stopped: the guest's cookie, and the kernel's offset for it. */
  cookie!: u64;
  cookieOffset!: u64;
  /** It is a read-only grant, or was opened in one. */
  isReadOnly!: u64;
  /** Of the granted directory that it is, or was opened in. */
  rootInode!: u64;
}

/** From the `State`. */
export function offsetOfDescriptor(number: u32): u64 {
  return offsetof<State>() + (number as u64) * offsetof<Descriptor>();
}

export function descriptorAt(instance: Address, number: u32): Address {
  return wasiState(instance) + offsetOfDescriptor(number);
}

function highestNumber(instance: Address): u32 {
  return load64(wasiState(instance) + offsetof<State>("highestNumber")) as u32;
}

/** The `Descriptor` with a number if it is of one of the `kinds`, or 0. */
export function findDescriptor(instance: Address, number: u32, kinds: Kind): Address {
  if (number > highestNumber(instance)) return 0;
  const descriptor = descriptorAt(instance, number);
  return kindOf(descriptor) & kinds ? descriptor : 0;
}

export function kindOf(descriptor: Address): Kind {
  return load32(descriptor + offsetof<Descriptor>("kind"));
}

export function hostOf(descriptor: Address): i32 {
  return load32(descriptor + offsetof<Descriptor>("host"));
}

export function flagsOf(descriptor: Address): u32 {
  return load32(descriptor + offsetof<Descriptor>("flags"));
}

export function accessOf(descriptor: Address): u32 {
  return load32(descriptor + offsetof<Descriptor>("access"));
}

export function grantOf(descriptor: Address): Address {
  return load64(descriptor + offsetof<Descriptor>("grant"));
}

export function isReadOnly(descriptor: Address): bool {
  return load64(descriptor + offsetof<Descriptor>("isReadOnly")) !== 0;
}

export function rootInodeOf(descriptor: Address): u64 {
  return load64(descriptor + offsetof<Descriptor>("rootInode"));
}

/** Notes what a descriptor has from the grant that it lies in. */
export function setOrigin(descriptor: Address, rootInode: u64, isReadOnly: bool): void {
  store64(descriptor + offsetof<Descriptor>("rootInode"), rootInode);
  store64(descriptor + offsetof<Descriptor>("isReadOnly"), u64(isReadOnly));
}

/** The lowest free number, or `MOST_DESCRIPTORS`. */
export function freeNumber(instance: Address): u32 {
  const candidate = wasiState(instance) + offsetof<State>("firstCandidate");
  let number = load64(candidate) as u32;
  while (findDescriptor(instance, number, Kind.Any) !== 0) number++;
  store64(candidate, number);
  if (number <= highestNumber(instance) || number === MOST_DESCRIPTORS) return number;
  if (!openRoom(wasiState(instance), offsetOfDescriptor(number), offsetOfDescriptor(number + 1)))
    return MOST_DESCRIPTORS;
  store64(wasiState(instance) + offsetof<State>("highestNumber"), number);
  return number;
}

export function setDescriptor(descriptor: Address, kind: Kind, host: i32, access: u32, flags: u32): void {
  store32(descriptor + offsetof<Descriptor>("kind"), kind);
  store32(descriptor + offsetof<Descriptor>("host"), host);
  store32(descriptor + offsetof<Descriptor>("flags"), flags);
  store32(descriptor + offsetof<Descriptor>("access"), access);
  store64(descriptor + offsetof<Descriptor>("grant"), 0);
  store64(descriptor + offsetof<Descriptor>("cookie"), 0);
  store64(descriptor + offsetof<Descriptor>("cookieOffset"), 0);
  setOrigin(descriptor, 0, false);
}

/** Leaves the host's descriptor open. */
export function releaseNumber(instance: Address, number: u32): void {
  store32(descriptorAt(instance, number) + offsetof<Descriptor>("kind"), Kind.Closed);
  const candidate = wasiState(instance) + offsetof<State>("firstCandidate");
  store64(candidate, min<u64>(load64(candidate), number));
}

/** The standard streams stay open, so that a trap's report has its way out and no file can take their place. */
export function closeHost(descriptor: Address): i64 {
  return kindOf(descriptor) === Kind.Stream ? 0 : close(hostOf(descriptor));
}

export function closeAll(instance: Address): void {
  for (let number: u32 = 0; number <= highestNumber(instance); number++) {
    const descriptor = findDescriptor(instance, number, Kind.Any);
    if (descriptor !== 0) closeHost(descriptor);
  }
}

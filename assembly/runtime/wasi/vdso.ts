// Finds `clock_gettime` in the vDSO, the small shared library that the kernel maps into every process. It reads a clock
// with no system call. See vdso(7), and chapter 5 of the System V ABI.

import { Address, isArm64, load16, load32, load64, stackAllocate } from "../intrinsics";
import { read } from "../linux";
import { behindPrefix, textLength, textOf } from "../text";
import { AT_FDCWD, close, O_RDONLY, openAt } from "./kernel";

/** No code lies at this address. */
export const NO_VDSO: Address = 1;

const AT_SYSINFO_EHDR: u64 = 33;
/** Linux has room for fewer than half of so many. */
const AUXILIARY_VECTOR_BYTES: u32 = 1024;
const PAIR_BYTES: u64 = 16;

// Offsets in the file's header, in a segment's header and in a symbol.
const FIRST_SEGMENT: u64 = 32;
const SEGMENT_COUNT: u64 = 56;
const SEGMENT_OFFSET: u64 = 8;
const SEGMENT_ADDRESS: u64 = 16;
const SEGMENT_BYTES: u64 = 56;
const SYMBOL_VALUE: u64 = 8;
const SYMBOL_BYTES: u64 = 24;

const PT_LOAD: u32 = 1;
const PT_DYNAMIC: u32 = 2;
const DT_HASH: u64 = 4;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_GNU_HASH: u64 = 0x6fff_fef5;

/** The auxiliary vector and the dynamic section are both pairs of a tag and a value, up to the tag 0. */
function lookUp(pairs: Address, tag: u64): u64 {
  for (let pair = pairs; load64(pair) !== 0; pair += PAIR_BYTES) if (load64(pair) === tag) return load64(pair + 8);
  return 0;
}

function findSegment(image: Address, type: u32): Address {
  const first = image + load64(image + FIRST_SEGMENT);
  for (let i: u64 = 0; i < (load16(image + SEGMENT_COUNT) as u64); i++) {
    if (load32(first + i * SEGMENT_BYTES) === type) return first + i * SEGMENT_BYTES;
  }
  return 0;
}

/** A kernel has one kind of hash table or both. In GNU's, the last symbol ends the chain that starts last. */
function countSymbols(dynamic: Address, bias: u64): u64 {
  if (lookUp(dynamic, DT_HASH) !== 0) return load32(bias + lookUp(dynamic, DT_HASH) + 4);
  const table = bias + lookUp(dynamic, DT_GNU_HASH);
  const buckets = table + 16 + load32(table + 8) * 8;
  const chains = buckets + load32(table) * 4;
  let last: u32 = 0;
  for (let bucket = buckets; bucket < chains; bucket += 4) last = max(last, load32(bucket));
  while (last !== 0 && !(load32(chains + (last - load32(table + 4)) * 4) & 1)) last++;
  return last + 1;
}

/** Or `NO_VDSO`. */
export function findClockCode(auxiliaryVector: Address): Address {
  const image = lookUp(auxiliaryVector, AT_SYSINFO_EHDR);
  if (image === 0) return NO_VDSO;
  const loaded = findSegment(image, PT_LOAD);
  const bias = image + load64(loaded + SEGMENT_OFFSET) - load64(loaded + SEGMENT_ADDRESS);
  const dynamic = image + load64(findSegment(image, PT_DYNAMIC) + SEGMENT_OFFSET);
  const first = bias + lookUp(dynamic, DT_SYMTAB);
  const end = first + countSymbols(dynamic, bias) * SYMBOL_BYTES;
  for (let symbol = first; symbol < end; symbol += SYMBOL_BYTES) {
    const name = bias + lookUp(dynamic, DT_STRTAB) + load32(symbol);
    const rest = behindPrefix(name, isArm64() ? "__kernel_clock_gettime" : "__vdso_clock_gettime");
    if (rest === name + textLength(name)) return bias + load64(symbol + SYMBOL_VALUE);
  }
  return NO_VDSO;
}

/** For a library, which never sees the initial stack. */
export function findClockCodeInProc(): Address {
  const file = openAt(AT_FDCWD, textOf("/proc/self/auxv"), O_RDONLY);
  if (file < 0) return NO_VDSO;
  const vector = stackAllocate(AUXILIARY_VECTOR_BYTES);
  const size = read(file as i32, vector, AUXILIARY_VECTOR_BYTES);
  close(file as i32);
  const isWhole = size >= (PAIR_BYTES as i64) && load64(vector + (size as u64) - PAIR_BYTES) === 0;
  return isWhole ? findClockCode(vector) : NO_VDSO;
}

// Finds `clock_gettime` in the vDSO, the small shared library that the kernel maps into every process. It reads a clock
// with no system call. See vdso(7), and chapter 5 of the System V ABI.

import { Bytes, Items } from "../../../model/abi/record";
import { Address, isArm64, load32, load64, stackAllocate } from "../../intrinsics";
import { recordAt } from "../../support/records";
import { behindPrefix, textLength, textOf } from "../../support/text";
import { closeFile } from "./files";
import { AT_FDCWD, O_RDONLY, openAt } from "./open";
import { fileCall } from "./system-calls";

/** No code lies at this address. */
export const NO_VDSO: Address = 1;

const AT_SYSINFO_EHDR: u64 = 33;
/** Linux has room for fewer than half of so many. */
const AUXILIARY_VECTOR_BYTES: u32 = 1024;
const PAIR_BYTES: u64 = 16;

const PT_LOAD: u32 = 1;
const PT_DYNAMIC: u32 = 2;
const DT_HASH: u64 = 4;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_GNU_HASH: u64 = 0x6fff_fef5;

@unmanaged
class FileHeader {
  protected identity!: Bytes<32>;
  segmentsOffset!: u64;
  protected sectionsAndSizes!: Bytes<16>;
  segmentCount!: u16;
}

@unmanaged
class SegmentHeader {
  type!: u32;
  offset!: u64;
  address!: u64;
  protected sizes!: Bytes<32>;
}

@unmanaged
class DynamicSymbol {
  nameOffset!: u32;
  value!: u64;
  protected size!: u64;
}

/** The auxiliary vector and the dynamic section are both pairs of a tag and a value, up to the tag 0. */
function lookUp(pairs: Address, tag: u64): u64 {
  for (let pair = pairs; load64(pair) !== 0; pair += PAIR_BYTES) if (load64(pair) === tag) return load64(pair + 8);
  return 0;
}

/** The vDSO has both the types that are asked for. */
function findSegment(image: Address, type: u32): SegmentHeader {
  const header = recordAt<FileHeader>(image);
  const segments = recordAt<Items<SegmentHeader>>(image + header.segmentsOffset);
  let index: u32 = 0;
  while (index + 1 < (header.segmentCount as u32) && segments[index].type !== type) index++;
  return segments[index];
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
  const bias = image + loaded.offset - loaded.address;
  const dynamic = image + findSegment(image, PT_DYNAMIC).offset;
  const symbols = recordAt<Items<DynamicSymbol>>(bias + lookUp(dynamic, DT_SYMTAB));
  for (let i: u64 = 0, count = countSymbols(dynamic, bias); i < count; i++) {
    const name = bias + lookUp(dynamic, DT_STRTAB) + symbols[i].nameOffset;
    const rest = behindPrefix(name, isArm64() ? "__kernel_clock_gettime" : "__vdso_clock_gettime");
    if (rest === name + textLength(name)) return bias + symbols[i].value;
  }
  return NO_VDSO;
}

/** For a library, which never sees the initial stack. */
export function findClockCodeInProc(): Address {
  const file = openAt(AT_FDCWD, textOf("/proc/self/auxv"), O_RDONLY);
  if (file < 0) return NO_VDSO;
  const vector = stackAllocate(AUXILIARY_VECTOR_BYTES);
  const size = fileCall(0, 63, file, vector, AUXILIARY_VECTOR_BYTES);
  closeFile(file as i32);
  const isWhole = size >= (PAIR_BYTES as i64) && load64(vector + (size as u64) - PAIR_BYTES) === 0;
  return isWhole ? findClockCode(vector) : NO_VDSO;
}

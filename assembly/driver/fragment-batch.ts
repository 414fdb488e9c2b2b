// The form in which the fragments of consecutive functions pass from one instance of the compiler to another: a header,
// then the fragments as they are.

import { Fragment, padded, Relocation } from "../backend/machine/fragment";
import { OriginReader } from "../backend/machine/origin-table";
import { Module } from "../frontend/wasm/module/module";
import { Stub, SymbolId, SymbolKind, symbolIndex, symbolKind } from "../model/abi/symbol";
import { ByteWriter } from "../support/byte-writer";
import { Digest } from "../support/digest";
import { FailureKind, fail, takeFailure } from "../support/failure";
import { MOST_LIST_BYTES } from "../support/list-limit";
import { CompiledModule } from "./compiled-module";
import { runtimeModule } from "./runtime-library";

/** No relocation patches more than this. */
const FIELD_BYTES: i32 = 4;

const origins = new OriginReader();

@unmanaged
class BatchHeader {
  /** Of all that follows it. */
  checksum!: u64;
  /** See fingerprint.ts. */
  fingerprint!: u64;
  first!: i32;
  count!: i32;
}

function checksumOf(batch: usize, size: i32): u64 {
  const skipped = offsetof<BatchHeader>("fingerprint") as i32;
  return new Digest().add(batch + skipped, size - skipped).value;
}

/** The functions must have been compiled. */
export function writeBatch(
  writer: ByteWriter,
  compiled: CompiledModule,
  fingerprint: u64,
  first: i32,
  count: i32,
): void {
  let size = offsetof<BatchHeader>() as u64;
  for (let i = first; i < first + count; i++) size += compiled.fragment(i)!.byteSize;
  if (size > (MOST_LIST_BYTES as u64)) {
    fail(FailureKind.Usage, "these functions' fragments take 256 MiB or more; export fewer at a time");
    return;
  }
  const batch = writer.extend(size as i32);
  let cursor = batch + offsetof<BatchHeader>();
  for (let i = first; i < first + count; i++) {
    const fragment = compiled.fragment(i)!;
    memory.copy(cursor, changetype<usize>(fragment), fragment.byteSize);
    cursor += fragment.byteSize;
  }
  const header = changetype<BatchHeader>(batch);
  header.fingerprint = fingerprint;
  header.first = first;
  header.count = count;
  header.checksum = checksumOf(batch, size as i32);
}

/** Adopts all of a batch's fragments, or fails and adopts none. */
export function readBatch(compiled: CompiledModule, fingerprint: u64, start: usize, size: i32): void {
  const header = changetype<BatchHeader>(start);
  const isIntact = size >= (offsetof<BatchHeader>() as i32) && header.checksum === checksumOf(start, size);
  if (isIntact && header.fingerprint !== fingerprint) {
    fail(
      FailureKind.Usage,
      "these fragments were compiled for another module, with other options, or by another build of Gyre",
    );
  } else if (!isIntact || !isWellFormed(header, start + size, compiled.module)) {
    fail(FailureKind.Usage, "these fragments are damaged; pass the exported bytes whole and unchanged");
  } else {
    let cursor = start + offsetof<BatchHeader>();
    for (let i = 0; i < header.count; i++, cursor += changetype<Fragment>(cursor).byteSize) {
      compiled.adopt(header.first + i, changetype<Fragment>(cursor));
    }
  }
}

/** Whether the linker can follow everything in the batch without leaving its memory. */
function isWellFormed(header: BatchHeader, end: usize, module: Module): bool {
  if (header.first < 0 || header.count < 0 || header.count > module.functionCount - header.first) return false;
  let cursor = changetype<usize>(header) + offsetof<BatchHeader>();
  for (let i = 0; i < header.count; i++) {
    const fragment = changetype<Fragment>(cursor);
    if (!fitsIn(fragment, end - cursor) || !hasKnownOrigins(fragment, header.first + i, module)) return false;
    for (let j = 0; j < fragment.relocationCount; j++) {
      const relocation = fragment.relocation(j);
      if (relocation.offset > fragment.codeSize - FIELD_BYTES || !exists(relocation.symbol, module)) return false;
    }
    cursor += fragment.byteSize;
  }
  return cursor === end;
}

function fitsIn(fragment: Fragment, room: usize): bool {
  if (room < offsetof<Fragment>()) return false;
  const tablesSize = fragment.sideTablesSize;
  if ((fragment.relocationCount | fragment.codeSize | tablesSize) < 0 || tablesSize !== padded(tablesSize))
    return false;
  const relocationBytes = (fragment.relocationCount as u64) * (offsetof<Relocation>() as u64);
  const size = relocationBytes + (fragment.codeSize as u64) + (tablesSize as u64);
  return size <= (((room - offsetof<Fragment>()) & ~3) as u64) && fragment.hasRequiredTables;
}

/** The linker looks up the bodies that they lie in. */
function hasKnownOrigins(fragment: Fragment, functionIndex: i32, module: Module): bool {
  if (!origins.open(fragment)) return true;
  if (takeFailure() || functionIndex < module.importedFunctionCount) return false;
  for (let i = 0; i < origins.bodies.length; i++) {
    const inlined = origins.bodies.at(i).functionIndex;
    if (inlined < module.importedFunctionCount || inlined >= module.functionCount) return false;
  }
  return true;
}

function exists(symbol: SymbolId, module: Module): bool {
  const index = symbolIndex(symbol);
  switch (symbolKind(symbol)) {
    case SymbolKind.Function:
      return index < module.functionCount;
    case SymbolKind.RuntimeFunction:
      return index >= runtimeModule().importedFunctionCount && index < runtimeModule().functionCount;
    case SymbolKind.Stub:
      return index < Stub.Count;
    case SymbolKind.Counter:
      return module.counters !== null && index < module.counters!.count;
    case SymbolKind.Instance:
      return true;
    default:
      return symbolKind(symbol) === SymbolKind.RuntimeData;
  }
}

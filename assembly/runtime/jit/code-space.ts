// Room for a JIT's code. Each room's size is a power of two, and a chunk has rooms of one size, so any address in it leads
// to the room's start, and from there to its record. Chunks are writable only while they are filled, and then not executable.

import { Address, load64, store64, synchronizeCode } from "../intrinsics";
import { protectPages, reservePages } from "../os/index";
import { LARGEST_PAGE_BYTES, Protection } from "../os/types";
import { moveBytes } from "../support/bytes";
import { lock, unlock } from "../support/lock";
import { addressOf, addressOfField, recordAt } from "../support/records";
import { giveBack, logarithmOf } from "./pool";
import { Code, Jit, tablesOf } from "./records";

/** Costs only address space. */
export const CODE_SPACE_BYTES: u64 = 1 << 30;
const CHUNK_BYTES: u64 = LARGEST_PAGE_BYTES;
/** Holds the record's address, and keeps the code aligned. */
const HEADER_BYTES: u64 = 16;
/** So many JITs at a time can have their code near their host's. */
const NEAR_SPACES: u64 = 8;

/**
 * Tries the addresses just below the host's code, where no heap grows. Processors predict a branch that goes far more
 * slowly: by a nanosecond, on AMD's, for each call between C and a tree. Gives 0 on failure.
 */
export function reserveCodeSpace(hostCode: Address): Address {
  for (let below: u64 = 1; below <= NEAR_SPACES && below < hostCode / CODE_SPACE_BYTES; below++) {
    const start = reservePages((hostCode / CODE_SPACE_BYTES - below) * CODE_SPACE_BYTES, CODE_SPACE_BYTES);
    if (start !== 0) return start;
  }
  return reservePages(0, CODE_SPACE_BYTES);
}

/** Gives code that has its size an address. Any thread may. False if the space is full. */
export function findRoom(code: Code): bool {
  const jit = code.jit;
  const logarithm = logarithmOf(HEADER_BYTES + code.size);
  lock(addressOfField(jit.lock));
  const free = jit.freeRooms[logarithm];
  if (free !== null) jit.freeRooms[logarithm] = free.next;
  code.address = free !== null ? free.address : newRoom(jit, logarithm);
  if (code.address !== 0) jit.codeBytes += code.size;
  unlock(addressOfField(jit.lock));
  giveBack(jit, addressOf(free));
  return code.address !== 0;
}

/** The record stays behind, to stand for the room. */
export function freeRoom(code: Code): void {
  const jit = code.jit;
  const logarithm = logarithmOf(HEADER_BYTES + code.size);
  lock(addressOfField(jit.lock));
  code.next = jit.freeRooms[logarithm];
  jit.freeRooms[logarithm] = code;
  jit.codeBytes -= code.size;
  unlock(addressOfField(jit.lock));
}

/** Its neighbours cannot run meanwhile, so only the thread that runs them may do this. False if the system refuses. */
export function fillRoom(code: Code, bytes: Address): bool {
  const room = code.address - HEADER_BYTES;
  const first = room - ((room - code.jit.codeStart) & (CHUNK_BYTES - 1));
  const span = (code.address + code.size - first + CHUNK_BYTES - 1) & -CHUNK_BYTES;
  if (protectPages(first, span, Protection.ReadWrite) !== 0) return false;
  store64(room, addressOf(code));
  moveBytes(code.address, bytes, code.size);
  synchronizeCode(code.address, code.address + code.size);
  return protectPages(first, span, Protection.ReadExecute) === 0;
}

/** For an address inside a piece that is in use. */
export function codeAt(jit: Jit, address: Address): Code {
  const offset = address - jit.codeStart;
  const chunk = tablesOf(jit).chunks[offset / CHUNK_BYTES] as u64;
  const run = chunk & -CHUNK_BYTES;
  return recordAt<Code>(load64(jit.codeStart + run + ((offset - run) & -((1 as u64) << (chunk - run)))));
}

export function isInCodeSpace(jit: Jit, address: Address): bool {
  return address - jit.codeStart < CODE_SPACE_BYTES;
}

function newRoom(jit: Jit, logarithm: u64): Address {
  const bytes = (1 as u64) << logarithm;
  let offset = jit.nextRooms[logarithm];
  if (offset % CHUNK_BYTES === 0) {
    offset = jit.codeTop - jit.codeStart;
    const end = offset + max(bytes, CHUNK_BYTES);
    if (end > CODE_SPACE_BYTES) return 0;
    for (let at = offset; at < end; at += CHUNK_BYTES)
      tablesOf(jit).chunks[at / CHUNK_BYTES] = (offset + logarithm) as u32;
    jit.codeTop = jit.codeStart + end;
  }
  jit.nextRooms[logarithm] = offset + bytes;
  return jit.codeStart + offset + HEADER_BYTES;
}

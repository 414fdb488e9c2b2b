// Storage for everything that lives only while one function is compiled. Allocation bumps a pointer and hands out
// zeroed memory, so a record's fields start as 0, false or null. Records never move.

/** Larger chunks mean fewer refills; smaller ones leave less unused behind a small function. */
const CHUNK_BYTES: usize = 256 << 10;
/** Wasm allows any address. Fewer bytes to clear and to cache outweigh the odd 64-bit field across a cache line. */
const ALIGNMENT: usize = 4;

@unmanaged
class Chunk {
  previous: Chunk | null;
  capacity: usize;

  get start(): usize {
    return changetype<usize>(this) + offsetof<Chunk>();
  }
}

let current: Chunk | null = null;
let cursor: usize = 0;
let limit: usize = 0;
let resets: u32 = 0;

function allocateInNewChunk(bytes: usize): usize {
  const capacity = max(bytes, CHUNK_BYTES);
  const chunk = changetype<Chunk>(heap.alloc(offsetof<Chunk>() + capacity));
  chunk.previous = current;
  chunk.capacity = capacity;
  memory.fill(chunk.start, 0, capacity);
  current = chunk;
  cursor = chunk.start + bytes;
  limit = chunk.start + capacity;
  return chunk.start;
}

/** @inline */
export function allocateBytes(size: usize): usize {
  const bytes = (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  const start = cursor;
  if (bytes > limit - start) return allocateInNewChunk(bytes);
  cursor = start + bytes;
  return start;
}

/** @inline */
export function allocate<T>(trailingBytes: usize = 0): T {
  return changetype<T>(allocateBytes(offsetof<T>() + trailingBytes));
}

/** Records last for as long as this stays the same. */
export function arenaGeneration(): u32 {
  return resets;
}

/** Frees every record. The first chunk stays, so that most functions never reach the heap. */
export function resetArena(): void {
  resets++;
  let chunk = current;
  if (!chunk) return;
  let used = cursor - chunk.start;
  let previous = chunk.previous;
  while (previous) {
    heap.free(changetype<usize>(chunk));
    chunk = previous;
    used = chunk.capacity;
    previous = chunk.previous;
  }
  memory.fill(chunk.start, 0, used);
  current = chunk;
  cursor = chunk.start;
  limit = cursor + chunk.capacity;
}

/** @inline The first value of a collected object's field that points into the arena, and is set before each use. */
export function unset<T>(): T {
  return changetype<T>(0);
}

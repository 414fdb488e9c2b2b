// Storage for everything that lives only while one function is compiled. Allocation bumps a pointer and hands out
// zeroed memory, so a record's fields start as 0, false or null. Records never move.
//
// What only the builder of a graph needs is scaffolding. It has a region of its own, so that the nodes lie close
// together, and a large function's passes can reuse the memory.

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

/** The heap rounds a request up, and so would not put a chunk in the hole that another has left. */
let spares: Chunk | null = null;

function obtain(capacity: usize): Chunk {
  const isSpare = spares !== null && capacity === CHUNK_BYTES;
  const chunk = isSpare ? spares! : changetype<Chunk>(heap.alloc(offsetof<Chunk>() + capacity));
  if (isSpare) spares = chunk.previous;
  chunk.capacity = capacity;
  return chunk;
}

function retire(chunk: Chunk): void {
  if (chunk.capacity === CHUNK_BYTES) {
    chunk.previous = spares;
    spares = chunk;
  } else {
    heap.free(changetype<usize>(chunk));
  }
}

@unmanaged
class Region {
  private current: Chunk | null;
  private cursor: usize;
  private limit: usize;

  @inline
  take(size: usize): usize {
    const bytes = (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    const start = this.cursor;
    if (bytes > this.limit - start) return this.takeFromNewChunk(bytes);
    this.cursor = start + bytes;
    return start;
  }

  /** The first chunk stays, so that most functions never reach the heap. */
  reset(): void {
    let chunk = this.current;
    if (!chunk) return;
    let used = this.cursor - chunk.start;
    for (let previous = chunk.previous; previous !== null; previous = chunk.previous) {
      retire(chunk);
      chunk = previous;
      used = chunk.capacity;
    }
    if (used > 0) memory.fill(chunk.start, 0, used);
    this.enter(chunk, 0);
  }

  private takeFromNewChunk(bytes: usize): usize {
    const capacity = max(bytes, CHUNK_BYTES);
    const chunk = obtain(capacity);
    chunk.previous = this.current;
    memory.fill(chunk.start, 0, capacity);
    this.enter(chunk, bytes);
    return chunk.start;
  }

  private enter(chunk: Chunk, used: usize): void {
    this.current = chunk;
    this.cursor = chunk.start + used;
    this.limit = chunk.start + chunk.capacity;
  }
}

const RECORDS: usize = memory.data(offsetof<Region>() as i32);
const SCAFFOLDING: usize = memory.data(offsetof<Region>() as i32);

let resets: u32 = 0;

/** @inline */
export function allocateBytes(size: usize): usize {
  return changetype<Region>(RECORDS).take(size);
}

/** @inline */
export function allocate<T>(trailingBytes: usize = 0): T {
  return changetype<T>(allocateBytes(offsetof<T>() + trailingBytes));
}

/** @inline It lasts until a graph is finished. */
export function allocateScaffolding<T>(trailingBytes: usize = 0): T {
  return changetype<T>(changetype<Region>(SCAFFOLDING).take(offsetof<T>() + trailingBytes));
}

export function dropScaffolding(): void {
  changetype<Region>(SCAFFOLDING).reset();
}

/** Records last for as long as this stays the same. */
export function arenaGeneration(): u32 {
  return resets;
}

/** Frees every record. */
export function resetArena(): void {
  resets++;
  changetype<Region>(RECORDS).reset();
  dropScaffolding();
  while (spares) heap.free(changetype<usize>(obtain(CHUNK_BYTES)));
}

/** @inline The first value of a collected object's field that points into the arena, and is set before each use. */
export function unset<T>(): T {
  return changetype<T>(0);
}

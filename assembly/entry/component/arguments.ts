// Lists and strings on their way in. The host asks for room, and it is freed when the call has made its result.

const blocks: usize[] = [];

/** The canonical ABI's allocator. The heap's alignment of 16 satisfies any request. */
export function cabi_realloc(oldStart: usize, oldSize: usize, _alignment: usize, size: usize): usize {
  const start = heap.alloc(size);
  memory.copy(start, oldStart, min(oldSize, size));
  blocks.push(start);
  return start;
}

export function freeArguments(): void {
  while (blocks.length > 0) heap.free(blocks.pop());
}

export function liftString(start: usize, size: usize): string {
  return String.UTF8.decodeUnsafe(start, size);
}

/** The compiler counts in `i32`, and anything larger is as much too large as its maximum. */
export function liftCount(count: u32): i32 {
  return min<u32>(count, i32.MAX_VALUE) as i32;
}

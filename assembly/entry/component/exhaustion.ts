// What the allocator calls when memory has run out. It cannot return without any, so the call traps, and the host
// asks afterwards whether this was why.

let isExhausted: bool = false;

export function noteOutOfMemory(): void {
  isExhausted = true;
}

export function ranOutOfMemory(): bool {
  return isExhausted;
}

// Shrinks a list of lines, bytes or words by leaving out ever shorter runs of them.

/** Up to this length, a run is tried at every place: a short one is only valid to remove if it is whole. */
const SHORT_RUN = 6;

export async function shrink<T>(items: T[], seconds: number, fails: (items: T[]) => Promise<boolean>): Promise<T[]> {
  const deadline = Date.now() + 1000 * seconds;
  let smallest = items;
  for (let before = Number.POSITIVE_INFINITY; smallest.length < before; ) {
    before = smallest.length;
    for (let length = before >> 1; length > 0; length = length > SHORT_RUN ? ((2 * length + 1) / 3) | 0 : length - 1) {
      for (let start = 0; start + length <= smallest.length; ) {
        if (Date.now() >= deadline) return smallest;
        const candidate = smallest.toSpliced(start, length);
        if (await fails(candidate)) smallest = candidate;
        else start += length > SHORT_RUN ? length >> 1 : 1;
      }
    }
  }
  return smallest;
}

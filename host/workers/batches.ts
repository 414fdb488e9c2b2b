// Shares a module's functions out among threads. Each thread cuts them into the same batches, and takes the next batch
// by a counter that all of them share.

/** Smaller batches leave less for the last thread to finish alone; larger ones cost fewer calls and messages. */
const BATCH_BYTES = 64 << 10;
/** What a function costs besides its body, in bytes of body. */
const FUNCTION_BYTES = 16;

export interface Batch {
  first: number;
  count: number;
  weight: number;
}

/** Runs of functions, in order. */
export function batchesOf(functionSizes: Uint32Array): Batch[] {
  const batches: Batch[] = [];
  let open: Batch | undefined;
  for (let index = 0; index < functionSizes.length; index++) {
    const weight = (functionSizes[index] as number) + FUNCTION_BYTES;
    if (!open || open.weight + weight > BATCH_BYTES) {
      open = { first: index, count: 0, weight: 0 };
      batches.push(open);
    }
    open.count++;
    open.weight += weight;
  }
  return batches;
}

/** The batches that this thread gets, the heaviest first. */
export function* claim(batches: readonly Batch[], counter: Int32Array): Generator<Batch> {
  const ordered = batches.toSorted((a, b) => b.weight - a.weight);
  for (let batch = ordered[Atomics.add(counter, 0, 1)]; batch; batch = ordered[Atomics.add(counter, 0, 1)]) yield batch;
}

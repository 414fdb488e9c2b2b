// Writes and reads profiles as docs/profiles.md describes them, without the compiler.

export type Counts = Map<number, bigint>;

export const target = (index: number, calls: number) => (1n << 63n) | (BigInt(index) << 40n) | BigInt(calls);

/** `counts` ascend by counter. */
export function recordOf(header: string, counts: Counts): string {
  let text = header;
  let last = 0;
  for (const [counter, count] of counts) {
    text += ` ${(counter - last).toString(16)}:${count.toString(16)}`;
    last = counter;
  }
  let checksum = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) checksum = BigInt.asUintN(64, (checksum ^ BigInt(byte)) * 0x100000001b3n);
  return `${text}=${checksum.toString(16)}\n`;
}

export const headerOf = (profile: string) => /^gyre-profile 1 [0-9a-f]{16}/.exec(profile)[0];

export function countsOf(record: string): Counts {
  let counter = 0;
  const counts: Counts = new Map();
  for (const [, distance, count] of record.matchAll(/ (\w+):(\w+)/g)) {
    counter += Number.parseInt(distance, 16);
    counts.set(counter, BigInt(`0x${count}`));
  }
  return counts;
}

/** The bytes of a module's function bodies, each of which has a counter. */
export function bodyBytesOf(module: Uint8Array): number[] {
  let at = 8;
  const number = () => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = module[at++];
      value |= (byte & 0x7f) << shift;
    }
    return value;
  };
  const take = () => {
    const size = number();
    at += size;
    return [...module.subarray(at - size, at)];
  };
  while (module[at++] !== 10) take();
  number();
  return Array.from({ length: number() }, take).flat();
}

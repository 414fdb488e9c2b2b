// Which generator a seed goes to.

/** `share` is how many of a round's seeds a generator gets: the slower, the fewer. */
export type Generators<T> = Record<string, { share: number; generate: (seed: number) => T | Promise<T> }>;

/** A prime, so that a round's seeds visit each of its places once, and any stretch of them has the whole mixture. */
const STRIDE = 1_000_847;

export function generatorFor<T>(
  generators: Generators<T>,
  allowed: string[] | undefined,
  seed: number,
): { name: string } & Generators<T>[string] {
  const names = allowed ?? Object.keys(generators);
  const candidates = names.map((name) => ({ name, ...(generators[name] as Generators<T>[string]) }));
  const round = candidates.reduce((sum, { share }) => sum + share, 0);
  let place = ((seed % round) * STRIDE) % round;
  return candidates.find(({ share }) => {
    place -= share;
    return place < 0;
  }) as (typeof candidates)[number];
}

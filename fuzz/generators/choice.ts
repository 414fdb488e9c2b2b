// Which generator a seed goes to.

/** `share` is how many of a round's seeds a generator gets: the slower, the fewer. */
export type Generators<T> = Record<string, { share: number; generate: (seed: number) => T | Promise<T> }>;

export function generatorFor<T>(
  generators: Generators<T>,
  allowed: string[] | undefined,
  seed: number,
): { name: string } & Generators<T>[string] {
  const round = (allowed ?? Object.keys(generators)).flatMap((name) => {
    const generator = generators[name];
    if (!generator)
      throw new Error(`there is no generator "${name}"; choose among ${Object.keys(generators).join(", ")}`);
    return Array.from({ length: generator.share }, () => ({ name, ...generator }));
  });
  return round[seed % round.length] as (typeof round)[number];
}

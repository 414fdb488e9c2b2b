/** A stream of choices that depends on its seed alone. */
export class Choices {
  constructor(private state: number) {}

  /** From 0 up to but not including `limit`, which is at most 2 ** 32. */
  below(limit: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)];
  }

  list<T>(length: number, make: () => T): T[] {
    return Array.from({ length }, make);
  }

  /** Runs one of the options, each as often as its weight says. */
  weighted<T>(options: [weight: number, make: () => T][]): T {
    let rest = this.below(options.reduce((sum, [weight]) => sum + weight, 0));
    for (const [weight, make] of options) {
      if (rest < weight) return make();
      rest -= weight;
    }
    throw new Error("no option has a weight");
  }
}

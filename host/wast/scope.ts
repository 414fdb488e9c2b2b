/** Things by their `$name`; no name means the latest. */
export class Scope<T> {
  private readonly entries = new Map<string | undefined, T>();

  bind(name: string | undefined, value: T): void {
    this.entries.set(name, value).set(undefined, value);
  }

  find(name: string | undefined): T | undefined {
    return this.entries.get(name);
  }
}

// The costs of calls.wat from JavaScript, through anything with the shape of `WebAssembly`.

const [CALLS, INSTANCES, ROUNDS] = [500_000, 200, 15];

/** @param {(count: number) => number} repeat Returns how often it did its job. @param {number} count @returns {number} Nanoseconds. */
function time(repeat, count) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    if (repeat(count) !== count) throw new Error("a call gave a wrong result");
    return performance.now() - start;
  });
  return (Math.min(...rounds) * 1e6) / count;
}

/** @param {typeof WebAssembly} engine @param {Uint8Array<ArrayBuffer>} bytes @returns {Record<string, number>} */
export function measureFromJavaScript(engine, bytes) {
  const module = new engine.Module(bytes);
  /** @returns {WebAssembly.Instance & { dispose?(): void }} */
  const create = () => new engine.Instance(module, { env: { next: (/** @type {number} */ value) => value + 1 } });
  const { next, count } = /** @type {Record<string, (value: number) => number>} */ (create().exports);
  const callGuest = (/** @type {number} */ end) => {
    let value = 0;
    for (let i = 0; i < end; i++) value = next(value);
    return value;
  };
  const createAndDestroy = (/** @type {number} */ end) =>
    Array.from({ length: end }, () => create().dispose?.()).length;
  return { guest: time(callGuest, CALLS), host: time(count, CALLS), instance: time(createAndDestroy, INSTANCES) };
}

// Division by constants and by variables, of the dividends at which a wrong reciprocal or a missing check shows.

import { DIVISIONS, widthOf } from "../numeric";
import { type Invocation, scriptFor } from "../v8";

const SMALL_DIVISORS = [0n, 1n, 2n, 3n, 7n, 10n, 16n, 641n, 1000000007n];

export function division() {
  const functions: string[] = [];
  const invocations: Invocation[] = [];
  for (const { name, result: type } of DIVISIONS) {
    const width = widthOf(type);
    const top = 1n << BigInt(width - 1);
    const argument = (value: bigint) => (width === 32 ? Number(BigInt.asIntN(32, value)) : BigInt.asIntN(64, value));
    const divisors = new Set(
      [...SMALL_DIVISORS, top - 1n, top].flatMap((value) => [argument(value), argument(-value)]),
    );
    functions.push(`(func (export "${name}") (param ${type} ${type}) (result ${type} ${type} ${type})
      (${name} (local.get 0) (local.get 1)) (local.get 1) (local.get 0))`);
    functions.push(
      `(func (export "${name} itself") (param ${type}) (result ${type}) (${name} (local.get 0) (local.get 0)))`,
    );
    for (const divisor of divisors) {
      functions.push(`(func (export "${name} ${divisor}") (param ${type}) (result ${type})
        (${name} (local.get 0) (${type}.const ${divisor})))`);
      const step = BigInt(divisor) || 1n;
      const lastMultiples = [top - 1n, 2n * top - 1n].map((limit) => limit - (limit % step));
      const dividends = [0n, -1n, top, top - 1n, step, -step, ...lastMultiples.flatMap((value) => [value, value - 1n])];
      for (const dividend of new Set(dividends.map(argument))) invocations.push([`${name} ${divisor}`, dividend]);
      invocations.push([name, argument(top), divisor], [name, argument(-7n), divisor], [`${name} itself`, divisor]);
    }
  }
  return scriptFor(`(module\n  ${functions.join("\n  ")})`, invocations);
}

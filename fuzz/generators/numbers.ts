// Numbers near the edges that folding rules, immediates and conversions have.

import type { Choices } from "#samples";

const HALF = 1n << 32n;

function anyBits(choices: Choices): bigint {
  return BigInt(choices.below(2 ** 32)) * HALF + BigInt(choices.below(2 ** 32));
}

/** To be cut to `width` bits. */
export function edgyInteger(choices: Choices, width: number): bigint {
  const power = (): bigint =>
    1n << BigInt(choices.oneIn(2) ? choices.below(width) : choices.pick([5, 6, 7, 8, 12, 15, 16, 31, 32, width - 1]));
  const magnitude = choices.weighted<bigint>([
    [3, () => BigInt(choices.below(66))],
    [4, () => power()],
    [4, () => power() - 1n],
    [1, () => power() + 1n],
    [1, () => power() - power()],
    [1, () => (power() - power()) * (HALF + 1n)],
    // Halfway between two floats, or just past that.
    [
      1,
      () =>
        (1n << BigInt(width - 1)) +
        (1n << BigInt(Math.max(0, width - choices.pick([25, 54])))) +
        BigInt(choices.below(2)),
    ],
    [3, () => anyBits(choices) >> BigInt(64 - width + choices.below(width))],
  ]);
  return choices.oneIn(5) ? -magnitude : magnitude;
}

export function edgyFloat(choices: Choices): number {
  const magnitude = choices.weighted<number>([
    [1, () => choices.pick([0, 0, Number.POSITIVE_INFINITY, Number.NaN, 2 ** -149, 2 ** -126, 2 ** 127])],
    [4, () => (1 + choices.below(64) / 64) * 2 ** (choices.below(12) - 5)],
    [
      2,
      () =>
        2 ** choices.pick([-1, 0, 23, 31, 32, 52, 63, 64]) *
        (1 + choices.pick([0, 2 ** -23, -(2 ** -24), 2 ** -52, -(2 ** -53)])),
    ],
    [2, () => Number(edgyInteger(choices, 64))],
  ]);
  return choices.oneIn(3) ? -magnitude : magnitude;
}

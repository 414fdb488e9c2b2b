// Random sequences of file calls, in terms that both versions of WASI have.

import { Choices } from "#samples";
import { NAMES } from "./world.js";

/** Those that take a path come first. */
// biome-ignore format: a list
const CALLS = [
  "open", "open", "open", "open", "open", "stat-at", "stat-at", "touch-at", "make-directory", "make-directory",
  "remove-directory", "unlink", "rename", "rename", "link", "symlink", "symlink", "symlink", "readlink",
  "close", "read", "read", "write", "resize", "touch", "stat", "list", "list",
] as const;
const LONG_NAME = "n".repeat(256);

/** A call ignores the fields that it has no use for. */
export interface Step {
  call: (typeof CALLS)[number];
  /** Each chooses among the descriptors that are open by then. */
  subject: number;
  other: number;
  /** `$` stands for the world's own absolute path. */
  path: string;
  otherPath: string;
  follows: boolean;
  /** Preview 1's `oflags`, which are 0.2's `open-flags`. */
  openFlags: number;
  writes: boolean;
  amount: number;
}

export function randomSteps(seed: number, count: number): Step[] {
  const choices = new Choices(seed);
  const below = (bound: number): number => choices.below(bound);
  const pick = <T>(items: readonly T[]): T => choices.pick(items);
  function path(): string {
    if (below(40) === 0)
      return pick(["", "$/outside/secret", "$/outside", `dir/${LONG_NAME}`, "file\0/../..", "./".repeat(2048)]);
    const parts = Array.from({ length: pick([1, 1, 1, 1, 1, 2, 2, 2, 3, 5]) }, () =>
      below(4) === 0 ? pick(["..", "..", ".", "dir"]) : pick(NAMES),
    );
    return parts.join(below(20) === 0 ? "//" : "/") + (below(10) === 0 ? "/" : "");
  }
  return Array.from({ length: count }, () => {
    const call = pick(CALLS);
    const hasPath = CALLS.indexOf(call) < CALLS.indexOf("close");
    // The first descriptor is the writable grant.
    const subject = (): number => (hasPath && below(3) !== 0 ? 0 : below(1000));
    return {
      call,
      subject: subject(),
      other: subject(),
      path: path(),
      otherPath: path(),
      follows: below(3) !== 0,
      openFlags: pick([0, 0, 0, 1, 2, 2, 5, 8, 9, below(16)]),
      writes: below(call === "open" ? 2 : 8) === 0,
      amount: below(20),
    };
  });
}

// The flags that choose among the corpus's programs, the portable programs and the kernels.

import { listPrograms } from "./corpus.mjs";
import { buildKernel, KERNEL_NAMES } from "./kernels.mjs";
import { choose, parseOrExit } from "./options.mjs";
import { buildPortable } from "./portable/build.mjs";
import { RECIPES } from "./portable/programs.mjs";

/** @import { Program } from "./corpus.mjs" */

const PROGRAM_NAMES = listPrograms().map(({ name }) => name);
const PORTABLE_NAMES = Object.keys(RECIPES).filter((name) => !RECIPES[name].isHeldAside);
const HELD_ASIDE = Object.keys(RECIPES).filter((name) => RECIPES[name].isHeldAside);

export const SELECTION_OPTIONS = /** @type {const} */ ({
  programs: { type: "string" },
  portable: { type: "string" },
  kernels: { type: "string" },
});
export const SELECTION_HELP = `  --programs A,B       all, or of ${PROGRAM_NAMES.join(", ")}
  --portable A,B       all, or of ${PORTABLE_NAMES.join(", ")}
                       Only if asked for: aside, or of ${HELD_ASIDE.join(", ")}
  --kernels A,B        all, or of ${KERNEL_NAMES.join(", ")}
                       Any of these three leaves out the sets that are not named.`;

/**
 * @param {{ programs?: string, portable?: string, kernels?: string }} values
 * @param {boolean} runs Portable programs and kernels serve only to be run.
 * @returns {{ programs: Program[], portable: Program[], kernels: Program[] }}
 */
export function select({ programs, portable, kernels }, runs) {
  /** @param {string | undefined} list @param {Record<string, string[]>} groups Words that stand for several names. */
  function among(list, groups) {
    if (list === undefined) return (programs ?? portable ?? kernels) ? [] : groups.all;
    const words = choose(list, [...Object.keys(groups), ...Object.values(groups).flat()]);
    return [...new Set(words.flatMap((word) => groups[word] ?? word))];
  }
  const portableNames = among(portable, { all: PORTABLE_NAMES, aside: HELD_ASIDE });
  const kernelNames = among(kernels, { all: KERNEL_NAMES });
  return {
    programs: listPrograms(among(programs, { all: PROGRAM_NAMES })),
    portable: runs ? parseOrExit(() => portableNames.map(buildPortable)) : [],
    kernels: runs ? parseOrExit(() => kernelNames.map(buildKernel)) : [],
  };
}

// The flags that choose among the corpus's programs and the kernels.

import { listPrograms } from "./corpus.mjs";
import { buildKernel, KERNEL_NAMES } from "./kernels.mjs";
import { choose, parseOrExit } from "./options.mjs";

/** @import { Program } from "./corpus.mjs" */

const PROGRAM_NAMES = listPrograms().map(({ name }) => name);

export const SELECTION_OPTIONS = /** @type {const} */ ({ programs: { type: "string" }, kernels: { type: "string" } });
export const SELECTION_HELP = `  --programs A,B       all, or of ${PROGRAM_NAMES.join(", ")}
  --kernels A,B        all, or of ${KERNEL_NAMES.join(", ")}
                       Either of these two alone leaves out the other set.`;

/**
 * @param {{ programs?: string, kernels?: string }} values @param {boolean} runs Kernels serve only to be run.
 * @returns {{ programs: Program[], kernels: Program[] }}
 */
export function select({ programs, kernels }, runs) {
  const among = (/** @type {string | undefined} */ list, /** @type {string[]} */ all) =>
    list === undefined && (programs ?? kernels) ? [] : choose(list === "all" ? undefined : list, all);
  return {
    programs: listPrograms(among(programs, PROGRAM_NAMES)),
    kernels: runs ? parseOrExit(() => among(kernels, KERNEL_NAMES).map(buildKernel)) : [],
  };
}

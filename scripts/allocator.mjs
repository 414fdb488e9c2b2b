// AssemblyScript's allocator traps without a word when memory runs out. This has it call `outOfMemory` first, in the
// builds that say with `--use` what that is.

import { patch } from "./patch.mjs";

const HOOK = "if (isDefined(outOfMemory)) outOfMemory();";
const TOO_LARGE = "throw new Error(E_ALLOCATION_TOO_LARGE);";
/** The statements that give up, each with its file of the standard library and the text before it. */
const FAILURES = [
  ["rt/tlsf", "if (memory.grow(pagesNeeded) < 0) ", "unreachable();"],
  ["rt/tlsf", "", TOO_LARGE],
  ["rt/tcms", "", TOO_LARGE],
];

/** @param {Record<string, string>} libraryFiles asc's own, which are changed in place. */
export function hookAllocator(libraryFiles) {
  for (const [file, before, statement] of FAILURES) {
    const hooked = `${before}{ ${HOOK} ${statement} }`;
    if (libraryFiles[file].includes(hooked)) continue;
    libraryFiles[file] = patch(`AssemblyScript's ${file}`, libraryFiles[file], before + statement, () => hooked);
  }
}

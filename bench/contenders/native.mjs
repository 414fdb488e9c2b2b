// The source of a kernel or of a portable program, compiled for this machine.

import { Refusal, textBytes } from "./contender.mjs";
import { runExecutable } from "./executable.mjs";

/** Only its run time means anything: it was compiled along with the module. @returns {import("./contender.mjs").Contender} */
export function native() {
  return {
    name: "native",
    version: "by clang-19 or rustc at -O2",
    async compile(job) {
      const path = job.native;
      if (!path) throw new Refusal("it has no source");
      const run = async () => runExecutable(path, job);
      return { seconds: NaN, peakBytes: NaN, codeBytes: textBytes(path), run, close: async () => {} };
    },
  };
}

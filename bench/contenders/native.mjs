// A kernel's C source, compiled for this machine.

import { Refusal, textBytes } from "./contender.mjs";
import { runExecutable } from "./executable.mjs";

/** Only its run time means anything: kernels.mjs has done the compiling. @returns {import("./contender.mjs").Contender} */
export function native() {
  return {
    name: "native",
    version: "clang-19 -O2",
    async compile(job) {
      const path = job.native;
      if (!path) throw new Refusal("it has no source");
      const run = async () => runExecutable(path, job);
      return { seconds: NaN, peakBytes: NaN, codeBytes: textBytes(path), run, close: async () => {} };
    },
  };
}

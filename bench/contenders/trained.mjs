// Gyre with a profile of the program's other input.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { runChecked } from "../corpus.mjs";
import { Refusal } from "./contender.mjs";
import { runExecutable } from "./executable.mjs";
import { buildArguments, gyre, versionOf } from "./gyre.mjs";

/** @import { Contender, Job } from "./contender.mjs" */

/** Makes a profile, which serves any target. @param {Job} job @returns {Promise<string[]>} The flags that use it. */
export async function train(job) {
  const { training } = job;
  if (!training) throw new Refusal("it has no input to train on");
  const [counting, profile] = ["counting", "profile"].map((name) => join(job.scratch, name));
  execFileSync(process.execPath, buildArguments(job, counting, ["--strip", "--profile-generate", profile]));
  await runChecked({ run: async () => runExecutable(counting, { ...job, args: training.args }) }, training, job);
  return ["--profile-use", profile];
}

/** Only its run time means anything. @param {string[]} flags For `gyre build`. @returns {Contender} */
export function trained(flags) {
  return {
    name: "trained",
    version: versionOf(flags),
    compile: async (job) => gyre([...flags, ...(await train(job))]).compile(job),
  };
}

import { finishFor } from "./driver.js";
import { blameInput } from "./errors.js";
import { checkOutput, readInput, writeExecutable } from "./files.js";
import type { Job } from "./job.js";
import { library } from "./library.js";

export async function execute(job: Job): Promise<number> {
  checkOutput(job.output, job.operands[0]);
  await buildExecutable(job, job.output);
  return 0;
}

export async function buildExecutable({ operands: [input], options, invocation }: Job, output: string): Promise<void> {
  try {
    await writeExecutable(output, library.compileStreaming(readInput(input), options, finishFor(invocation)));
  } catch (error) {
    throw blameInput(error, input);
  }
}

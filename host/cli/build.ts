import type { CompileOptions } from "../options.js";
import { blameInput } from "./errors.js";
import { checkOutput, readInput, writeExecutable } from "./files.js";
import type { Job } from "./job.js";
import { library } from "./library.js";

export async function execute({ operands: [input], output, options }: Job): Promise<number> {
  checkOutput(output, input);
  await buildExecutable(input, output, options);
  return 0;
}

export async function buildExecutable(input: string, output: string, options: CompileOptions): Promise<void> {
  try {
    await writeExecutable(output, library.compileStreaming(readInput(input), options));
  } catch (error) {
    throw blameInput(error, input);
  }
}

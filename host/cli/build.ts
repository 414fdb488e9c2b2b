import { library } from "../node/library.js";
import type { CompileOptions } from "../options.js";
import type { Invocation } from "./arguments.js";
import { blameInput, usageError } from "./errors.js";
import { checkOutput, readInput, writeExecutable } from "./files.js";

export async function execute({ operands: [input], output, options }: Invocation): Promise<number> {
  if (output === undefined) throw usageError("no output file given: add -o OUT", "build");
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

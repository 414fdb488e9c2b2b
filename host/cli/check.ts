import { library } from "../node/library.js";
import type { Invocation } from "./arguments.js";
import { blameInput } from "./errors.js";
import { readInput } from "./files.js";

export async function execute({ operands: [input] }: Invocation): Promise<number> {
  try {
    await library.check(readInput(input));
  } catch (error) {
    throw blameInput(error, input);
  }
  return 0;
}

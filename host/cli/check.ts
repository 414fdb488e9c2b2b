import { library } from "../self-compiled/library.js";
import { blameInput } from "./errors.js";
import { readInput } from "./input.js";
import type { Job } from "./job.js";

export async function execute({ operands: [input] }: Job): Promise<number> {
  try {
    await library.check(readInput(input));
  } catch (error) {
    throw blameInput(error, input);
  }
  return 0;
}

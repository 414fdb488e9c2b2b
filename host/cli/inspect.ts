import { library } from "../self-compiled/library.js";
import { concatenate } from "../source.js";
import { blameInput } from "./errors.js";
import { readInput } from "./input.js";
import type { Job } from "./job.js";
import { type Outline, outlineAsJson, outlineAsText } from "./outline.js";
import { printResult } from "./terminal.js";

export async function execute({ operands: [input], invocation }: Job): Promise<number> {
  const outline = await outlineOf(input).catch((error: unknown) => {
    throw blameInput(error, input);
  });
  printResult(invocation.has("--json") ? outlineAsJson(outline) : outlineAsText(outline));
  return 0;
}

async function outlineOf(input: string): Promise<Outline> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of library.binaryChunks(readInput(input))) chunks.push(new Uint8Array(chunk));
  const outline: Outline = JSON.parse(await library.outline(chunks));
  if (outline.kind === "component") outline.wit = (await library.textParser()).witOf(concatenate(chunks));
  return outline;
}

import { summaryOf } from "../entry/command-line/messages.js";
import { Inspection } from "../explain/inspection.js";
import { pageOf } from "../explain/page.js";
import { library } from "../self-compiled/library.js";
import { concatenate } from "../source.js";
import { blameInput } from "./errors.js";
import { checkOutput, writeOutputs } from "./files.js";
import { readWholeInput } from "./input.js";
import type { Job } from "./job.js";
import { tell } from "./terminal.js";

export async function execute({ operands: [input], output, options, invocation }: Job): Promise<number> {
  checkOutput(output, invocation.inputPaths);
  try {
    const chunks = await readWholeInput(input);
    const inspection = await Inspection.open(library, concatenate(chunks), options);
    const page = pageOf(await inspection.explain(inspection.find(invocation.textOf("--func"))));
    const [size] = await writeOutputs([
      { path: output, chunks: [new TextEncoder().encode(page)], isExecutable: false },
    ]);
    if (!invocation.has("--quiet")) tell("success", summaryOf(output, [], size as number, performance.now(), false));
    return 0;
  } catch (error) {
    throw blameInput(error, input);
  }
}

import { headerPathOf } from "../command-line/outputs.js";
import { finishFor } from "./driver.js";
import { blameInput } from "./errors.js";
import { checkOutput, isWrittenInPlace, type Output, readInput, writeOutputs } from "./files.js";
import type { Job } from "./job.js";
import { library } from "./library.js";

export async function execute(job: Job): Promise<number> {
  checkOutput(job.output, job.operands[0]);
  const headerPath = isWrittenInPlace(job.output) ? "" : headerPathOf(job.output, job.invocation.emit);
  if (headerPath) checkOutput(headerPath, job.operands[0]);
  await build(job, job.output, headerPath);
  return 0;
}

export async function build(
  { operands: [input], options, invocation }: Job,
  path: string,
  headerPath = "",
): Promise<void> {
  try {
    const { core, compilation } = await library.link(readInput(input), options, { finish: finishFor(invocation) });
    const isExecutable = invocation.emit === "exe" || invocation.emit === "so";
    const header: Output[] = headerPath
      ? [{ path: headerPath, chunks: core.header(compilation), isExecutable: false }]
      : [];
    writeOutputs([...header, { path, chunks: core.output(compilation), isExecutable }]);
  } catch (error) {
    throw blameInput(error, input);
  }
}

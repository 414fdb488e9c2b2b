import { summaryOf } from "../entry/command-line/messages.js";
import { headerPathOf } from "../entry/command-line/outputs.js";
import { compile } from "./compile.js";
import { blameInput } from "./errors.js";
import { checkOutput, isWrittenInPlace, type Output, writeOutputs } from "./files.js";
import { readInput } from "./input.js";
import type { Job } from "./job.js";
import { millisecondsSinceStart, tell } from "./terminal.js";

export async function execute(job: Job): Promise<number> {
  const { output: path, invocation } = job;
  const [input] = job.operands;
  checkOutput(path, invocation.modulePaths);
  const headerPath = isWrittenInPlace(path) ? "" : headerPathOf(path, invocation.emit);
  if (headerPath) checkOutput(headerPath, invocation.modulePaths);
  const { core, compilation } = await compile(job, readInput(input)).catch((error: unknown) => {
    throw blameInput(error, input);
  });
  const isExecutable = invocation.emit === "exe" || invocation.emit === "so";
  const outputs: Output[] = [{ path, chunks: core.borrowedOutput(compilation), isExecutable }];
  if (headerPath) outputs.unshift({ path: headerPath, chunks: core.header(compilation), isExecutable: false });
  const size = (await writeOutputs(outputs)).at(-1) as number;
  const lacksDirectory = core.call(() => compilation.lacksDirectory());
  if (!invocation.has("--quiet"))
    tell("success", summaryOf(path, headerPath, size, millisecondsSinceStart(), lacksDirectory));
  return 0;
}

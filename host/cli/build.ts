import { summaryOf } from "../entry/command-line/messages.js";
import { completeOutput, fileNameOf, headerPathOf, importLibraryPathOf } from "../entry/command-line/outputs.js";
import { compile } from "./compile.js";
import { blameInput } from "./errors.js";
import { checkOutput, isWrittenInPlace, type Output, writeOutputs } from "./files.js";
import { readInput } from "./input.js";
import type { Job } from "./job.js";
import { millisecondsSinceStart, tell } from "./terminal.js";

export async function execute(job: Job): Promise<number> {
  const { output, invocation } = job;
  const { emit, target, inputPaths } = invocation;
  const [input] = job.operands;
  checkOutput(output, inputPaths);
  const isFile = !isWrittenInPlace(output);
  const path = isFile ? completeOutput(output, emit, target) : output;
  const headerPath = isFile ? headerPathOf(path, emit) : "";
  const libraryPath = isFile ? importLibraryPathOf(path, emit, target) : "";
  const companions = [headerPath, libraryPath].filter(Boolean);
  for (const other of [path, ...companions]) if (other !== output) checkOutput(other, inputPaths);

  const options = libraryPath ? { ...job.options, dllName: fileNameOf(path) } : job.options;
  const { core, compilation } = await compile({ ...job, options }, readInput(input)).catch((error: unknown) => {
    throw blameInput(error, input);
  });
  const outputs: Output[] = [
    { path: headerPath, chunks: core.header(compilation), isExecutable: false },
    { path: libraryPath, chunks: core.importLibrary(compilation), isExecutable: false },
    { path, chunks: core.borrowedOutput(compilation), isExecutable: emit === "exe" || emit === "so" },
  ];
  const size = (await writeOutputs(outputs.filter((each) => each.path))).at(-1) as number;
  const lacksDirectory = core.call(() => compilation.lacksDirectory());
  if (!invocation.has("--quiet"))
    tell("success", summaryOf(path, companions, size, millisecondsSinceStart(), lacksDirectory));
  return 0;
}

import { BAD_INPUT, inputProblem } from "../entry/command-line/messages.js";
import { library } from "../self-compiled/library.js";
import { concatenate, decodeText, isNoText } from "../source.js";
import { printable } from "../support/text/printable.js";
import { runScript, type ScriptHost } from "../wast/run-script.js";
import type { Counts } from "../wast/tally.js";
import { blameInput, CommandError, showStackIfAsked } from "./errors.js";
import { writeOutputs } from "./files.js";
import { readWholeInput } from "./input.js";
import type { Job } from "./job.js";
import { launch, withTemporaryExecutable } from "./launch.js";
import { endingOf, RunnerProcess } from "./runner-process.js";
import { printResult } from "./terminal.js";

export async function execute({ operands: paths, options, invocation }: Job): Promise<number> {
  const closesWorlds = invocation.has("--closed-world");
  const target = await library.targetOf(options);
  const host = { library, options, closesWorlds, withRunner: runnerFor(target), runToEnd: endingFor(target) };
  const total = { passed: 0, failed: 0, skipped: 0 };
  for (const path of paths) {
    const report = (line: number, problem: string, error?: Error): void => {
      printResult(printable(`${path}:${line}: ${problem}`));
      if (error) showStackIfAsked(error);
    };
    const counts = await runScript(await readScriptText(path), { ...host, report });
    if (paths.length > 1) printResult(`${printable(path)}: ${formatCounts(counts)}`);
    total.passed += counts.passed;
    total.failed += counts.failed;
    total.skipped += counts.skipped;
  }
  printResult(formatCounts(total));
  return total.failed > 0 ? BAD_INPUT : 0;
}

function formatCounts({ passed, failed, skipped }: Counts): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

async function readScriptText(path: string): Promise<string> {
  const bytes = concatenate(await readWholeInput(path));
  try {
    if (!isNoText(bytes)) return decodeText(bytes);
    // The compiler can say best what it is.
    await library.check(bytes);
  } catch (error) {
    throw blameInput(error, path);
  }
  throw new CommandError(inputProblem(path, "this is a compiled module and no script; give it to `gyre run`"));
}

function endingFor(target: string): ScriptHost["runToEnd"] {
  return (executable) =>
    withTemporaryExecutable(target, async (path) => {
      await writeOutputs([{ path, chunks: [executable], isExecutable: true }]);
      return endingOf(await launch(path, { target, argv: ["component"], stdio: ["ignore", "pipe", "pipe"] }));
    });
}

function runnerFor(target: string): ScriptHost["withRunner"] {
  return (executable, use) =>
    withTemporaryExecutable(target, async (path) => {
      await writeOutputs([{ path, chunks: executable, isExecutable: true }]);
      const child = await launch(path, { target, argv: ["runner"], stdio: ["pipe", "pipe", "inherit"] });
      const runner = new RunnerProcess(child);
      return use(runner).finally(() => runner.stop());
    });
}

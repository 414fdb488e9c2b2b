// Runs trials as Gyre's code, all in one runner.

import type { Writable } from "node:stream";
import { writeOutputs } from "../../host/cli/files.js";
import { type Job, jobOf } from "../../host/cli/job.js";
import { launch, withTemporaryExecutable } from "../../host/cli/launch.js";
import { RunnerProcess } from "../../host/cli/runner-process.js";
import { parseInvocation } from "../../host/entry/command-line/invocation.js";
import { GyreError } from "../../host/error.js";
import { library } from "../../host/node/library.js";
import { type Outcome, Runner, RunnerLost } from "../../host/wast/runner.js";
import { inJudgesWords, type Trial } from "./trial.js";

export interface Failure {
  problem: string;
  step: number;
}
export type Verdict = "same" | "unsupported" | Failure;

/** The judge has seen each call end within moments. */
const SECONDS_PER_ANSWER = 10;
/** A runner's instances share a heap, all of which a stressed collector moves at each allocation. */
const STRESSED_MODULES_PER_PROCESS = 8;

class CompilerFailure extends Error {
  constructor(
    readonly index: number,
    cause: GyreError,
  ) {
    super(cause.message);
  }
}

const crash = ({ message }: Error): Verdict => ({ problem: message, step: Number.POSITIVE_INFINITY });

function compare({ calls, expected, judgedBy }: Trial, step: number, outcome: Outcome): Verdict {
  const [got, wanted] = [inJudgesWords(outcome), expected[step]];
  // An atomic access may be wrong in both ways. wasmtime then names the alignment, as Gyre does, and V8 sometimes the bounds.
  const isEither = judgedBy === "V8" && wanted === "MEMORY_OUT_OF_BOUNDS" && got === "HEAP_MISALIGNED";
  return got === wanted || isEither
    ? "same"
    : { step, problem: `${calls[step - 1] ?? "instantiation"} gives ${got}, not ${wanted}` };
}

async function play(runner: Runner, input: Writable, module: number, trial: Trial): Promise<Verdict> {
  const outcome = await runner.send("instantiate", module);
  let verdict = compare(trial, 0, outcome);
  if (verdict !== "same" || outcome.kind !== "instance") return verdict;
  const names = trial.calls.slice(0, trial.expected.length - 1);
  // A turn of both processes for each call would cost more than the calls.
  input.cork();
  for (const name of names) runner.post("invoke", outcome.instance, name);
  input.uncork();
  for (const [i, name] of names.entries()) {
    verdict = compare(trial, i + 1, await runner.receive("invoke", name));
    if (verdict !== "same") break;
  }
  return verdict;
}

/** Writes a runner. Each trial gets its module's index there, or a verdict. */
async function buildRunner(path: string, trials: Trial[], { options, invocation }: Job): Promise<(number | Verdict)[]> {
  const core = await library.core();
  const builder = library.withOptions(core, options, (resource) => new core.scripts.Runner(resource));
  const modules: (number | Verdict)[] = [];
  try {
    for (const { binary } of trials) {
      try {
        modules.push(core.call(() => builder.addModule(binary, invocation.has("--closed-world"))));
      } catch (error) {
        if (!(error instanceof GyreError)) throw error;
        if (error.kind !== "unsupported") throw new CompilerFailure(modules.length, error);
        modules.push("unsupported");
      }
    }
    core.call(() => builder.link());
    writeOutputs([{ path, chunks: core.output(builder), isExecutable: true }]);
    return modules;
  } finally {
    core.drop(builder);
  }
}

/** Stops behind the first failure, which may have harmed the runner. */
async function playAll(
  path: string,
  target: string,
  trials: Trial[],
  modules: (number | Verdict)[],
): Promise<Verdict[]> {
  const child = await launch(path, { target, argv: ["runner"], stdio: ["pipe", "pipe", "ignore"] });
  const running = new RunnerProcess(child, SECONDS_PER_ANSWER);
  const runner = new Runner(running.main);
  const verdicts: Verdict[] = [];
  try {
    for (const [i, module] of modules.entries()) {
      const trial = trials[i] as Trial;
      verdicts.push(typeof module === "number" ? await play(runner, child.stdin as Writable, module, trial) : module);
      if (typeof verdicts[i] === "object") break;
    }
  } catch (error) {
    if (!(error instanceof RunnerLost)) throw error;
    verdicts.push(crash(error));
  } finally {
    running.stop();
  }
  return verdicts;
}

/** The verdicts up to the first failure. */
export async function runTrials(trials: Trial[], configuration: string): Promise<Verdict[]> {
  const job = jobOf(parseInvocation(["wast", ...configuration.split(" "), "-"], "", false));
  const target = await library.targetOf(job.options);
  try {
    return await withTemporaryExecutable(target, async (path) => {
      const modules = await buildRunner(path, trials, job);
      const step = job.invocation.has("--gc-stress") ? STRESSED_MODULES_PER_PROCESS : trials.length;
      const verdicts: Verdict[] = [];
      for (let i = 0; i < trials.length && typeof verdicts.at(-1) !== "object"; i += step) {
        verdicts.push(...(await playAll(path, target, trials.slice(i, i + step), modules.slice(i, i + step))));
      }
      return verdicts;
    });
  } catch (error) {
    // Linking compiles the runtime, which is no trial's own.
    if (error instanceof GyreError) return [crash(error)];
    if (!(error instanceof CompilerFailure)) throw error;
    // The component may have gone with it, so the modules before it are compiled again.
    const earlier = error.index > 0 ? await runTrials(trials.slice(0, error.index), configuration) : [];
    return typeof earlier.at(-1) === "object" ? earlier : [...earlier, crash(error)];
  }
}

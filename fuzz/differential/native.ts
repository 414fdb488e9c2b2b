// Runs trials as Gyre's code, all in one runner.

import { writeOutputs } from "../../host/cli/files.js";
import { jobOf } from "../../host/cli/job.js";
import { launch, withTemporaryExecutable } from "../../host/cli/launch.js";
import { RunnerProcess } from "../../host/cli/runner-process.js";
import { parseInvocation } from "../../host/command-line/invocation.js";
import { GyreError } from "../../host/error.js";
import { library } from "../../host/node/library.js";
import { Runner, RunnerLost } from "../../host/wast/runner.js";
import { inJudgesWords, type Trial } from "./trial.js";

export type Verdict = "same" | "unsupported" | { problem: string; step: number };

async function play(runner: Runner, module: number, { calls, expected }: Trial): Promise<Verdict> {
  let instance = 0;
  for (const [step, wanted] of expected.entries()) {
    const name = calls[step - 1];
    const outcome = await (name ? runner.send("invoke", instance, name) : runner.send("instantiate", module));
    if (outcome.kind === "instance") instance = outcome.instance;
    const got = inJudgesWords(outcome);
    if (got !== wanted) return { step, problem: `${name ?? "instantiation"} gives ${got}, not ${wanted}` };
  }
  return "same";
}

async function runTogether(trials: Trial[], configuration: string): Promise<Verdict[]> {
  const { options, invocation } = jobOf(parseInvocation(["wast", ...configuration.split(" "), "-"], "", false));
  const core = await library.core();
  const builder = library.withOptions(core, options, (resource) => new core.scripts.Runner(resource));
  const add = ({ binary }: Trial): number | Verdict => {
    try {
      return core.call(() => builder.addModule(binary, invocation.closesWorlds));
    } catch (error) {
      if (error instanceof GyreError && error.kind === "unsupported") return "unsupported";
      throw error;
    }
  };
  return withTemporaryExecutable(async (path) => {
    let modules: (number | Verdict)[];
    try {
      modules = trials.map(add);
      core.call(() => builder.link());
      writeOutputs([{ path, chunks: core.output(builder), isExecutable: true }]);
    } finally {
      core.drop(builder);
    }
    const target = await library.targetOf(options);
    const child = new RunnerProcess(
      await launch(path, { target, argv: ["runner"], stdio: ["pipe", "pipe", "ignore"] }),
    );
    try {
      const verdicts: Verdict[] = [];
      for (const [i, module] of modules.entries()) {
        verdicts.push(typeof module === "number" ? await play(new Runner(child), module, trials[i] as Trial) : module);
      }
      return verdicts;
    } finally {
      child.stop();
    }
  });
}

/** A crash of the compiler or the runner takes the whole batch with it, so halves are tried to find its cause. */
export async function runTrials(trials: Trial[], configuration: string): Promise<Verdict[]> {
  try {
    return await runTogether(trials, configuration);
  } catch (error) {
    if (!(error instanceof GyreError || error instanceof RunnerLost)) throw error;
    const crash = { problem: error.message, step: Number.POSITIVE_INFINITY };
    if (trials.length === 1) return [crash];
    const half = trials.length >> 1;
    const first = await runTrials(trials.slice(0, half), configuration);
    const verdicts = first.concat(await runTrials(trials.slice(half), configuration));
    if (verdicts.some((verdict) => typeof verdict === "object")) return verdicts;
    return verdicts.with(0, { ...crash, problem: `only with the rest of its batch: ${crash.problem}` });
  }
}

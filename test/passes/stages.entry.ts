// Runs the pipeline as far as a named stage and prints what it has there. A stage is a pass, or one of `printAfter`'s.

import { Target } from "../../assembly/backend/machine/target";
import { Job, PASSES } from "../../assembly/driver/pipeline";
import { runtimeModule } from "../../assembly/driver/runtime-library";
import { targetFor } from "../../assembly/driver/targets";
import { SourceDecoder } from "../../assembly/driver/units/source-decoder";
import { Module } from "../../assembly/frontend/wasm/module/module";
import { printJob } from "../../assembly/inspect/dump/job";
import { GraphParser } from "../../assembly/ir/graph/text/parse";
import { printGraph } from "../../assembly/ir/graph/text/print";
import { verifyGraph } from "../../assembly/ir/graph/verifier";
import { CodeModel } from "../../assembly/model/code-model";
import { OPTIMIZATION_NAMES, Optimizations, optimizationsAt } from "../../assembly/model/optimizations";
import { Options, OutputKind } from "../../assembly/model/options";
import { Architecture, PLATFORMS } from "../../assembly/model/platform";
import { resetArena } from "../../assembly/support/arena";
import { blameFunction, FailureKind, fail, hasFailed, NOWHERE, takeFailure } from "../../assembly/support/failure";

function printAfter(stage: string, job: Job, target: Target, optimizations: Optimizations): string {
  if (stage === "build") return printGraph(job.graph);
  if (stage === "origins") return printGraph(job.graph, true);
  // A graph given as text meets the verifier as it stands; a decoded one only once its dead code has gone.
  if (stage === "verify") verifyGraph(job.graph);
  if (stage === "check") job.step();
  if (stage === "verify" || stage === "check") return "";
  let last = 0;
  while (last < PASSES.length && PASSES[last].name !== stage) last++;
  if (last === PASSES.length) fail(FailureKind.Usage, `there is no stage "${stage}"`);
  // A pass that is switched off leaves what the one before it left.
  while (!hasFailed() && PASSES[last].switches !== 0 && (PASSES[last].switches & optimizations) === 0) last--;
  while (!job.isOver && job.step() < last);
  return hasFailed() ? "" : printJob(job, target);
}

export function optimizationsOfLevel(level: i32): Optimizations {
  return optimizationsAt(level);
}

export function optimizationNames(): string {
  return OPTIMIZATION_NAMES.join(" ");
}

function optionsFor(architecture: Architecture, optimizations: Optimizations): Options {
  const options = new Options();
  options.platform = PLATFORMS[architecture];
  options.disabled = ~optimizations;
  return options;
}

export function runText(text: string, stage: string, architecture: Architecture, optimizations: Optimizations): string {
  const target = targetFor(CodeModel.closed(PLATFORMS[architecture]));
  resetArena();
  const graph = new GraphParser().parse(text);
  return graph
    ? printAfter(stage, Job.create(graph, target, optionsFor(architecture, optimizations)), target, optimizations)
    : "";
}

/** Prints each function of the module that has a body. */
export function runModule(
  bytes: ArrayBuffer,
  stage: string,
  architecture: Architecture,
  optimizations: Optimizations,
  isOpen: bool,
  isLibrary: bool,
): string {
  const runtime = runtimeModule();
  const moduleDecoder = new SourceDecoder();
  moduleDecoder.feed(changetype<usize>(bytes), bytes.byteLength);
  const module = moduleDecoder.finish();
  if (!module) return "";
  const options = optionsFor(architecture, optimizations);
  if (isLibrary) options.output = OutputKind.Object;
  const model = isOpen ? CodeModel.open(options) : CodeModel.of(options, module.hasObjects);
  const compiler = moduleDecoder.compilerFor(module, model, options, runtime);
  const texts: string[] = [];
  for (let index = module.importedFunctionCount; index < module.functionCount && !hasFailed(); index++) {
    const job = compiler.begin(index);
    const text = job ? printAfter(stage, job, compiler.target, optimizations) : "";
    if (text.length > 0) texts.push(`;; function ${index}${nameOf(module, index)}\n${text}`);
    blameFunction(index);
  }
  return texts.join("\n");
}

function nameOf(module: Module, index: i32): string {
  const size = module.names.sizes[index];
  return size > 0 ? `: ${String.UTF8.decodeUnsafe(module.names.starts[index], size)}` : "";
}

/** Empty if nothing has failed. */
export function takeMessage(): string {
  const failure = takeFailure();
  if (!failure) return "";
  return failure.functionIndex === NOWHERE ? failure.message : `function ${failure.functionIndex}: ${failure.message}`;
}

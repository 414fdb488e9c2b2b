// Runs the pipeline as far as a named stage and prints what it has there. A new stage is a step in `printAfter`.

import { Graph } from "../../assembly/graph/graph";
import { GraphParser } from "../../assembly/graph/text/parse";
import { printGraph } from "../../assembly/graph/text/print";
import { verifyGraph } from "../../assembly/graph/verifier";
import { runtimeModule } from "../../assembly/link/runtime-library";
import { removeDeadCode } from "../../assembly/optimize/dead-code";
import { Architecture, Options } from "../../assembly/options";
import { resetArena } from "../../assembly/support/arena";
import { blameFunction, FailureKind, fail, hasFailed, NOWHERE, takeFailure } from "../../assembly/support/failure";
import { ModuleContext } from "../../assembly/wasm/context";
import { FunctionDecoder } from "../../assembly/wasm/function-decoder";
import { World } from "../../assembly/wasm/instance-layout";
import { Module } from "../../assembly/wasm/module";
import { ModuleDecoder } from "../../assembly/wasm/module-decoder";

function printAfter(stage: string, graph: Graph, _options: Options): string {
  if (stage === "build") return printGraph(graph);
  if (stage === "origins") return printGraph(graph, true);
  // A graph given as text meets the verifier as it stands.
  if (stage !== "verify") removeDeadCode(graph);
  verifyGraph(graph);
  if (hasFailed() || stage === "verify" || stage === "check") return "";
  if (stage === "dead-code") return printGraph(graph);
  fail(FailureKind.Usage, `there is no stage "${stage}"`);
  return "";
}

function optionsFor(architecture: Architecture, level: i32): Options {
  const options = new Options();
  options.architecture = architecture;
  options.optimizationLevel = level;
  return options;
}

export function runText(text: string, stage: string, architecture: Architecture, level: i32): string {
  resetArena();
  const graph = new GraphParser().parse(text);
  return graph ? printAfter(stage, graph, optionsFor(architecture, level)) : "";
}

/** Prints each function of the module that has a body. */
export function runModule(
  bytes: ArrayBuffer,
  stage: string,
  architecture: Architecture,
  level: i32,
  world: World,
): string {
  const runtime = new ModuleContext(runtimeModule(), World.Runtime, architecture, null);
  const moduleDecoder = new ModuleDecoder();
  moduleDecoder.feed(changetype<usize>(bytes), bytes.byteLength);
  const module = moduleDecoder.finish();
  if (!module) return "";
  const decoder = new FunctionDecoder(new ModuleContext(module, world, architecture, runtime));
  const options = optionsFor(architecture, level);
  const texts: string[] = [];
  for (let index = module.importedFunctionCount; index < module.functionCount && !hasFailed(); index++) {
    resetArena();
    const graph = decoder.build(index);
    const text = graph ? printAfter(stage, graph, options) : "";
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

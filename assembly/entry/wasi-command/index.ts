// `gyre build` and `gyre check` as a WASI command. It does one job and exits, so the collector never runs.

import { VERSION } from "../../../build/generated/version";
import { ModuleOperation } from "../../driver/operation";
import { Validation } from "../../driver/validation";
import { Inspection } from "../../inspect/inspection";
import { Options } from "../../model/options";
import { hasFailed } from "../../support/failure";
import { Invocation, parseInvocation } from "../command-line/invocation";
import { BAD_USAGE } from "../command-line/messages";
import { headerPathOf } from "../command-line/outputs";
import { OptionsBuilder } from "../requests/options-builder";
import { CommandDriver } from "./driver";
import { Input, readPreload } from "./input";
import { checkOutput, Output, writeOutputs } from "./output";
import { commandWords, printResult, quit, quitIfFailed } from "./process";

export { quitOutOfMemory } from "./exhaustion";

/** Its name tells Gyre that this guest keeps `/x` and `x` apart, and reads `PWD`: see link/path-style.ts. */
export function distinguishes_absolute_paths(): void {}

/** The build exports this as `_start`, a name that asc keeps for itself. */
export function runCommand(): void {
  const invocation = parseInvocation(commandWords(), VERSION, true);
  if (invocation.problem !== "") quit(invocation.problem, BAD_USAGE);
  else if (invocation.reply !== "") printResult(invocation.reply);
  else if (invocation.command === "build") build(invocation);
  else check(invocation.operands[0]);
}

function build(invocation: Invocation): void {
  const path = invocation.operands[0];
  const headerPath = checkOutput(invocation.output, invocation.modulePaths)
    ? headerPathOf(invocation.output, invocation.emit)
    : "";
  if (headerPath !== "") checkOutput(headerPath, invocation.modulePaths);
  const compilation = new Inspection(optionsOf(invocation));
  quitIfFailed(path, null);
  const driver = new CommandDriver(invocation, compilation);
  const startTime = driver.now();
  feed(compilation, path);
  quitIfFailed(path, null);
  driver.finish(startTime);
  const outputs = [
    new Output(invocation.output, compilation.output!, invocation.emit === "exe" && !invocation.isQuiet),
  ];
  if (headerPath !== "") outputs.unshift(new Output(headerPath, compilation.header!, false));
  writeOutputs(outputs);
}

function check(path: string): void {
  const validation = new Validation();
  feed(validation, path);
  if (!hasFailed()) validation.finish();
  quitIfFailed(path, validation.module);
}

function optionsOf(invocation: Invocation): Options {
  const builder = new OptionsBuilder();
  if (invocation.target !== "") builder.setTarget(invocation.target);
  builder.setEmit(invocation.emit);
  if (invocation.optimizationLevel >= 0) builder.setOptimizationLevel(invocation.optimizationLevel);
  for (let i = 0; i < invocation.disabled.length; i++) builder.disableOptimization(invocation.disabled[i]);
  for (let i = 0; i < invocation.directories.length; i++) {
    const grant = invocation.directories[i];
    builder.addDirectory(grant.host, grant.guest, grant.readOnly);
  }
  for (let i = 0; i < invocation.variables.length; i++) {
    builder.addVariable(invocation.variables[i].first, invocation.variables[i].second);
  }
  for (let i = 0; i < invocation.preloads.length; i++) {
    builder.addPreload(invocation.preloads[i].first, readPreload(invocation.preloads[i].second as string));
  }
  builder.setInheritEnvironment(invocation.inheritsEnvironment);
  builder.setTrapUnknownImports(invocation.trapsUnknownImports);
  builder.setTrustTrees(invocation.trustsTrees);
  builder.setTimeout(invocation.timeoutMilliseconds as u64);
  builder.setMaxMemory(invocation.maxMemoryBytes as u64);
  if (invocation.prefix !== "") builder.setPrefix(invocation.prefix);
  builder.setGuardRegions(invocation.usesGuardRegions);
  builder.setCompactMemories(invocation.hasCompactMemories);
  builder.setInterruptible(invocation.isInterruptible);
  builder.setVerification(invocation.verify);
  return builder.use();
}

function feed(operation: ModuleOperation, path: string): void {
  const input = new Input(path);
  for (let size = input.next(); size > 0; size = hasFailed() ? 0 : input.next()) operation.feed(input.chunk, size);
}

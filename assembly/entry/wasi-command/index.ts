// `gyre build` and `gyre check` as a WASI command. It does one job and exits, so the collector never runs.

import { applySetting } from "../../../build/generated/option-setters";
import { VERSION } from "../../../build/generated/version";
import { ModuleOperation } from "../../driver/operation";
import { Validation } from "../../driver/validation";
import { Inspection } from "../../inspect/inspection";
import { Options } from "../../model/options";
import { ByteWriter } from "../../support/byte-writer";
import { hasFailed } from "../../support/failure";
import { Kind } from "../command-line/flags";
import { Invocation, parseInvocation } from "../command-line/invocation";
import { BAD_USAGE, PRELOAD_TOO_LARGE, PROFILE_TOO_LARGE } from "../command-line/messages";
import { completeOutput, fileNameOf, headerPathOf, importLibraryPathOf, isWindows } from "../command-line/outputs";
import { Setting } from "../command-line/settings";
import { targetNames } from "../target-names";
import { CommandDriver } from "./driver";
import { embedDirectory } from "./embedding";
import { asGuestName, hostPlatform } from "./host";
import { Input, readWhole } from "./input";
import { checkOutput, Output, writeOutputs } from "./output";
import { commandWords, printResult, quit, quitIfFailed } from "./process";

export { quitOutOfMemory } from "./exhaustion";

/** The name tells Gyre that this guest keeps `/x` and `x` apart and reads `PWD`: driver/interface/path-style.ts. */
export function distinguishes_absolute_paths(): void {}

/** The build exports this as `_start`, a name that asc keeps for itself. */
export function runCommand(): void {
  const host = hostPlatform();
  quitIfFailed("GYRE_HOST", null);
  const invocation = parseInvocation(commandWords(), VERSION, true, targetNames(host));
  if (invocation.problem !== "") quit(invocation.problem, BAD_USAGE);
  else if (invocation.reply !== "") printResult(invocation.reply);
  else if (invocation.command === "build") build(invocation);
  else check(invocation.operands[0]);
}

function build(invocation: Invocation): void {
  const path = invocation.operands[0];
  const emit = invocation.emit;
  const isFile = checkOutput(invocation.output, invocation.inputPaths);
  const output = isFile ? completeOutput(invocation.output, emit, invocation.target) : invocation.output;
  const headerPath = isFile ? headerPathOf(output, emit) : "";
  const libraryPath = isFile ? importLibraryPathOf(output, emit, invocation.target) : "";
  const paths = [output, headerPath, libraryPath];
  for (let i = 0; i < paths.length; i++) if (paths[i] !== "") checkOutput(paths[i], invocation.inputPaths);
  const options = optionsOf(invocation);
  if (libraryPath !== "") options.setDllName(fileNameOf(output));
  const compilation = new Inspection(options);
  quitIfFailed(path, null);
  const driver = new CommandDriver(invocation, compilation);
  const startTime = driver.now();
  feed(compilation, path);
  quitIfFailed(path, null);
  driver.finish(startTime);
  const remindsOfMode = emit === "exe" && !isWindows(invocation.target) && !invocation.has("--quiet");
  const outputs = [new Output(output, compilation.output!, remindsOfMode)];
  if (libraryPath !== "") outputs.unshift(new Output(libraryPath, compilation.importLibrary!, false));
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
  const options = new Options();
  options.platform = hostPlatform();
  for (let i = 0; i < invocation.settings.length; i++) {
    const setting = invocation.settings[i];
    if (setting.flag.kind === Kind.Embedded) embedDirectory(options, setting.text, asGuestName(setting.second!));
    else applySetting(options, setting, fileOf(setting));
  }
  return options;
}

function fileOf(setting: Setting): ByteWriter | null {
  if (setting.flag.kind === Kind.Modules) return readWhole(setting.second!, PRELOAD_TOO_LARGE);
  return setting.flag.kind === Kind.File ? readWhole(setting.text, PROFILE_TOO_LARGE) : null;
}

function feed(operation: ModuleOperation, path: string): void {
  const input = new Input(path);
  for (let size = input.next(); size > 0; size = hasFailed() ? 0 : input.next()) operation.feed(input.chunk, size);
}

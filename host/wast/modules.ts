// Compiles all the modules of a script into one runner, before any command runs.

import type { Runner as RunnerBuilder } from "../component/interfaces/gyre-compiler-scripts.js";
import type { Core } from "../core.js";
import { GyreError } from "../error.js";
import { decodeText } from "../source.js";
import type { TextParser } from "../text-parser.js";
import { type Import, importsOf } from "./imports.js";
import { prepareModuleText } from "./module-text.js";
import type { Command, ModuleSource } from "./script.js";
import { ScriptError } from "./syntax.js";

export interface CompiledModule {
  /** Its index in the runner, or why it has none. A module that is only validated gets 0. */
  result: number | GyreError;
  imports: Import[];
}

export type CompiledModules = Map<ModuleSource, CompiledModule>;

export function compileModules(
  commands: Command[],
  core: Core,
  builder: RunnerBuilder,
  parser: TextParser,
  unlinked: Set<ModuleSource>,
): CompiledModules {
  const modules: CompiledModules = new Map();
  const validate = (binary: Uint8Array): number => {
    core.compiler.check(binary);
    return 0;
  };

  for (const command of commands) {
    const source = moduleIn(command);
    if (!source) continue;
    const addModule = (binary: Uint8Array): number => builder.addModule(binary, unlinked.has(source));
    const accept = command.kind === "assert refusal" ? validate : addModule;
    let imports: Import[] = [];
    try {
      const binary = binaryOf(source, parser);
      imports = importsOf(binary);
      modules.set(source, { imports, result: core.call(() => accept(binary)) });
    } catch (error) {
      if (!(error instanceof GyreError)) throw error;
      // A trap takes the modules so far with it.
      if (core.hasTrapped) throw new ScriptError(error.message, command.line, { cause: error });
      modules.set(source, { imports, result: error });
    }
  }
  return modules;
}

function moduleIn(command: Command): ModuleSource | undefined {
  const holder = "action" in command ? command.action : command;
  return "module" in holder && holder.module.format !== "defined" ? holder.module : undefined;
}

function binaryOf(source: ModuleSource, parser: TextParser): Uint8Array {
  if (source.format === "binary") return source.bytes;
  return parser.parse(prepareModuleText(source.format === "text" ? source.text : decodeText(source.bytes)));
}

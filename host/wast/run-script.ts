// Runs one script from its text to its counts: reads it, builds its runner, and plays its commands against that.

import type { Core } from "../core.js";
import { GyreError } from "../error.js";
import { unlinkedModules } from "./closed-worlds.js";
import { type ComponentHost, type Judgement, playComponents } from "./component-play.js";
import { ComponentScript } from "./component-script.js";
import { type CompiledModules, compileModules } from "./modules.js";
import { type Channel, Runner, RunnerLost } from "./runner.js";
import { type Command, isAssertion, readScript } from "./script.js";
import { Session } from "./session.js";
import { PRELUDE } from "./spectest.js";
import { ScriptError } from "./syntax.js";

/** Assertions are counted, and so is any other command that fails. */
export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface ScriptHost extends ComponentHost {
  /** Compiles the modules that are linked to no other as it would an executable's. */
  closesWorlds: boolean;
  /** Starts the executable, and keeps it running while `use` talks to it. */
  withRunner<T>(executable: Iterable<Uint8Array>, use: (channel: Channel) => Promise<T>): Promise<T>;
  report(line: number, problem: string, error?: Error): void;
}

export async function runScript(source: string, host: ScriptHost): Promise<Counts> {
  let commands: Command[] = [];
  const components = new ComponentScript(source);
  try {
    commands = readScript(source, components);
    const counts =
      commands.length > 0
        ? await buildAndPlay([...PRELUDE, ...commands], await host.library.core(), host)
        : { passed: 0, failed: 0, skipped: 0 };
    for await (const judgement of playComponents(components, host)) count(counts, judgement, host);
    return counts;
  } catch (error) {
    if (!(error instanceof ScriptError || error instanceof GyreError)) throw error;
    host.report(error instanceof ScriptError ? error.line : 1, error.message, error);
    return {
      passed: 0,
      failed: Math.max(1, commands.filter(isAssertion).length + components.assertionCount),
      skipped: 0,
    };
  }
}

function count(counts: Counts, judgement: Judgement, host: ScriptHost): void {
  const { line, verdict } = judgement;
  if (typeof verdict === "object") {
    host.report(line, verdict.problem);
    counts.failed++;
  } else if (judgement.isAssertion) {
    counts[verdict]++;
  }
}

async function buildAndPlay(commands: Command[], core: Core, host: ScriptHost): Promise<Counts> {
  const parser = await host.library.textParser();
  const builder = host.library.withOptions(core, host.options, (options) => new core.scripts.Runner(options));
  try {
    const modules = compileModules(
      commands,
      core,
      builder,
      parser,
      host.closesWorlds ? unlinkedModules(commands) : new Set(),
    );
    core.call(() => builder.link());
    return await host.withRunner(core.output(builder), (channel) => play(commands, modules, channel, host));
  } finally {
    core.drop(builder);
  }
}

async function play(
  commands: Command[],
  modules: CompiledModules,
  channel: Channel,
  host: ScriptHost,
): Promise<Counts> {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  const session = new Session(modules, new Runner(channel));
  for (const [index, command] of commands.entries()) {
    try {
      const verdict = await session.execute(command);
      count(counts, { line: command.line, isAssertion: isAssertion(command), verdict }, host);
    } catch (error) {
      if (!(error instanceof RunnerLost)) throw error;
      const unreached = commands.slice(index + 1).filter(isAssertion).length;
      host.report(command.line, `${error.message}; the ${unreached} assertions after this fail with it`);
      counts.failed += 1 + unreached;
      break;
    }
  }
  return counts;
}

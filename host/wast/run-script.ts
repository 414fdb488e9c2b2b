// Runs one script from its text to its counts: reads it, builds its runner, and plays its commands against that.

import type { Core } from "../core.js";
import { GyreError } from "../error.js";
import { unlinkedModules } from "./closed-worlds.js";
import { type ComponentHost, playComponents } from "./component-play.js";
import { ComponentScript } from "./component-script.js";
import { compileModules } from "./modules.js";
import { type Channels, play } from "./play.js";
import { allCommands, type Command, isAssertion, readScript } from "./script.js";
import { PRELUDE } from "./spectest.js";
import { ScriptError } from "./syntax.js";
import { type Counts, type Report, Tally } from "./tally.js";

export interface ScriptHost extends ComponentHost {
  /** Compiles the modules that are linked to no other as it would an executable's. */
  closesWorlds: boolean;
  /** Starts the executable, and keeps it running while `use` talks to it. */
  withRunner<T>(executable: Iterable<Uint8Array>, use: (channels: Channels) => Promise<T>): Promise<T>;
  report: Report;
}

export async function runScript(source: string, host: ScriptHost): Promise<Counts> {
  let commands: Command[] = [];
  const components = new ComponentScript(source);
  try {
    commands = readScript(source, components);
    const tally = new Tally(host.report);
    if (commands.length > 0) await buildAndPlay([...PRELUDE, ...commands], await host.library.core(), host, tally);
    for await (const judgement of playComponents(components, host)) tally.add(judgement);
    return tally.counts;
  } catch (error) {
    if (!(error instanceof ScriptError || error instanceof GyreError)) throw error;
    host.report(error instanceof ScriptError ? error.line : 1, error.message, error);
    return {
      passed: 0,
      failed: Math.max(1, allCommands(commands).filter(isAssertion).length + components.assertionCount),
      skipped: 0,
    };
  }
}

async function buildAndPlay(commands: Command[], core: Core, host: ScriptHost, tally: Tally): Promise<void> {
  const parser = await host.library.textParser();
  const builder = host.library.withOptions(core, host.options, (options) => new core.scripts.Runner(options));
  try {
    const modules = compileModules(
      allCommands(commands),
      core,
      builder,
      parser,
      host.closesWorlds ? unlinkedModules(commands) : new Set(),
    );
    core.call(() => builder.link());
    await host.withRunner(core.output(builder), (channels) => play(commands, modules, channels, tally));
  } finally {
    core.drop(builder);
  }
}

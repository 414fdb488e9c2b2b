// Plays a script's commands against its runner. Each `thread` has a thread of the runner, and they all run at once.

import type { CompiledModules } from "./modules.js";
import { type Channel, Runner, RunnerLost } from "./runner.js";
import { Scope } from "./scope.js";
import { allCommands, type Command, isAssertion, type ThreadCommand } from "./script.js";
import { Session } from "./session.js";
import { PRELUDE } from "./spectest.js";
import type { Tally } from "./tally.js";
import type { Verdict } from "./verdicts.js";

export interface Channels {
  main: Channel;
  /** By the index of a script's thread. */
  ofThread(index: number): Channel;
}

export function play(commands: Command[], modules: CompiledModules, channels: Channels, tally: Tally): Promise<void> {
  return new Player(new Session(modules, new Runner(channels.main)), channels, tally).play(commands);
}

class Player {
  private readonly named = new Scope<Promise<void>>();
  private readonly started: Promise<void>[] = [];

  constructor(
    private readonly session: Session,
    private readonly channels: Channels,
    private readonly tally: Tally,
  ) {}

  /** Resolves once the threads that it starts have ended too. */
  async play(commands: Command[]): Promise<void> {
    for (const [index, command] of commands.entries()) {
      try {
        this.tally.add({ line: command.line, isAssertion: isAssertion(command), verdict: await this.execute(command) });
      } catch (error) {
        if (!(error instanceof RunnerLost)) throw error;
        this.tally.abandon(
          command.line,
          error.message,
          countAssertions(commands.slice(index)) - Number(isAssertion(command)),
        );
        break;
      }
    }
    await Promise.all(this.started);
  }

  private async execute(command: Command): Promise<Verdict> {
    if (command.kind === "thread") return this.start(command);
    if (command.kind !== "wait") return this.session.execute(command);
    const thread = this.named.find(command.name);
    await thread;
    return thread ? "passed" : { problem: `there is no thread ${command.name ?? "yet"}` };
  }

  private async start(command: ThreadCommand & { line: number }): Promise<Verdict> {
    const session = await this.session.spawn(command, new Runner(this.channels.ofThread(command.index)));
    let thread = Promise.resolve();
    if (session instanceof Session)
      thread = new Player(session, this.channels, this.tally).play([...PRELUDE, ...command.commands]);
    else this.tally.abandon(command.line, session.problem, countAssertions(command.commands));
    // Its error is thrown where it is waited for.
    thread.catch(() => {});
    this.named.bind(command.name, thread);
    this.started.push(thread);
    return "passed";
  }
}

function countAssertions(commands: Command[]): number {
  return allCommands(commands).filter(isAssertion).length;
}

// Carries out the commands of a script or of one of its threads, in order, and judges each.
//
// An assertion is skipped only if its module needs a feature that Gyre refuses, or imports from such a module. One on
// an instance whose state such a module could have changed still runs, and is skipped only if it does not hold.

import { GyreError } from "../error.js";
import { Instance, sharesState } from "./instances.js";
import type { CompiledModule, CompiledModules } from "./modules.js";
import { FIRST_SCRIPT_THREAD, type Opcode, type Runner } from "./runner.js";
import { Scope } from "./scope.js";
import type { Action, Command, Expectation, ModuleReference, ModuleSource, ThreadCommand } from "./script.js";
import type { Value } from "./values.js";
import { type Attempt, isUnsupported, judge, judgeRefusal, type Verdict } from "./verdicts.js";

export class Session {
  private readonly definitions = new Scope<CompiledModule>();
  private readonly instances = new Scope<Instance>();
  private readonly registry = new Map<string, Instance>();
  /** Those of other threads. */
  private readonly borrowed = new Set<Instance>();

  constructor(
    private readonly modules: CompiledModules,
    private readonly runner: Runner,
  ) {}

  async execute(command: Exclude<Command, { kind: "thread" | "wait" }>): Promise<Verdict> {
    switch (command.kind) {
      case "define":
        return this.define(command.name, command.module);
      case "instantiate": {
        if (command.module.format !== "defined") this.define(command.name, command.module);
        const attempt = await this.instantiate(command.module);
        this.instances.bind(command.name, attempt.instance);
        return judge(attempt);
      }
      case "register": {
        const instance = this.instances.find(command.instance);
        return judge(instance ? await this.register(command.as, instance) : missing("instance", command.instance));
      }
      case "act":
        return judge(await this.perform(command.action));
      case "assert outcome":
        return judge(await this.perform(command.action, command.expectation), command.expectation);
      case "assert refusal":
        return judgeRefusal(this.compiled(command.module), command.message);
    }
  }

  /** Starts the runner's thread, which `runner` will talk to, and gives its session. */
  async spawn({ index, shared }: ThreadCommand, runner: Runner): Promise<Session | { problem: string }> {
    const session = new Session(this.modules, runner);
    const handles: Value[] = [];
    for (const name of shared) {
      const own = this.instances.find(name);
      if (!own) return { problem: `there is no instance ${name}` };
      const isMade = typeof own.handle === "number";
      const instance = new Instance(isMade ? handles.push({ type: "i32", bits: BigInt(own.handle) }) - 1 : own.handle);
      instance.shareStateWith(own);
      session.instances.bind(name, instance);
      session.borrowed.add(instance);
    }
    const outcome = await this.runner.send("spawn", FIRST_SCRIPT_THREAD + index, "", handles);
    return outcome.kind === "return" ? session : { problem: "the runner refused to start the thread" };
  }

  private compiled(source: ModuleSource): CompiledModule {
    return this.modules.get(source) as CompiledModule;
  }

  private define(name: string | undefined, source: ModuleSource): Verdict {
    const module = this.compiled(source);
    this.definitions.bind(name, module);
    if (!(module.result instanceof GyreError)) return "passed";
    // A definition need only be valid; a limit of Gyre's fails the instances made from it.
    return isUnsupported(module) || module.result.kind === "limit" ? "skipped" : { problem: module.result.message };
  }

  private async perform(action: Action, expectation?: Expectation): Promise<Attempt> {
    if (action.kind === "instantiate") return this.instantiate(action.module, expectation?.kind !== "unlinkable");
    const instance = this.instances.find(action.instance);
    if (!instance) return missing("instance", action.instance);
    if (this.borrowed.has(instance))
      return failed("the instance is another thread's; this one can only register it, and import its shared memories");
    return this.ask(instance, action.kind, action.exportName, action.values);
  }

  private register(name: string, instance: Instance): Promise<Attempt> {
    this.registry.set(name, instance);
    return this.ask(instance, "register", name, []);
  }

  private async ask(instance: Instance, opcode: Opcode, name: string, values: Value[]): Promise<Attempt> {
    if (instance.handle === "skipped") return { instance };
    if (instance.handle === "failed") return failed("its module was not instantiated");
    return { instance, outcome: await this.runner.send(opcode, instance.handle, name, values) };
  }

  /** `shouldLink` is false for a module that must fail before it can touch what it imports. */
  private async instantiate(reference: ModuleReference, shouldLink = true): Promise<Attempt> {
    const module = reference.format === "defined" ? this.definitions.find(reference.name) : this.compiled(reference);
    if (!module) return missing("module", "name" in reference ? reference.name : undefined);
    const attempt = await this.start(module);
    if (shouldLink) for (const exporter of this.sharersWith(module)) attempt.instance.shareStateWith(exporter);
    return attempt;
  }

  /** The instances whose state an instance of `module` can see or change. */
  private sharersWith(module: CompiledModule): Instance[] {
    return module.imports.filter(sharesState).flatMap((entry) => this.registry.get(entry.moduleName) ?? []);
  }

  private async start(module: CompiledModule): Promise<Attempt> {
    if (module.result instanceof GyreError) return isUnsupported(module) ? skipped() : failed(module.result.message);
    if (module.imports.some((entry) => this.registry.get(entry.moduleName)?.handle === "skipped")) return skipped();
    const outcome = await this.runner.send("instantiate", module.result);
    if (outcome.kind === "instance") return { outcome, instance: new Instance(outcome.instance) };
    const isInDoubt = this.sharersWith(module).some((exporter) => exporter.isInDoubt);
    return { outcome, instance: new Instance(isInDoubt ? "skipped" : "failed") };
  }
}

function skipped(): Attempt {
  return { instance: new Instance("skipped") };
}

function failed(message: string): Attempt {
  return { instance: new Instance("failed"), outcome: { kind: "error", message } };
}

function missing(what: string, name: string | undefined): Attempt {
  return failed(`there is no ${what} ${name ?? "yet"}`);
}

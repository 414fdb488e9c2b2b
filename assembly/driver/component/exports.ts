// Finds the function that an executable calls among a component's exports, and else says what there is.

import { Component } from "../../frontend/component/component";
import { withoutVersion } from "../../frontend/component/decode/names";
import { Exports, FunctionItem } from "../../frontend/component/instantiate/items";
import { Budget, STEPS_PER_OBJECT } from "../../frontend/component/limits";
import { Entities, Sort, TypeKind } from "../../frontend/component/types/type";
import { quote } from "../../frontend/wasm/module/wording";
import { FailureKind, fail } from "../../support/failure";
import { refuseLaterWasi, wasiInterfaceOf } from "./wasi-host";

const RUN_INTERFACE: string = "cli/run";
const MOST_LISTED: i32 = 20;

class ExportedFunction {
  constructor(
    /** Empty for a function that is exported on its own. */
    readonly instance: string,
    readonly name: string,
    readonly item: FunctionItem,
  ) {}

  get title(): string {
    return this.instance === "" ? this.name : `${this.instance}#${this.name}`;
  }

  /** By its name alone, or behind its interface's: as `title` has it, or as in `wasi:cli/run.run@0.2.0`. */
  answersTo(text: string): bool {
    const path = withoutVersion(this.instance);
    const dotted = `${path}.${this.name}`;
    const spellings: string[] = [
      this.name,
      this.title,
      `${path}#${this.name}`,
      dotted,
      dotted + this.instance.slice(path.length),
    ];
    return spellings.includes(text);
  }
}

export class ExportedFunctions {
  private readonly all: ExportedFunction[] = [];

  /** An export may have more than its type tells, so the types decide what there is. */
  constructor(
    private readonly component: Component,
    exports: Exports,
    private readonly budget: Budget,
  ) {
    this.addAll("", component.exports, exports);
    const names = component.exports.keys();
    for (let i = 0; i < names.length; i++) {
      const entity = component.exports.get(names[i]);
      if (entity.sort === Sort.Instance)
        this.addAll(names[i], entity.type.exports, exports.members.get(names[i]) as Exports);
    }
  }

  /** Null on failure. */
  findRun(): FunctionItem | null {
    for (let i = 0; i < this.all.length; i++) {
      const entry = this.all[i];
      if (entry.name !== "run" || wasiInterfaceOf(entry.instance) !== RUN_INTERFACE) continue;
      const type = entry.item.type;
      const result = type.result;
      const isStatus = result !== null && result.kind === TypeKind.Result && result.parts().length === 0;
      if (isStatus && type.parameters.children.length === 0) return entry.item;
      fail(FailureKind.Unlinkable, `${quote(entry.title)} must have the type func() -> result`);
      return null;
    }
    const names = this.component.exports.keys();
    for (let i = 0; i < names.length; i++) refuseLaterWasi(names[i]);
    const advice = this.all.length > 0 ? "call one with `gyre run --invoke 'NAME(ARGUMENTS)'`, or " : "";
    const problem = "the component exports no wasi:cli/run for the executable to run";
    fail(
      FailureKind.Unlinkable,
      `${problem}; ${this.describe()}; ${advice}build it as a WASI command, or as a library`,
    );
    return null;
  }

  /** Null on failure. */
  find(name: string): FunctionItem | null {
    const found: ExportedFunction[] = [];
    for (let i = 0; i < this.all.length && this.budget.read(this.all[i].title); i++) {
      if (this.all[i].title === name) return this.all[i].item;
      if (this.all[i].answersTo(name)) found.push(this.all[i]);
    }
    if (found.length === 1) return found[0].item;
    const reason =
      found.length > 1
        ? `it could be any of ${list(found)}`
        : `the component exports no such function; ${this.describe()}`;
    fail(FailureKind.Unlinkable, `cannot invoke ${quote(name)}: ${reason}`);
    return null;
  }

  private addAll(instance: string, entities: Entities, items: Exports): void {
    const names = entities.keys();
    for (let i = 0; i < names.length && this.budget.read(names[i], STEPS_PER_OBJECT); i++) {
      if (entities.get(names[i]).sort === Sort.Function)
        this.all.push(new ExportedFunction(instance, names[i], items.members.get(names[i]) as FunctionItem));
    }
  }

  private describe(): string {
    return this.all.length > 0 ? `it exports ${list(this.all)}` : "it exports no functions";
  }
}

function list(functions: ExportedFunction[]): string {
  const titles = functions.slice(0, MOST_LISTED).map<string>((entry: ExportedFunction): string => quote(entry.title));
  return titles.join(", ") + (functions.length > MOST_LISTED ? ` and ${functions.length - MOST_LISTED} more` : "");
}

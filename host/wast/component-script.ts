// The commands of a script that concern components. Instances of components share nothing, so each is a run of its own:
// an instantiation, and the calls that the script makes on it.

import { concatenate } from "../source.js";
import { NO_RESULT, readWaveValue, type WaveValue } from "./component-wave.js";
import { type ListReader, readList } from "./list-reader.js";
import { Scope } from "./scope.js";
import { type Expression, keywordOf } from "./syntax.js";

/** Quoted text is the component's fields, and stays in bytes since it may be bad UTF-8 on purpose. */
export type ComponentSource = { format: "text"; text: string } | { format: "binary" | "quote"; bytes: Uint8Array };

export type Expected = { kind: "return"; value: WaveValue } | { kind: "trap" | "unlinkable"; message: string };

export interface Call {
  line: number;
  /** In WAVE. */
  text: string;
  /** Unset outside an assertion. */
  expected?: Expected;
}

export interface Run {
  line: number;
  source: ComponentSource;
  /** Of the instantiation, if that is asserted to fail. */
  expected?: Expected;
  calls: Call[];
}

/** A component that is only validated. It has a `refusal` if it is asserted to be malformed or invalid. */
export interface Check {
  line: number;
  source: ComponentSource;
  refusal?: string;
}

export class ComponentScript {
  readonly checks: Check[] = [];
  readonly runs: Run[] = [];
  private readonly definitions = new Scope<ComponentSource>();
  /** Undefined for an instance of a module. */
  private readonly instances = new Scope<Run | undefined>();

  constructor(private readonly source: string) {}

  get assertionCount(): number {
    const steps = this.runs.flatMap((run) => [run, ...run.calls]);
    return (
      steps.filter((step) => step.expected).length + this.checks.filter((check) => check.refusal !== undefined).length
    );
  }

  /** Takes the next command if it concerns a component. */
  accepts(command: Expression): boolean {
    const subject = keywordOf(command)?.startsWith("assert_") ? itemOf(command, 1) : command;
    const keyword = keywordOf(subject);
    if (keyword === "module" && subject === command) this.noteModule(command);
    if (keyword !== "component" && !(keyword === "invoke" && this.instances.find(nameAt(subject, 1)))) return false;
    readList(command, (reader) => (subject === command ? this.read(reader) : this.readAssertion(reader)));
    return true;
  }

  private noteModule(command: Expression): void {
    const prefix = itemOf(command, 1);
    const word = prefix?.kind === "atom" ? prefix.text : "";
    if (word !== "definition") this.instances.bind(nameAt(command, word === "instance" ? 2 : 1), undefined);
  }

  private read(reader: ListReader): void {
    if (reader.keyword === "invoke") {
      this.readCall(reader);
      return;
    }
    const { line } = reader.list;
    const { name, source, isDefinition } = this.readComponent(reader);
    if (isDefinition) {
      this.definitions.bind(name, source);
      this.checks.push({ line, source });
    } else {
      this.instances.bind(name, this.addRun(line, source));
    }
  }

  private readAssertion(reader: ListReader): void {
    const { line } = reader.list;
    if (reader.keyword === "assert_invalid" || reader.keyword === "assert_malformed") {
      const { source } = reader.child((child) => this.readComponent(child));
      this.checks.push({ line, source, refusal: reader.string() });
      return;
    }
    const step = reader.child((child) =>
      child.keyword === "invoke" ? this.readCall(child) : this.addRun(line, this.readComponent(child).source),
    );
    step.line = line;
    if (reader.keyword === "assert_return")
      step.expected = { kind: "return", value: reader.next ? reader.child(readWaveValue) : NO_RESULT };
    else if (reader.keyword === "assert_unlinkable") step.expected = { kind: "unlinkable", message: reader.string() };
    else if (/^assert_(trap|exhaustion)$/.test(reader.keyword))
      step.expected = { kind: "trap", message: reader.string() };
    else throw reader.error("unknown command");
  }

  private addRun(line: number, source: ComponentSource): Run {
    const run = { line, source, calls: [] };
    this.runs.push(run);
    return run;
  }

  private readCall(reader: ListReader): Call {
    const run = this.instances.find(reader.optionalName()) as Run;
    const name = reader.string();
    const values = reader.rest(() => reader.child(readWaveValue).text);
    const call = { line: reader.list.line, text: `${name}(${values.join(", ")})` };
    run.calls.push(call);
    return call;
  }

  private readComponent(reader: ListReader): {
    name: string | undefined;
    source: ComponentSource;
    isDefinition: boolean;
  } {
    const prefix = reader.optional(/^(definition|instance)$/);
    const name = reader.optionalName();
    if (prefix?.text === "instance") {
      const source = this.definitions.find(reader.optionalName());
      if (!source) throw reader.error("unknown definition");
      return { name, source, isDefinition: false };
    }
    const isDefinition = prefix !== undefined;
    const format = reader.optional(/^(binary|quote)$/)?.text as "binary" | "quote" | undefined;
    if (format)
      return { name, source: { format, bytes: concatenate(reader.rest(() => reader.bytes())) }, isDefinition };
    const { start, end } = reader.list;
    reader.skipRest();
    const text = prefix ? `(component${this.source.slice(prefix.end, end)}` : this.source.slice(start, end);
    return { name, source: { format: "text", text }, isDefinition };
  }
}

function itemOf(expression: Expression | undefined, index: number): Expression | undefined {
  return expression?.kind === "list" ? expression.items[index] : undefined;
}

function nameAt(expression: Expression | undefined, index: number): string | undefined {
  const item = itemOf(expression, index);
  return item?.kind === "atom" && item.text.startsWith("$") ? item.text : undefined;
}

// Reads a .wast script into commands. Modules stay as text or bytes: whether they are well-formed is the script's test.

import { concatenate } from "../source.js";
import { ComponentScript } from "./component-script.js";
import { type ListReader, readList } from "./list-reader.js";
import { keywordOf, readExpressions, ScriptError } from "./syntax.js";
import { type Pattern, readPattern, readValue, type Value } from "./values.js";

/** Quoted text stays in bytes, since it may be bad UTF-8 on purpose. */
export type ModuleSource = { format: "text"; text: string } | { format: "binary" | "quote"; bytes: Uint8Array };

/** A module written in place, or the name of an earlier definition; no name means the latest. */
export type ModuleReference = ModuleSource | { format: "defined"; name: string | undefined };

export type Action =
  | { kind: "invoke" | "get"; instance: string | undefined; exportName: string; values: Value[] }
  | { kind: "instantiate"; module: ModuleReference };

export type Expectation =
  | { kind: "return"; patterns: Pattern[]; text: string }
  | { kind: "trap" | "unlinkable"; message: string }
  | { kind: "exception" };

export type Command = { line: number } & CommandBody;

type CommandBody =
  | { kind: "define"; name: string | undefined; module: ModuleSource }
  | { kind: "instantiate"; name: string | undefined; module: ModuleReference }
  | { kind: "register"; as: string; instance: string | undefined }
  | { kind: "act"; action: Action }
  | { kind: "assert outcome"; action: Action; expectation: Expectation }
  | { kind: "assert refusal"; module: ModuleSource; message: string }
  | ThreadCommand
  | { kind: "wait"; name: string | undefined };

export interface ThreadCommand {
  kind: "thread";
  name: string | undefined;
  /** Counts a script's threads from 0. */
  index: number;
  /** The names of the instances that it can see. */
  shared: string[];
  commands: Command[];
}

/** Each takes a pair of sockets, and a process may often have only 1024 files. */
const MOST_THREADS = 256;

/** A script that starts with one of these is a single module with no `(module ...)` around it. */
const MODULE_FIELD = /^(type|rec|import|func|table|memory|tag|global|export|start|elem|data)$/;

/** `components` is given the commands that concern those. */
export function readScript(source: string, components: ComponentScript = new ComponentScript(source)): Command[] {
  const expressions = readExpressions(source);
  if (expressions.length === 0) throw new ScriptError("the script is empty; expected modules and assertions", 1);
  if (MODULE_FIELD.test(keywordOf(expressions[0]) ?? "")) {
    return [{ line: 1, kind: "instantiate", name: undefined, module: { format: "text", text: source } }];
  }
  const commands = new CommandReader(source);
  return expressions
    .filter((expression) => !components.accepts(expression))
    .map((expression) => ({
      line: expression.line,
      ...readList(expression, (reader) => commands.command(reader)),
    }));
}

/** With those of their threads. */
export function allCommands(commands: Command[]): Command[] {
  return commands.flatMap((command) => [command, ...(command.kind === "thread" ? allCommands(command.commands) : [])]);
}

export function isAssertion(command: Command): boolean {
  return command.kind === "assert outcome" || command.kind === "assert refusal";
}

class CommandReader {
  private threadCount = 0;

  constructor(private readonly source: string) {}

  command(reader: ListReader): CommandBody {
    switch (reader.keyword) {
      case "module":
        return this.moduleCommand(reader);
      case "register":
        return { kind: "register", as: reader.string(), instance: reader.optionalName() };
      case "invoke":
      case "get":
        return { kind: "act", action: this.action(reader) };
      case "assert_malformed":
      case "assert_invalid": {
        const { module } = reader.child((child) => this.moduleCommand(child));
        if (module.format === "defined") throw reader.error("expected a module");
        return { kind: "assert refusal", module, message: reader.string() };
      }
      case "assert_return":
        return this.assertion(reader, () => this.results(reader));
      case "assert_trap":
      case "assert_exhaustion":
      case "assert_uninstantiable":
        return this.assertion(reader, () => ({ kind: "trap", message: reader.string() }));
      case "assert_unlinkable":
        return this.assertion(reader, () => ({ kind: "unlinkable", message: reader.string() }));
      case "assert_exception":
        return this.assertion(reader, () => ({ kind: "exception" }));
      case "thread":
        return this.thread(reader);
      case "wait":
        return { kind: "wait", name: reader.optionalName() };
      default:
        throw reader.error("unknown command");
    }
  }

  private thread(reader: ListReader): ThreadCommand {
    const index = this.threadCount++;
    if (index === MOST_THREADS) throw reader.error(`a script may have at most ${MOST_THREADS} threads`);
    const name = reader.optionalName();
    const shared: string[] = [];
    while (keywordOf(reader.next) === "shared")
      shared.push(...reader.child((list) => list.rest(() => list.child(readSharedName))));
    const commands = reader.rest(() => reader.child((child) => ({ line: child.list.line, ...this.command(child) })));
    return { kind: "thread", name, index, shared, commands };
  }

  private assertion(reader: ListReader, readExpectation: () => Expectation): CommandBody {
    const action = reader.child((child) => this.action(child));
    return { kind: "assert outcome", action, expectation: readExpectation() };
  }

  private results(reader: ListReader): Expectation {
    const text = this.restOf(reader).replace(/\s+/g, " ").trim();
    return { kind: "return", text, patterns: reader.rest(() => reader.child(readPattern)) };
  }

  private action(reader: ListReader): Action {
    const kind = reader.keyword;
    if (kind === "module") return { kind: "instantiate", module: this.moduleCommand(reader).module };
    if (kind !== "invoke" && kind !== "get") throw reader.error("unknown action");
    const instance = reader.optionalName();
    return { kind, instance, exportName: reader.string(), values: reader.rest(() => reader.child(readValue)) };
  }

  private moduleCommand(reader: ListReader): Extract<CommandBody, { kind: "define" | "instantiate" }> {
    if (reader.keyword !== "module") throw reader.error("expected a module");
    const prefix = reader.optional(/^(definition|instance)$/);
    const name = reader.optionalName();
    if (prefix?.text === "instance") {
      return { kind: "instantiate", name, module: { format: "defined", name: reader.optionalName() } };
    }
    const format = reader.optional(/^(binary|quote)$/)?.text as "binary" | "quote" | undefined;
    const module: ModuleSource = format
      ? { format, bytes: concatenate(reader.rest(() => reader.bytes())) }
      : { format: "text", text: this.moduleText(reader, prefix?.end) };
    return { kind: prefix ? "define" : "instantiate", name, module };
  }

  /** The text starts afresh after `definition`, which belongs to scripts alone. */
  private moduleText(reader: ListReader, afterPrefix: number | undefined): string {
    const { start, end } = reader.list;
    reader.skipRest();
    return afterPrefix ? `(module${this.source.slice(afterPrefix, end)}` : this.source.slice(start, end);
  }

  private restOf(reader: ListReader): string {
    return reader.next ? this.source.slice(reader.next.start, reader.list.end - 1) : "";
  }
}

function readSharedName(reader: ListReader): string {
  const name = reader.optionalName();
  if (reader.keyword !== "module" || !name) throw reader.error("expected (module $NAME)");
  return name;
}

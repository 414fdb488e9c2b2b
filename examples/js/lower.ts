// Parses a program, and lowers its functions and statements. Every branch becomes the leaving of a block.

import * as js from "acorn";
import { constant, Emitter, operation, refuse } from "./emitter.js";
import { ExpressionLowering } from "./lower-expressions.js";
import {
  type Block,
  type Expression,
  GuestError,
  GuestFunction,
  numberStatements,
  Scope,
  type Statement,
  Variable,
} from "./program.js";

type Item = js.Statement | js.ModuleDeclaration;

/** Where a `break` or a `continue` can go. An empty label stands for none. */
interface Target {
  type: "BreakStatement" | "ContinueStatement";
  label: string;
  block: Block;
}

/** The first function is the program itself. */
export function lowerProgram(source: string): GuestFunction[] {
  const main = new GuestFunction(0, "", 0);
  const lowering = new Lowering(main);
  lowering.functionBody(main, [], parse(source).body);
  return lowering.functions;
}

function parse(source: string): js.Program {
  try {
    return js.parse(source, { ecmaVersion: "latest", locations: true });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: js.Position };
    throw new GuestError(message.replace(/ \(\d+:\d+\)$/, ""), loc);
  }
}

class Lowering {
  readonly functions: GuestFunction[];
  private readonly out: Emitter;
  private readonly expressions: ExpressionLowering;
  private targets: Target[] = [];
  /** Gives their values to the variables of `mathFunction`. */
  private readonly prelude: Statement[] = [];

  constructor(main: GuestFunction) {
    this.functions = [main];
    this.out = new Emitter(new Scope(undefined, main));
    this.expressions = new ExpressionLowering(
      this.out,
      (node, name) => this.closure(node, name),
      (name, arity) => this.mathFunction(name, arity),
    );
  }

  functionBody(owner: GuestFunction, parameters: js.Pattern[], items: Item[]): void {
    const { out } = this;
    const outer = { scope: out.scope, position: out.position };
    const scope = new Scope(out.scope, owner);
    const boxes = parameters.map(() => new Variable("", "boxed", scope));
    const declareVar = (name: string): Variable => scope.names.get(name) ?? declare(scope, name, "var");
    out.scope = scope;
    const body = out.collect(() => {
      for (const [i, parameter] of parameters.entries())
        out.assign(declareVar(nameOf(parameter)), out.access(boxes[i]));
      for (const name of items.flatMap(varNames)) declareVar(name);
      this.declareAll(items);
      this.hoistFunctions(items);
      for (const item of items) this.statement(item);
      out.emit({ kind: "return", value: constant(undefined) });
    });
    const prologue = out.collect(() => {
      if (owner === this.functions[0]) out.statements.push(...this.prelude);
      for (const variable of scope.names.values()) {
        const isNeeded = out.readEarly.has(variable) || variable.slot !== undefined;
        if (variable.kind === "var" && isNeeded) out.assign(variable, constant(undefined));
      }
    });
    owner.body = out.collect(() => out.emit({ kind: "scope", scope, body: [...prologue, ...body] }));
    owner.statementCount = numberStatements(owner.body, 0);
    Object.assign(out, outer);
  }

  /** A function expression with a name sees itself, in a scope of its own. */
  private closure(node: js.Function, name: string): Expression {
    const { out } = this;
    const { id } = node;
    if (!id) return out.pin({ kind: "closure", target: this.function(node, name) });
    const result = out.temporary();
    this.inScope([], () => {
      const self = declare(out.scope, id.name, "const");
      out.assign(self, { kind: "closure", target: this.function(node, id.name) });
      out.assign(result, out.access(self));
    });
    return out.access(result);
  }

  /** A function of `Math` as a value: a hidden constant of the program, which holds an arrow that calls it. */
  private mathFunction(name: string, arity: number): Expression {
    const { out } = this;
    const { scope } = out;
    const hidden = `Math.${name}`;
    if (!out.find(hidden)) {
      const parameters = ["a", "b"].slice(0, arity);
      const arrow = js.parseExpressionAt(`(${parameters}) => ${hidden}(${parameters})`, 0, { ecmaVersion: "latest" });
      while (out.scope.parent?.parent) out.scope = out.scope.parent;
      const target = this.function(arrow as js.Function, name);
      this.prelude.push(
        ...out.collect(() => out.assign(declare(out.scope, hidden, "const"), { kind: "closure", target })),
      );
      out.scope = scope;
    }
    return out.access(out.resolve({ name: hidden } as js.Identifier, true));
  }

  private function(node: js.Function, name: string): GuestFunction {
    if (node.async || node.generator) refuse(node, "a function that can be suspended");
    const { body } = node;
    const owner = new GuestFunction(this.functions.length, name, node.params.length);
    const items: Item[] =
      body.type === "BlockStatement" ? body.body : [{ ...body, type: "ReturnStatement", argument: body }];
    this.functions.push(owner);
    this.functionBody(owner, node.params, items);
    return owner;
  }

  /** `labels` are those in front of it. */
  private statement(node: Item, labels: string[] = []): void {
    const { out, expressions } = this;
    out.position = node.loc?.start ?? out.position;
    switch (node.type) {
      case "EmptyStatement":
      case "FunctionDeclaration":
        break;
      case "ExpressionStatement":
        if (node.directive === undefined) expressions.effect(node.expression);
        break;
      case "VariableDeclaration":
        for (const { id, init } of node.declarations) {
          if (!init && node.kind === "var") continue;
          const value = init ? expressions.value(init, nameOf(id)) : constant(undefined);
          out.assign(node.kind === "var" ? out.resolve(id as js.Identifier, false) : this.own(nameOf(id)), value);
        }
        break;
      case "BlockStatement":
        this.inScope(node.body, () => this.statements(node.body));
        break;
      case "IfStatement": {
        const arm = (body?: js.Statement | null) => () => this.statements(body ? [body] : []);
        expressions.choose(node.test, arm(node.consequent), arm(node.alternate));
        break;
      }
      case "LabeledStatement":
        this.jumpTarget("BreakStatement", [node.label.name], () =>
          this.statement(node.body, [...labels, node.label.name]),
        );
        break;
      case "BreakStatement":
      case "ContinueStatement": {
        const label = node.label?.name ?? "";
        out.leave((this.targets.findLast((to) => to.type === node.type && to.label === label) as Target).block);
        break;
      }
      case "WhileStatement":
      case "DoWhileStatement":
      case "ForStatement":
        this.jumpTarget("BreakStatement", [""], (exit) => this.loop(node, labels, exit));
        break;
      case "SwitchStatement":
        this.jumpTarget("BreakStatement", [""], (exit) => this.switch(node, exit));
        break;
      case "ReturnStatement":
      case "ThrowStatement": {
        const value = node.argument ? expressions.value(node.argument) : constant(undefined);
        out.emit({ kind: node.type === "ReturnStatement" ? "return" : "throw", value });
        break;
      }
      case "TryStatement":
        this.try(node);
        break;
      default:
        refuse(node);
    }
  }

  private statements(items: Item[]): void {
    for (const item of items) this.statement(item);
  }

  private loop(node: js.WhileStatement | js.DoWhileStatement | js.ForStatement, labels: string[], exit: Block): void {
    const { out, expressions } = this;
    const { init, update } = node.type === "ForStatement" ? node : { init: null, update: null };
    const scope = new Scope(out.scope, out.scope.owner);
    const test = (): void => void (node.test && expressions.leaveIf(node.test, false, exit));
    let [body, step]: Statement[][] = [[], []];
    out.scope = scope;
    const start = out.collect(() => {
      if (init?.type === "VariableDeclaration") {
        this.declareAll([init]);
        this.statement(init);
      } else if (init) {
        expressions.effect(init);
      }
      body = out.collect(() => {
        if (node.type !== "DoWhileStatement") test();
        this.jumpTarget("ContinueStatement", ["", ...labels], () => this.statement(node.body));
        if (node.type === "DoWhileStatement") test();
      });
      step = out.collect(() => update && expressions.effect(update));
    });

    // Closures get the variables of their own iteration, so each has a new context that starts as a copy of the last.
    const captured = [...scope.names.values()].filter(({ slot }) => slot !== undefined);
    const copies = captured.map(() => out.temporary());
    const hasBegun = out.temporary();
    const save = (): void => captured.forEach((variable, i) => void out.assign(copies[i], out.access(variable)));
    const first = [...start, ...out.collect(save)];
    const iteration = out.collect(() => {
      if (captured.length === 0) return void out.statements.push(...body, ...step);
      for (const [i, variable] of captured.entries()) out.assign(variable, out.access(copies[i]));
      out.block((rest) => {
        out.leave(rest, out.access(hasBegun), false);
        out.statements.push(...step);
      });
      out.assign(hasBegun, constant(true));
      out.statements.push(...body);
      save();
    });
    out.scope = scope.parent as Scope;
    out.emit({ kind: "scope", scope, body: first });
    if (captured.length > 0) out.assign(hasBegun, constant(false));
    out.emit({
      kind: "loop",
      line: node.loc?.start.line ?? 0,
      body: out.collect(() => out.emit({ kind: "scope", scope, body: iteration })),
    });
  }

  /** Each case follows the end of a block, in the innermost of which the tests are. */
  private switch({ discriminant, cases }: js.SwitchStatement, exit: Block): void {
    const { out, expressions } = this;
    const value = out.pin(expressions.value(discriminant));
    const blocks: Block[] = [];
    const upTo = (index: number): void => {
      out.block((block) => {
        blocks[index] = block;
        if (index > 0) return upTo(index - 1);
        for (const [i, { test }] of cases.entries()) {
          if (test) out.leave(blocks[i], operation("===", out.pin(value), expressions.value(test)));
        }
        out.leave(blocks[cases.findIndex(({ test }) => !test)] ?? exit);
      });
      this.statements(cases[index]?.consequent ?? []);
    };
    this.inScope(
      cases.flatMap(({ consequent }) => consequent),
      () => upTo(Math.max(cases.length - 1, 0)),
    );
  }

  private try({ block, handler, finalizer }: js.TryStatement): void {
    const { out } = this;
    const lowered = (node: js.Statement): Statement[] => out.collect(() => this.statement(node));
    const guarded = out.collect(() => {
      if (!handler) return this.statement(block);
      const exception = out.temporary("boxed");
      const bindAndHandle = (): void => {
        if (handler.param) out.assign(declare(out.scope, nameOf(handler.param), "let"), out.access(exception));
        this.statement(handler.body);
      };
      out.emit({
        kind: "catch",
        body: lowered(block),
        exception,
        handler: out.collect(() => this.inScope([], bindAndHandle)),
      });
    });
    if (finalizer) out.emit({ kind: "finally", body: guarded, handler: lowered(finalizer) });
    else out.statements.push(...guarded);
  }

  private jumpTarget(type: Target["type"], labels: string[], lower: (block: Block) => void): void {
    const { targets } = this;
    this.out.block((block) => {
      this.targets = [...targets, ...labels.map((label) => ({ type, label, block }))];
      lower(block);
    });
    this.targets = targets;
  }

  private inScope(items: Item[], lower: () => void): void {
    const { out } = this;
    const scope = new Scope(out.scope, out.scope.owner);
    out.scope = scope;
    const body = out.collect(() => {
      this.declareAll(items);
      this.hoistFunctions(items);
      lower();
    });
    out.scope = scope.parent as Scope;
    out.emit({ kind: "scope", scope, body });
  }

  private declareAll(items: Item[]): void {
    const { scope } = this.out;
    for (const item of items) {
      if (item.type === "FunctionDeclaration" && !scope.names.has(item.id.name)) declare(scope, item.id.name, "let");
      if (item.type !== "VariableDeclaration" || item.kind === "var") continue;
      if (item.kind !== "let" && item.kind !== "const") refuse(item, item.kind);
      for (const { id } of item.declarations) declare(scope, nameOf(id), item.kind);
    }
  }

  private hoistFunctions(items: Item[]): void {
    for (const item of items) {
      if (item.type !== "FunctionDeclaration") continue;
      this.out.assign(this.own(item.id.name), { kind: "closure", target: this.function(item, item.id.name) });
    }
  }

  private own(name: string): Variable {
    return this.out.scope.names.get(name) as Variable;
  }
}

function declare(scope: Scope, name: string, kind: Variable["kind"]): Variable {
  const variable = new Variable(name, kind, scope);
  scope.names.set(name, variable);
  return variable;
}

function nameOf(pattern: js.Pattern): string {
  return pattern.type === "Identifier" ? pattern.name : refuse(pattern);
}

/** The names that `var` declares in a part of a function. */
function varNames(node: unknown): string[] {
  if (typeof node !== "object" || node === null) return [];
  const item = node as js.AnyNode;
  if (item.type === "VariableDeclaration")
    return item.kind === "var" ? item.declarations.map(({ id }) => nameOf(id)) : [];
  return /Function|Expression$/.test(item.type ?? "") ? [] : Object.values(item).flatMap(varNames);
}

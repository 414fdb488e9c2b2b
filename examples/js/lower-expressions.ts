// Lowers JavaScript's expressions. Their effects and branches become statements, and what is left is returned.

import type * as js from "acorn";
import { constant, type Emitter, operation, refuse } from "./emitter.js";
import { HOLE, type Value } from "./heap.js";
import { NUMERIC } from "./operations.js";
import type { Block, Expression } from "./program.js";

const GLOBALS = new Map<string, Value>(Object.entries({ undefined, NaN, Infinity }));
/** These can only be called, since a closure has a fixed number of parameters. */
const VARIADIC: unknown[] = [Math.min, Math.max, Math.hypot];

/** Something that can be assigned to. Its operands have been evaluated. */
interface Place {
  read(): Expression;
  write(value: Expression): void;
}

type Operand = js.Expression | js.SpreadElement | js.PrivateIdentifier | js.Super | null;

export class ExpressionLowering {
  constructor(
    private readonly out: Emitter,
    private readonly closure: (node: js.Function, name: string) => Expression,
    private readonly mathFunction: (name: string, arity: number) => Expression,
  ) {}

  /** An anonymous function takes `name`. */
  value(node: Operand, name = ""): Expression {
    const { out } = this;
    switch (node?.type) {
      case undefined:
        return constant(HOLE);
      case "Literal":
        if (typeof node.value === "number" || typeof node.value === "boolean") return constant(node.value);
        return refuse(node, `the literal ${node.raw}`);
      case "Identifier":
        if (GLOBALS.has(node.name) && !out.find(node.name)) return constant(GLOBALS.get(node.name));
        return out.access(out.resolve(node, true));
      case "ArrayExpression":
        return out.pin(operation("literal", ...this.values(node.elements)));
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return this.closure(node, name);
      case "UnaryExpression":
        return this.unary(node);
      case "BinaryExpression":
        return binary(node, node.operator, this.values([node.left, node.right]));
      case "LogicalExpression":
        return this.logical(node.operator, this.value(node.left), () => this.value(node.right));
      case "ConditionalExpression": {
        const result = out.temporary();
        const arm = (value: js.Expression) => () => out.assign(result, this.value(value));
        this.choose(node.test, arm(node.consequent), arm(node.alternate));
        return out.access(result);
      }
      case "SequenceExpression":
        for (const part of node.expressions.slice(0, -1)) this.effect(part);
        return this.value(node.expressions[node.expressions.length - 1]);
      case "AssignmentExpression":
        return this.assignment(node);
      case "UpdateExpression": {
        const place = this.place(node.argument);
        const before = out.pin(operation("number", place.read()));
        const after = out.pin(operation(node.operator[0], before, constant(1)));
        place.write(after);
        return node.prefix ? after : before;
      }
      case "MemberExpression": {
        const member = this.builtInName(node).startsWith("Math.") && Reflect.get(Math, propertyOf(node));
        if (typeof member === "number") return constant(member);
        if (member && Object.hasOwn(NUMERIC, `Math.${member.name}`) && !VARIADIC.includes(member))
          return this.mathFunction(member.name, member.length);
        if (node.computed) return operation("element", ...this.values([node.object, node.property]));
        return propertyOf(node) === "length" ? operation("length", this.value(node.object)) : refuseProperty(node);
      }
      case "NewExpression":
        return this.builtInName(node.callee) === "Array" ? this.call(node) : refuse(node);
      case "CallExpression":
        return this.call(node);
      default:
        return refuse(node as js.Node);
    }
  }

  effect(node: js.Expression): void {
    this.out.pin(this.value(node));
  }

  choose(test: js.Expression, ifTrue: () => void, ifFalse: () => void): void {
    this.out.block((end) => {
      this.out.block((otherwise) => {
        this.leaveIf(test, false, otherwise);
        ifTrue();
        this.out.leave(end);
      });
      ifFalse();
    });
  }

  leaveIf(test: js.Expression, outcome: boolean, block: Block): void {
    if (test.type === "UnaryExpression" && test.operator === "!") {
      this.leaveIf(test.argument, !outcome, block);
    } else if (test.type === "LogicalExpression" && test.operator !== "??") {
      const decisive = test.operator === "||";
      this.out.block((rest) => {
        this.leaveIf(test.left, decisive, decisive === outcome ? block : rest);
        this.leaveIf(test.right, outcome, block);
      });
    } else {
      this.out.leave(block, this.value(test), outcome);
    }
  }

  /** An operand is evaluated at once if a later one has statements, which might change it. */
  private values(nodes: Operand[]): Expression[] {
    const { out } = this;
    let values: Expression[] = [];
    for (const node of nodes) {
      const start = out.statements.length;
      const value = this.value(node);
      const later = out.statements.splice(start);
      if (later.length > 0) values = values.map((earlier) => out.pin(earlier));
      out.statements.push(...later);
      values.push(value);
    }
    return values;
  }

  private unary(node: js.UnaryExpression): Expression {
    const operand = this.value(node.argument);
    switch (node.operator) {
      case "-":
        return operand.kind === "constant" ? constant(-Number(operand.value)) : operation("negate", operand);
      case "+":
        return operation("number", operand);
      case "!":
        return operation("!", operand);
      case "~":
        return operation("^", operand, constant(-1));
      case "void":
        this.out.pin(operand);
        return constant(undefined);
      default:
        return refuse(node, node.operator);
    }
  }

  private logical(operator: string, left: Expression, right: () => Expression): Expression {
    const { out } = this;
    const result = out.temporary();
    out.assign(result, left);
    out.block((end) => {
      const test = out.access(result);
      out.leave(end, operator === "??" ? operation("===", test, constant(undefined)) : test, operator === "||");
      out.assign(result, right());
    });
    return out.access(result);
  }

  private assignment(node: js.AssignmentExpression): Expression {
    const { out } = this;
    const operator = node.operator.slice(0, -1);
    const place = this.place(node.left);
    const store = (value: Expression): Expression => {
      const pinned = out.pin(value);
      place.write(pinned);
      return out.pin(pinned);
    };
    const right = (): Expression => this.value(node.right, node.left.type === "Identifier" ? node.left.name : "");
    if (operator === "") return store(right());
    if (["&&", "||", "??"].includes(operator)) return this.logical(operator, place.read(), () => store(right()));
    return store(operation(operator, out.pin(place.read()), this.value(node.right)));
  }

  private place(node: js.Pattern | js.Expression): Place {
    const { out } = this;
    if (node.type === "Identifier") {
      return {
        read: () => out.access(out.resolve(node, true)),
        write: (value) => out.assign(out.resolve(node, false), value, false),
      };
    }
    if (node.type !== "MemberExpression") return refuse(node);
    if (!node.computed && propertyOf(node) !== "length") return refuseProperty(node);
    const operands = this.values(node.computed ? [node.object, node.property] : [node.object]).map((o) => out.pin(o));
    return {
      read: () => operation(node.computed ? "element" : "length", ...operands),
      write: (value) => out.pin(operation(node.computed ? "setElement" : "setLength", ...operands, value), "boxed"),
    };
  }

  private call({ callee, arguments: args }: js.CallExpression | js.NewExpression): Expression {
    const { out } = this;
    const name = this.builtInName(callee);
    if (name === "console.log") return out.pin(operation("log", ...this.values(args)), "boxed");
    if (name === "Array") return out.pin(operation(name, ...this.values(args)));
    if (name === "Math.random") return out.pin(operation(name), "boxed");
    if (Object.hasOwn(NUMERIC, name) && name.startsWith("Math.")) return operation(name, ...this.values(args));
    if (callee.type === "MemberExpression" && !callee.computed) return this.method(callee, args);
    const [target, ...values] = this.values([callee, ...args]);
    const result = out.temporary("boxed");
    out.emit({ kind: "call", result, callee: target, args: values, targets: new Set() });
    return out.access(result);
  }

  private method(callee: js.MemberExpression, args: Operand[]): Expression {
    const { out } = this;
    const name = propertyOf(callee);
    if (!["push", "pop", "fill"].includes(name)) return refuseProperty(callee);
    const [array, ...values] = this.values([callee.object, ...args]).map((value) => out.pin(value));
    if (name !== "push") return out.pin(operation(name, array, ...values), "boxed");
    for (const value of values) out.pin(operation("setElement", array, operation("length", array), value), "boxed");
    return operation("length", array);
  }

  /** Such as `Array` or `Math.floor`; empty if the program has declared the name itself. */
  private builtInName(node: js.Expression | js.Super): string {
    if (node.type === "Identifier") return this.out.find(node.name) ? "" : node.name;
    if (node.type !== "MemberExpression" || node.computed || node.object.type !== "Identifier") return "";
    return this.builtInName(node.object) && `${node.object.name}.${propertyOf(node)}`;
  }
}

function binary(node: js.Node, operator: string, operands: Expression[]): Expression {
  if (operator.startsWith("!")) return operation("!", operation(operator.replace("!", "="), ...operands));
  return operator.startsWith("in") ? refuse(node, operator) : operation(operator, ...operands);
}

function propertyOf({ property }: js.MemberExpression): string {
  return property.type === "Identifier" ? property.name : "";
}

function refuseProperty(node: js.MemberExpression): never {
  return refuse(node.property, `the property ${propertyOf(node)}`);
}

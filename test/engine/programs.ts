// Random programs in the subset of JavaScript that examples/js runs. Each ends, and has every loop on a line of its own.

import type { Choices } from "../codegen/random/choices";

const NUMBERS = "0 1 2 3 7 -1 -0 0.5 -2.5 31 32 65536 2147483647 -2147483648 4294967295 1e21 NaN Infinity".split(" ");
const SMALL = ["0", "1", "2", "3", "5"];
const BINARY = "+ + + - - * * / % & | ^ << >> >>> < <= > >= === !== == != && || ?? **".split(" ");
const ASSIGNING = "= = += -= *= %= |= ^= >>>= &&= ||= ??=".split(" ");
const UNARY = [
  "-",
  "+",
  "!",
  "~",
  ..."abs floor ceil trunc round sqrt sign clz32 fround".split(" ").map((f) => `Math.${f}`),
];

/** What the code at some place can see. */
interface Place {
  variables: string[];
  functions: string[];
  /** Such as `continue l3`. */
  jumps: string[];
  depth: number;
}

class Generator {
  private names = 0;

  constructor(private readonly choices: Choices) {}

  program(): string {
    const place = { variables: [], functions: [], jumps: [], depth: 0 };
    const prelude = "const array = [1, 2, 3];\nconst saved = [() => 0];\nlet fuel = 60;\n";
    return `${prelude}${this.block(place, 3)}\nconsole.log(array, saved.length, saved[saved.length >> 1]());`;
  }

  private name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  private expression(place: Place, depth = 3): string {
    const inner = () => this.expression(place, depth - 1);
    const variable = this.choices.pick(place.variables) ?? "array[0]";
    const element = () => `array[${inner()} & 7]`;
    if (depth === 0)
      return this.choices.pick([
        variable,
        variable,
        variable,
        this.choices.pick(SMALL),
        `(${this.choices.pick(NUMBERS)})`,
      ]);
    return this.choices.pick([
      () => `(${inner()} ${this.choices.pick(BINARY)} ${inner()})`,
      () => `(${inner()} ${this.choices.pick(BINARY)} ${inner()})`,
      () => `(${inner()} ${this.choices.pick(BINARY.slice(0, 9))} ${this.expression(place, 0)})`,
      () => `(${this.choices.pick(UNARY)}(${inner()}))`,
      () => `Math.${this.choices.pick(["min", "max", "imul"])}(${inner()}, ${inner()})`,
      () => `(${inner()} ? ${inner()} : ${inner()})`,
      () => `(${this.choices.pick([variable, element()])} ${this.choices.pick(ASSIGNING)} ${inner()})`,
      () => this.choices.pick([`(${variable}++)`, `(--${variable})`]),
      () => this.choices.pick([element(), `array[${inner()}]`, "array.length", "true", "undefined"]),
      () =>
        `${this.choices.pick(place.functions) ?? "saved[0]"}(${[inner(), inner(), inner()].slice(this.choices.pick([0, 1, 1, 1, 2]))})`,
      () =>
        this.choices.pick([
          "array.pop()",
          `array.push(${inner()})`,
          `[${inner()}, , ${inner()}][${inner()} & 3]`,
          `new Array(${inner()} & 3).fill(${inner()}).pop()`,
        ]),
      () => this.expression(place, 0),
      () => this.expression(place, 0),
    ])();
  }

  private block(outer: Place, count = 1 + this.choices.below(3)): string {
    const place = {
      ...outer,
      variables: [...outer.variables],
      functions: [...outer.functions],
      depth: outer.depth + 1,
    };
    const lines = [this.declaration(place), ...Array.from({ length: count }, () => this.statement(place))];
    return `${lines.join("\n")}\nconsole.log(${place.variables.slice(-3)});`;
  }

  private declaration(place: Place): string {
    const name = this.name("v");
    const value = this.choices.pick([
      ` = ${this.expression(place, 1)}`,
      ` = ${this.choices.pick(SMALL)}`,
      ` = ${this.choices.pick(SMALL)}`,
      "",
    ]);
    place.variables.push(name);
    return `${this.choices.pick(["let", "let", "var"])} ${name}${value};`;
  }

  private statement(place: Place): string {
    const value = () => this.expression(place);
    const block = (jumps = []) => `{\n${this.block({ ...place, jumps: [...place.jumps, ...jumps] })}\n}`;
    const label = this.name("l");
    const simple = [
      () => this.declaration(place),
      () => `${this.choices.pick(place.variables)} ${this.choices.pick(ASSIGNING)} ${value()};`,
      () => `console.log(${value()});`,
      () => `if (${value()}) ${this.choices.pick(place.jumps) ?? ""};`,
      () => `if (${value()}) ${this.choices.pick(place.jumps) ?? "array.pop()"};`,
      () => `if (saved.length < 9) saved.push(() => ${this.choices.pick(place.variables)}++);`,
    ];
    const compound = [
      () => this.loop(place, label),
      () => this.loop(place, label),
      () => this.loop(place, label),
      () => this.function(place),
      () => `if (${value()}) ${block()} else ${block()}`,
      () => `${label}: ${block([`break ${label}`])}`,
      () => `switch (${value()} & 3) { case 0: ${block(["break"])} default: ${block(["break"])} case 2.0: ${block()} }`,
      () => `try ${block([`throw ${value()}`])} catch (error) { console.log(error); ${block()} }`,
      () => `try ${block()} finally ${block()}`,
    ];
    return this.choices.pick(place.depth > 3 ? simple : place.depth === 1 ? compound : [...simple, ...compound])();
  }

  private loop(place: Place, label: string): string {
    const counter = this.name("i");
    const jumps = [...place.jumps, "break", "continue", `break ${label}`, `continue ${label}`];
    const capture = this.choices.pick(["", "", `if (saved.length < 9) saved.push(() => ${counter});`]);
    const body = `{\n${capture}${this.choices.pick(place.variables)} += ${counter};\n${this.block({ ...place, jumps })}\n}`;
    return this.choices.pick([
      `${label}: for (let ${counter} = 0; ${counter} < 4; ${counter}++) ${body}`,
      `let ${counter} = 0;\n${label}: while (${counter}++ < 3) ${body}`,
      `var ${counter} = 3;\n${label}: do ${body} while (${counter}--);`,
    ]);
  }

  private function(place: Place): string {
    const [name, a, b] = ["f", "a", "b"].map((prefix) => this.name(prefix));
    const inside = { ...place, variables: [...place.variables, a, b], jumps: [`return ${a}`, "return"] };
    const result = `return ${this.expression(inside, 2)};`;
    const body = this.choices.pick([
      `{ ${result} }`,
      `{\nif (fuel-- < 0) return;\n${this.block(inside)}\n${result}\n}`,
    ]);
    const thrower = `const t${name} = (x) => { if (x > 2) throw ${name}(x, 1); return x; };`;
    const calls = `\nfor (let n = 0; n < 5; n++) try { console.log(${name}(n, t${name}(n))); } catch (e) { console.log(e); }`;
    place.functions.push(name);
    return `${this.choices.pick([`const ${name} = function (${a}, ${b}) ${body};`, `let ${name} = (${a}, ${b}) => ${body};`])}${thrower}${calls}`;
  }
}

export function randomProgram(choices: Choices): string {
  return new Generator(choices).program();
}

// The notation in which a target says how it computes each vector operation, one line for each:
//
//   i*.ne: t = vpcmpeq* a b; vpxor t 0xff
//
// `i*` or `f*` stands for every shape of integers or floats that has no line of its own, and `*` in a mnemonic for the
// target's suffix for the shape. The steps are instructions over virtual registers, and the last gives the result.
// A line may instead hold `see` and the name of another. An argument is one of:
//
//   a b c        the node's inputs
//   p q          vectors that the selector works out from a shift count or a shuffle's mask
//   0x00ff       a vector that repeats these bytes
//   3  n  16n    the immediate: a number, or a multiple of the lane, count or control byte that the selector gives
//   other names  the result of the latest step that was given that name
//
// A line is parsed when it is first needed, so modules without vectors pay nothing.

import { Type } from "../../ir/graph/type";
import { LANES_WORDS, Lanes, repeated } from "../../ir/graph/vector-operations";

const INPUT_NAMES = "abc";
const GIVEN_NAMES = "pq";
const HALF_DIGITS: i32 = 16;

/** An instruction of the target. All but `result` means what the target says. */
export class Mnemonic {
  constructor(
    readonly form: u32,
    readonly layout: i32,
    readonly detail: i32,
    readonly result: Type,
  ) {}
}

export const enum Source {
  Input,
  Step,
  Given,
  Literal,
}

export class Argument {
  constructor(
    readonly source: Source,
    readonly index: i32,
    readonly low: i64 = 0,
    readonly high: i64 = 0,
  ) {}
}

export class Step {
  readonly operands: Argument[] = [];
  /** The immediate is `addend + factor * n`. */
  addend: i32 = 0;
  factor: i32 = 0;

  constructor(readonly mnemonic: Mnemonic) {}
}

export class Recipe {
  readonly steps: Step[] = [];
  /** How often it reads each input. */
  readonly readCounts: StaticArray<i32> = new StaticArray<i32>(INPUT_NAMES.length);
}

export abstract class RecipeBook {
  private readonly texts: Map<string, string> = new Map<string, string>();
  private readonly recipes: Map<i32, Recipe | null> = new Map<i32, Recipe | null>();

  /** `suffixes` is by `Lanes`. */
  constructor(
    private readonly lines: StaticArray<string>,
    private readonly suffixes: StaticArray<string>,
  ) {}

  protected abstract mnemonic(name: string): Mnemonic;

  /** The line named `SHAPE.NAME` and `variant`, if there is one. `key` is a number that stands for those three. */
  find(key: i32, lanes: Lanes, name: string, variant: string = ""): Recipe | null {
    if (this.recipes.has(key)) return this.recipes.get(key);
    if (this.texts.size === 0) this.index();
    const shape = LANES_WORDS[lanes];
    let title = `${shape}.${name}${variant}`;
    if (!this.texts.has(title)) title = `${shape.charAt(0)}*.${name}${variant}`;
    const recipe: Recipe | null = this.texts.has(title) ? this.parse(this.texts.get(title), lanes) : null;
    this.recipes.set(key, recipe);
    return recipe;
  }

  private index(): void {
    for (let i = 0; i < this.lines.length; i++) {
      const parts = this.lines[i].split(": ");
      this.texts.set(parts[0], parts[1]);
    }
  }

  private parse(text: string, lanes: Lanes): Recipe {
    if (text.startsWith("see ")) return this.parse(this.texts.get(text.substring("see ".length)), lanes);
    const recipe = new Recipe();
    const names: string[] = [];
    const sentences = text.split("; ");
    for (let i = 0; i < sentences.length; i++) {
      const words = sentences[i].split(" ");
      const first = words.includes("=") ? 2 : 0;
      const step = new Step(this.mnemonic(words[first].replace("*", this.suffixes[lanes])));
      for (let j = first + 1; j < words.length; j++) addArgument(recipe, step, words[j], names);
      recipe.steps.push(step);
      names.push(first > 0 ? words[0] : "");
    }
    return recipe;
  }
}

function addArgument(recipe: Recipe, step: Step, word: string, names: string[]): void {
  if (names.includes(word)) {
    step.operands.push(new Argument(Source.Step, names.lastIndexOf(word)));
  } else if (INPUT_NAMES.includes(word)) {
    step.operands.push(new Argument(Source.Input, INPUT_NAMES.indexOf(word)));
    recipe.readCounts[INPUT_NAMES.indexOf(word)] += 1;
  } else if (GIVEN_NAMES.includes(word)) {
    step.operands.push(new Argument(Source.Given, GIVEN_NAMES.indexOf(word)));
  } else if (word.startsWith("0x")) {
    step.operands.push(literal(word.substring("0x".length)));
  } else if (word.endsWith("n")) {
    step.factor = word === "n" ? 1 : (parseNumber(word.slice(0, -1), 10) as i32);
  } else {
    step.addend = parseNumber(word, 10) as i32;
  }
}

function literal(digits: string): Argument {
  const first = parseNumber(digits.substring(0, HALF_DIGITS), 16);
  const high = repeated(first, min(digits.length, HALF_DIGITS) / 2);
  const low = digits.length > HALF_DIGITS ? parseNumber(digits.substring(HALF_DIGITS), 16) : high;
  return new Argument(Source.Literal, 0, low, high);
}

export function parseNumber(digits: string, radix: i32): i64 {
  let value: i64 = 0;
  for (let i = 0; i < digits.length; i++) {
    const digit = "0123456789abcdef".indexOf(digits.charAt(i));
    assert(digit >= 0 && digit < radix);
    value = value * radix + digit;
  }
  return value;
}

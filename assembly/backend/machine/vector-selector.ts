// Selects vector operations by their recipes, as far as that is alike on all targets. Every step has a virtual register
// of its own, so a sequence works whichever registers its inputs and its result come to share.

import { Node } from "../../ir/graph/node";
import { accessBytes, Type } from "../../ir/graph/type";
import {
  halfOf,
  isVectorConstant,
  Lanes,
  laneBytes,
  repeated,
  VectorOp,
  VectorOperation,
  vectorOperationOf,
} from "../../ir/graph/vector-operations";
import { unset } from "../../support/arena";
import { Instruction, Opcode, Policy, VirtualRegister, WideBits } from "./instruction";
import { Argument, Recipe, RecipeBook, Source, Step } from "./recipes";
import { Selector } from "./selector";
import { NO_MATCH, PATTERN_NAMES, Pattern, Shuffle } from "./shuffle";

/** A line whose name ends in one of these takes the place of the general one where it applies. */
const enum Variant {
  General,
  /** A shift by the constant `n`. In each lane, `p` has the bits that remain of all ones, and `q` their top one. */
  Constant,
  /** The input is a load of one lane, which the first step does. */
  Load,
  FirstLane,
}

const VARIANT_NAMES: StaticArray<string> = ["", "/constant", "/load", "/0"];

// The keys of the recipes: four for each operation, then four for each pattern, then the rest.
const KEYS_EACH: i32 = 4;
const FIRST_PATTERN_KEY: i32 = KEYS_EACH * VectorOp.Limit;
const ONE_TABLE_KEY: i32 = FIRST_PATTERN_KEY + KEYS_EACH * Pattern.Count;
const TWO_TABLES_KEY: i32 = ONE_TABLE_KEY + 1;
const CHOICE_KEY: i32 = ONE_TABLE_KEY + 2;

export abstract class VectorSelector {
  selector: Selector = unset<Selector>();
  private node: Node = unset<Node>();
  private recipe: Recipe | null = null;
  // What the recipe's letters stand for.
  private a: Node = unset<Node>();
  private b: Node = unset<Node>();
  private c: Node = unset<Node>();
  private n: i32 = 0;
  private p: WideBits = unset<WideBits>();
  private q: WideBits = unset<WideBits>();
  /** The steps' registers are numbered on from this. */
  private firstTemporary: VirtualRegister = 0;
  private stepIndex: i32 = 0;

  constructor(private readonly book: RecipeBook) {}

  protected abstract selectStep(step: Step, immediate: i32): void;

  /** For a `Vector` node. */
  select(node: Node): void {
    this.begin(node);
    if (node.index === VectorOp.Pair) {
      const load = this.selector.emit(Opcode.LoadConstant);
      load.wideBits = WideBits.create(halfOf(node, 0), halfOf(node, 1));
      this.selector.define(load, node);
    } else {
      this.follow(node.index === VectorOp.Shuffle ? this.chooseShuffle() : this.choose(vectorOperationOf(node)));
    }
  }

  /** For a `Select` of vectors, on a target that has a recipe for it. */
  selectChoice(node: Node): void {
    this.begin(node);
    this.follow(this.book.find(CHOICE_KEY, Lanes.Whole, "select")!);
  }

  /** Starts the instruction of the step at hand, with its result if it has one. */
  protected emit(opcode: i32, form: u32): Instruction {
    const selector = this.selector;
    const steps = this.recipe!.steps;
    const type = steps[this.stepIndex].mnemonic.result;
    const instruction = selector.emit(opcode, form);
    if (type === Type.None) return instruction;
    if (this.stepIndex === steps.length - 1) selector.define(instruction, this.node);
    else selector.addOperand(instruction, this.firstTemporary + this.stepIndex, type, Policy.Define);
    return instruction;
  }

  protected use(instruction: Instruction, argument: Argument, policy: Policy = Policy.Use): void {
    const selector = this.selector;
    if (argument.source === Source.Input) {
      selector.useLow(instruction, this.input(argument), policy);
    } else if (argument.source === Source.Step) {
      const type = this.recipe!.steps[argument.index].mnemonic.result;
      selector.addOperand(instruction, this.firstTemporary + argument.index, type, policy);
    } else {
      const bits = this.constantOf(argument)!;
      if (bits.low === bits.high) selector.useConstant(instruction, Type.V128, bits.low, policy);
      else selector.useWideConstant(instruction, bits, policy);
    }
  }

  /** Null unless the argument is a constant vector. */
  protected constantOf(argument: Argument): WideBits | null {
    if (argument.source === Source.Literal) return WideBits.create(argument.low, argument.high);
    if (argument.source === Source.Given) return argument.index === 0 ? this.p : this.q;
    if (argument.source === Source.Step || !isVectorConstant(this.input(argument))) return null;
    return WideBits.create(halfOf(this.input(argument), 0), halfOf(this.input(argument), 1));
  }

  /** The load behind the argument, if an instruction that reads exactly so many bytes may do its work. */
  protected coverableLoad(argument: Argument, bytes: i32): Node | null {
    if (argument.source !== Source.Input || this.recipe!.readCounts[argument.index] > 1) return null;
    const input = this.input(argument);
    // A shuffle of one input has it as both.
    const isRepeated = this.a === this.b && this.recipe!.readCounts[0] + this.recipe!.readCounts[1] > 1;
    return !isRepeated && this.isLoadOf(input, bytes) ? input : null;
  }

  private isLoadOf(node: Node, bytes: i32): bool {
    return this.selector.canCover(node) && accessBytes(node.access, node.type) === bytes;
  }

  private input(argument: Argument): Node {
    return argument.index === 0 ? this.a : argument.index === 1 ? this.b : this.c;
  }

  private begin(node: Node): void {
    this.node = node;
    this.a = node.left;
    this.b = node.input(min(1, node.inputCount - 1));
    this.c = node.lastInput;
    this.n = node.variant;
  }

  private follow(recipe: Recipe): void {
    const steps = recipe.steps;
    this.recipe = recipe;
    this.firstTemporary = this.selector.newTemporaries(steps.length - 1);
    for (let i = steps.length - 1; i >= 0; i--) {
      this.stepIndex = i;
      this.selectStep(steps[i], steps[i].addend + steps[i].factor * this.n);
    }
  }

  private choose(operation: VectorOperation): Recipe {
    const bytes = operation.laneBytes;
    let variant = Variant.General;
    if (operation.hasLane) {
      if (this.n === 0) variant = Variant.FirstLane;
    } else if (operation.isShift && this.b.isConstant && this.b.index !== 0) {
      variant = Variant.Constant;
      this.n = this.b.index;
      const remaining = u64.MAX_VALUE >> ((64 - 8 * bytes + this.n) as u64);
      this.p = filled(remaining, bytes);
      this.q = filled(remaining ^ (remaining >> 1), bytes);
    } else if (operation.inputCount === 1 && this.isLoadOf(this.a, bytes)) {
      variant = Variant.Load;
    }
    const special = this.find(operation, variant);
    return special ? special : this.find(operation, Variant.General)!;
  }

  private find(operation: VectorOperation, variant: Variant): Recipe | null {
    const key = KEYS_EACH * operation.number + variant;
    return this.book.find(key, operation.lanes, operation.name, VARIANT_NAMES[variant]);
  }

  private chooseShuffle(): Recipe {
    const shuffle = Shuffle.of(this.node);
    let recipe = this.matchPatterns(shuffle);
    if (!recipe && !shuffle.hasOneInput) {
      shuffle.swap();
      recipe = this.matchPatterns(shuffle);
      if (!recipe) shuffle.swap();
    }
    this.a = shuffle.first;
    this.b = shuffle.second;
    if (recipe) return recipe;
    this.p = WideBits.create(shuffle.indices(0, 0), shuffle.indices(0, 1));
    this.q = WideBits.create(shuffle.indices(1, 0), shuffle.indices(1, 1));
    // A lookup gives zeros for the bytes of the other input.
    if (shuffle.hasOneInput || shuffle.second.equals(0)) return this.book.find(ONE_TABLE_KEY, Lanes.I8, "one_table")!;
    return this.book.find(TWO_TABLES_KEY, Lanes.I8, "two_tables")!;
  }

  private matchPatterns(shuffle: Shuffle): Recipe | null {
    for (let lanes = Lanes.I64; lanes >= Lanes.I8; lanes--) {
      if (!shuffle.keepsLanes(laneBytes(lanes))) continue;
      for (let pattern = Pattern.Permute; pattern < Pattern.Count; pattern++) {
        const recipe = this.book.find(FIRST_PATTERN_KEY + KEYS_EACH * pattern + lanes, lanes, PATTERN_NAMES[pattern]);
        if (!recipe) continue;
        this.n = shuffle.match(pattern, laneBytes(lanes));
        if (this.n !== NO_MATCH) return recipe;
      }
    }
    return null;
  }
}

function filled(lane: u64, bytes: i32): WideBits {
  const half = repeated(lane as i64, bytes);
  return WideBits.create(half, half);
}

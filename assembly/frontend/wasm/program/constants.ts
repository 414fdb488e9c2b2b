// Evaluates a part's constant expressions. A program knows every global's first value, so only objects are left for the runtime.

import { calculate } from "../../../model/abi/arithmetic";
import { ExternalKind, Initializer, InitializerKind, Module, NO_INDEX, ValueType } from "../module/module";
import { Part } from "./part";

export class Constants {
  /** By the index of the part's computation. */
  private readonly results: u64[] = [];
  private readonly firstConstruction: i32;

  /** The part's imports have been resolved, and its functions added. */
  constructor(
    private readonly program: Module,
    private readonly part: Part,
  ) {
    this.firstConstruction = program.constructions.length;
    const computations = part.module.computations;
    for (let i = 0; i < computations.length; i++) {
      const left = this.evaluate(computations[i].left, ValueType.I64).value;
      const right = this.evaluate(computations[i].right, ValueType.I64).value;
      this.results.push(calculate(computations[i].operation, left, right));
    }
    const constructions = part.module.constructions;
    for (let i = 0; i < constructions.length; i++) {
      const own = constructions[i];
      const operands: Initializer[] = [];
      // Whatever takes a computed number reads only as much of it as its type has.
      for (let j = 0; j < own.operands.length; j++) operands.push(this.evaluate(own.operands[j], ValueType.I64));
      program.construct(
        own.kind,
        own.typeIndex === NO_INDEX ? NO_INDEX : part.canonicalIndex(program, own.typeIndex),
        operands,
      );
    }
  }

  evaluate(initializer: Initializer, type: ValueType): Initializer {
    const index = initializer.value as i32;
    switch (initializer.kind) {
      case InitializerKind.Function:
        return new Initializer(InitializerKind.Function, this.part.indexOf(ExternalKind.Function, index));
      case InitializerKind.Global:
        return this.program.globals[this.part.indexOf(ExternalKind.Global, index)].initializer!;
      case InitializerKind.Computed: {
        const bits = this.results[index];
        return new Initializer(InitializerKind.Constant, type === ValueType.I32 ? (bits as u32 as u64) : bits);
      }
      case InitializerKind.Constructed:
        return new Initializer(InitializerKind.Constructed, this.firstConstruction + index);
      default:
        return initializer;
    }
  }
}

// What generated code may refer to: the module's declarations, and the locals of the function that is being written.

import type { Choices } from "#samples";
import type { Hierarchy } from "./hierarchy.js";
import { type HeapType, textOf, type ValueType } from "./types.js";

export interface Variable {
  name: string;
  type: ValueType;
  isMutable: boolean;
}

export interface Callee {
  name: string;
  parameters: ValueType[];
  results: ValueType[];
  /** About how many statements one call runs. */
  cost: number;
}

export interface World {
  choices: Choices;
  hierarchy: Hierarchy;
  globals: Variable[];
  /** Those that are written already. So no call leads back to its caller. */
  functions: Callee[];
  methods: { name: string; type: HeapType }[];
  /** The array types that have a passive segment of their own, which `segmentOf` names. */
  segmented: Set<HeapType>;
  /** The second parameter of `$fault`, behind an `anyref`. */
  payload: ValueType;
  /** One in so many accesses and casts is left free to trap. */
  trapRarity: number;
  hasLargeArrays: boolean;
  makesMethodTables: boolean;
}

export const TABLE_LENGTH = 4;
export const SEGMENT_LENGTH = 3;
/** Enough for `SEGMENT_LENGTH` vectors at any offset below 16. */
export const DATA_BYTES = 64;
/** Calls and loops stop being added when a function would run more statements than this. */
const MOST_COST = 250;

export const segmentOf = (array: HeapType): string => `${array.name}-items`;

export class Scope {
  /** The locals that any code may use. */
  readonly variables: Variable[] = [];
  /** Objects whose fields any code may use, but which it may not pass on. */
  readonly confined: Variable[] = [];
  readonly declarations: string[] = [];
  cost = 0;
  /** How often the code that is being written runs in one call. */
  repeats = 1;
  private labels = 0;

  /** A method calls nothing, since any function may call it. */
  constructor(
    readonly world: World,
    readonly results: ValueType[],
    readonly mayCall: boolean,
  ) {}

  local(type: ValueType): Variable {
    const name = `$l${this.declarations.length}`;
    this.declarations.push(`(local ${name} ${textOf(type)})`);
    return { name, type, isMutable: true };
  }

  label(): string {
    return `$b${this.labels++}`;
  }

  affords(cost: number): boolean {
    return this.cost + this.repeats * cost <= MOST_COST;
  }

  spend(cost: number): void {
    this.cost += this.repeats * cost;
  }

  /** Lets the code that `write` makes use more locals. */
  seeing(added: Variable[], write: () => string, list = this.variables): string {
    const length = list.length;
    list.push(...added);
    const code = write();
    list.length = length;
    return code;
  }

  repeating(trips: number, write: () => string): string {
    this.repeats *= trips;
    const code = write();
    this.repeats /= trips;
    return code;
  }
}

// Whether an entity can stand where another is expected. Values and functions must be equal. Instances, components and
// modules may offer more and ask for less.
//
// Comparisons wait on a stack, and are made in the order of the expected type's declarations. So an abstract resource
// type has been bound to the one that meets it before any use of it is compared.

import { quote } from "../../wasm/module/wording";
import { Budget } from "../limits";
import { describeCoreImport } from "./core-imports";
import { Entities, Entity, Sort, Trait, Type, TypeKind } from "./type";
import { SORT_NAMES, TYPE_NAMES } from "./wording";

const STEPS_PER_COMPARISON: i32 = 4;

class Comparison {
  /** The expected type is an abstract resource type, which this comparison binds. */
  binds: bool = false;
  /** What follows all that this comparison leads to, and forgets their bindings. */
  end: Comparison | null = null;
  /** In place of a comparison: forget all but so many bindings. */
  keptBindings: i32 = -1;

  constructor(
    readonly actual: Type,
    readonly expected: Type,
    /** For messages: the comparison that led to this one, and which part of it this is. */
    readonly parent: Comparison | null,
    readonly place: string,
  ) {}
}

export class Matcher {
  /** By origin. */
  private readonly bindings: Map<Type, Type> = new Map<Type, Type>();
  private readonly bound: Type[] = [];
  private readonly pending: Comparison[] = [];
  /** What the comparison at hand has led to, in order. */
  private readonly next: Comparison[] = [];
  private problem: string | null = null;

  constructor(private readonly budget: Budget) {}

  /** Null if it matches, and else the difference in words. Later calls keep the bindings. */
  findMismatch(actual: Entity, expected: Entity): string | null {
    const pending = this.pending;
    this.addEntities(actual, expected, null, "");
    while (this.problem === null && this.budget.spend(1 + STEPS_PER_COMPARISON * this.next.length)) {
      while (this.next.length > 0) pending.push(this.next.pop());
      if (pending.length === 0) break;
      this.compare(pending.pop());
    }
    return this.problem;
  }

  private addEntities(actual: Entity, expected: Entity, parent: Comparison | null, place: string): void {
    const comparison = new Comparison(actual.type, expected.type, parent, place);
    comparison.binds = expected.isAbstract;
    if (actual.sort !== expected.sort) {
      this.differ(comparison, SORT_NAMES[expected.sort], SORT_NAMES[actual.sort]);
      return;
    }
    const kind = expected.type.kind;
    const isInstanceType = expected.sort === Sort.Type && kind === TypeKind.Instance;
    if (kind !== TypeKind.Component && !isInstanceType) {
      this.next.push(comparison);
      return;
    }
    this.addEnclosed(comparison);
    // Two types are equal if each can stand for the other.
    if (expected.sort === Sort.Type) this.addEnclosed(new Comparison(expected.type, actual.type, parent, place));
  }

  /** For a type whose abstract resource types mean nothing outside it. */
  private addEnclosed(comparison: Comparison): void {
    const end = new Comparison(comparison.actual, comparison.expected, null, "");
    comparison.end = end;
    this.next.push(comparison);
    this.next.push(end);
  }

  private compare(comparison: Comparison): void {
    const actual = comparison.actual;
    const expected = comparison.expected;
    const end = comparison.end;
    if (end) end.keptBindings = this.bound.length;
    if (comparison.keptBindings >= 0) {
      while (this.bound.length > comparison.keptBindings) this.bindings.delete(this.bound.pop());
    } else if (actual.kind !== expected.kind) {
      this.differ(comparison, TYPE_NAMES[expected.kind], TYPE_NAMES[actual.kind]);
    } else if (expected.kind === TypeKind.Resource) {
      this.compareResources(comparison);
    } else if (actual === expected && !expected.has(Trait.Resources)) {
      return;
    } else if (expected.kind === TypeKind.Core) {
      if (!actual.core!.meets(expected.core!)) this.differ(comparison, expected.core!.text, actual.core!.text);
    } else if (expected.kind >= TypeKind.Instance) {
      this.compareMembers(comparison, expected.imports, actual.imports, "import");
      this.compareMembers(comparison, actual.exports, expected.exports, "export");
    } else {
      this.compareChildren(comparison);
    }
  }

  private compareResources(comparison: Comparison): void {
    const actual = this.resolve(comparison.actual);
    if (comparison.binds) {
      this.bindings.set(comparison.expected.origin!, actual);
      this.bound.push(comparison.expected.origin!);
    } else if (actual !== this.resolve(comparison.expected)) {
      this.report(comparison, "the resource types are not the same");
    }
  }

  private resolve(resource: Type): Type {
    const origin = resource.origin!;
    return this.bindings.has(origin) ? this.bindings.get(origin) : origin;
  }

  private compareMembers(parent: Comparison, offered: Entities, wanted: Entities, noun: string): void {
    const names = wanted.keys();
    for (let i = 0; i < names.length && this.problem === null && this.budget.read(names[i]); i++) {
      const isCoreImport = noun === "import" && parent.expected.kind === TypeKind.Module;
      const place = `the ${noun} ${isCoreImport ? describeCoreImport(names[i]) : quote(names[i])}`;
      if (offered.has(names[i])) this.addEntities(offered.get(names[i]), wanted.get(names[i]), parent, place);
      else this.report(parent, `${place} is ${noun === "export" ? "missing" : "not expected"}`);
    }
  }

  private compareChildren(comparison: Comparison): void {
    const actual = comparison.actual;
    const expected = comparison.expected;
    const count = memberCount(expected);
    if (memberCount(actual) !== count) {
      this.differ(comparison, `${TYPE_NAMES[expected.kind]} of length ${count}`, `one of ${memberCount(actual)}`);
      return;
    }
    for (let i = 0; i < expected.labels.length && this.budget.read(expected.labels[i]); i++) {
      if (actual.labels[i] !== expected.labels[i])
        this.differ(comparison, quote(expected.labels[i]), quote(actual.labels[i]));
    }
    for (let i = 0; i < expected.children.length && this.budget.spend(1); i++) {
      const offered = actual.children[i];
      const wanted = expected.children[i];
      const isResult = expected.kind === TypeKind.Function && i === 1;
      const place = expected.labels.length > 0 ? expected.labels[i] : isResult ? "the result" : "";
      const inner = new Comparison(offered ? offered : actual, wanted ? wanted : expected, comparison, place);
      if (offered !== null && wanted !== null) this.next.push(inner);
      else if (offered !== wanted)
        this.differ(inner, wanted ? TYPE_NAMES[wanted.kind] : "none", offered ? TYPE_NAMES[offered.kind] : "none");
    }
  }

  private differ(comparison: Comparison, expected: string, found: string): void {
    this.report(comparison, `expected ${expected}, found ${found}`);
  }

  private report(comparison: Comparison, problem: string): void {
    if (this.problem !== null) return;
    let places = "";
    let at: Comparison | null = comparison;
    while (at !== null) {
      if (at.place !== "") places += `${places === "" ? ", in" : " of"} ${at.place}`;
      at = at.parent;
    }
    this.problem = problem + places;
  }
}

function memberCount(type: Type): u32 {
  return type.kind === TypeKind.FixedList ? type.fixedLength : max(type.labels.length, type.children.length);
}

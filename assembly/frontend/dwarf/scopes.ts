// One pass over each unit's entries finds the functions, inlined calls and blocks that have code. It notes where their
// declarations lie, and leaves those to be read if they are ever needed.

import { Attribute, Operation, Tag } from "../../model/dwarf";
import { RecordList } from "../../support/record-list";
import { Abbreviation } from "./abbreviations";
import { Cursor } from "./cursor";
import { EntryReader, NO_ENTRY } from "./entries";
import { NO_SCOPE, RangeMap } from "./ranges";
import { DebugSection } from "./sections";

/** Deeper ones count as part of those around them. Rust's iterators reach some 50. */
const MOST_SCOPE_DEPTH: i32 = 128;
const MOST_CONTAINER_DEPTH: i32 = 32;
const MOST_ENTRY_DEPTH: i32 = 1 << 16;
/** For each scope. Its entry takes four times as many. */
const LEAST_USUAL_CODE_BYTES: u32 = 16;
const LOCAL_PLACE: u64 = 0;

/** For a container, a variable or a local. */
export const NONE: i32 = -1;

@unmanaged
export class Scope {
  /** `NO_SCOPE` for a function. */
  parent!: i32;
  /** What declares its routine, or `NO_ENTRY` for a block. */
  entry!: u32;
  callFile!: u32;
  callLine!: u32;
  callColumn!: u32;
  lastVariable!: i32;
  /** The local from which a function's variables count. */
  frameLocal!: i32;
}

@unmanaged
export class VariableEntry {
  entry!: u32;
  previous!: i32;
}

/** A namespace, or a type with members. */
@unmanaged
export class Container {
  entry!: u32;
  outer!: i32;
  /** An index among the namespaces that have been read, or `NONE`. */
  namespace!: i32;
}

/** The functions from `entry` on lie in this container. */
@unmanaged
class Membership {
  entry!: u32;
  container!: i32;
}

/** What holds for the children of an entry. */
@unmanaged
class Surroundings {
  scope!: i32;
  scopeDepth!: i32;
  container!: i32;
  containerDepth!: i32;
}

export class Scopes {
  readonly list: RecordList<Scope> = new RecordList<Scope>();
  readonly variables: RecordList<VariableEntry> = new RecordList<VariableEntry>();
  readonly containers: RecordList<Container> = new RecordList<Container>();
  readonly ranges: RangeMap;
  private readonly memberships: RecordList<Membership> = new RecordList<Membership>();
  private lastMembership: i32 = 0;
  private readonly open: RecordList<Surroundings> = new RecordList<Surroundings>();
  private readonly expression: Cursor;

  /** Unless it `findsVariables`, it passes over blocks too. */
  constructor(
    private readonly entries: EntryReader,
    codeSize: u32,
    private readonly findsVariables: bool,
  ) {
    this.ranges = new RangeMap(entries, codeSize);
    this.expression = new Cursor(entries.sections);
    const expected = min(entries.sections.sizes[DebugSection.Info] / 4, codeSize) / LEAST_USUAL_CODE_BYTES;
    this.list.expect(expected);
    this.ranges.expect(2 * expected);
  }

  /** The reader stands behind a unit's first entry. */
  readUnit(): void {
    const entries = this.entries;
    const open = this.open;
    open.truncate(0);
    this.enter(NO_SCOPE, 0, NONE, 0);
    while (open.length > 0 && open.length < MOST_ENTRY_DEPTH && entries.cursor.hasMore) {
      const abbreviation = entries.begin();
      if (!abbreviation) open.truncate(open.length - 1);
      else if (abbreviation.isPlain && !this.findsVariables) entries.skip(abbreviation);
      else this.readEntry(abbreviation, open.last);
    }
  }

  /** For the entry of a function. */
  containerOf(entry: u32): i32 {
    this.lastMembership = this.memberships.search(entry, this.lastMembership);
    return this.lastMembership < 0 ? NONE : this.memberships.at(this.lastMembership).container;
  }

  private readEntry(abbreviation: Abbreviation, around: Surroundings): void {
    const entries = this.entries;
    const tag = abbreviation.tag;
    let container = around.container;
    let containerDepth = around.containerDepth;
    let scope = NO_SCOPE;
    let scopeDepth = 0;
    const isInScope = around.scope !== NO_SCOPE;
    const isNested = tag === Tag.InlinedSubroutine || (tag === Tag.LexicalBlock && this.findsVariables);
    if (tag === Tag.Subprogram) this.noteMember(container);
    if (abbreviation.hasAddresses && tag === Tag.Subprogram) {
      scope = this.readScope(abbreviation, NO_SCOPE);
    } else if (abbreviation.hasAddresses && isNested && isInScope && around.scopeDepth < MOST_SCOPE_DEPTH) {
      scope = this.readScope(abbreviation, around.scope);
      scopeDepth = around.scopeDepth + 1;
    } else {
      entries.skip(abbreviation);
      if (tag === Tag.LexicalBlock && !this.findsVariables) {
        scope = around.scope;
        scopeDepth = around.scopeDepth;
      } else if (tag === Tag.Variable || tag === Tag.Parameter) {
        if (isInScope && this.findsVariables) this.addVariable(this.list.at(around.scope));
      } else if (abbreviation.hasChildren && isContainer(tag) && containerDepth < MOST_CONTAINER_DEPTH) {
        container = this.addContainer(container);
        containerDepth++;
      }
    }
    if (abbreviation.hasChildren) this.enter(scope, scopeDepth, container, containerDepth);
  }

  private enter(scope: i32, scopeDepth: i32, container: i32, containerDepth: i32): void {
    const inside = this.open.add();
    inside.scope = scope;
    inside.scopeDepth = scopeDepth;
    inside.container = container;
    inside.containerDepth = containerDepth;
  }

  /** `NO_SCOPE` if it has no code. */
  private readScope(abbreviation: Abbreviation, parent: i32): i32 {
    const entries = this.entries;
    entries.read(abbreviation);
    if (!entries.budget.admitsRecord() || !this.ranges.claim(this.list.length)) return NO_SCOPE;
    const origin = entries.reference(Attribute.AbstractOrigin);
    const scope = this.list.add();
    scope.parent = parent;
    scope.entry = abbreviation.tag === Tag.LexicalBlock ? NO_ENTRY : origin !== NO_ENTRY ? origin : entries.offset;
    scope.callFile = entries.file(Attribute.CallFile);
    scope.callLine = entries.number(Attribute.CallLine);
    scope.callColumn = entries.number(Attribute.CallColumn);
    scope.lastVariable = NONE;
    scope.frameLocal = parent === NO_SCOPE && this.findsVariables ? this.readFrameLocal() : NONE;
    return this.list.length - 1;
  }

  private readFrameLocal(): i32 {
    const expression = this.entries.openExpression(Attribute.FrameBase, this.expression);
    if (expression.byte() !== Operation.WasmLocation || expression.unsigned() !== LOCAL_PLACE) return NONE;
    const local = expression.unsigned();
    const isWhole = !expression.hasMore || (expression.byte() === Operation.StackValue && !expression.hasMore);
    return isWhole && !expression.isBroken && local <= (i32.MAX_VALUE as u64) ? (local as i32) : NONE;
  }

  private addVariable(scope: Scope): void {
    if (!this.entries.budget.admitsRecord()) return;
    const variable = this.variables.add();
    variable.entry = this.entries.offset;
    variable.previous = scope.lastVariable;
    scope.lastVariable = this.variables.length - 1;
  }

  private addContainer(outer: i32): i32 {
    if (!this.entries.budget.admitsRecord()) return outer;
    const container = this.containers.add();
    container.entry = this.entries.offset;
    container.outer = outer;
    container.namespace = NONE;
    return this.containers.length - 1;
  }

  private noteMember(container: i32): void {
    const memberships = this.memberships;
    if (memberships.length > 0 && memberships.last.container === container) return;
    if (!this.entries.budget.admitsRecord()) return;
    const membership = memberships.add();
    membership.entry = this.entries.offset;
    membership.container = container;
  }
}

function isContainer(tag: Tag): bool {
  return (
    tag === Tag.Namespace || tag === Tag.Structure || tag === Tag.Class || tag === Tag.Union || tag === Tag.Enumeration
  );
}

// Declares a C type for each of a WIT's, with the layout that `Type.embedded` has. Each is declared on its first use, after
// its parts. Types that the WIT does not tell apart are one type in C too.

import { DropEntry, EmbedderEntry, FreeEntry } from "../../../../frontend/component/abi/embedder/entries";
import {
  EmbedderResource,
  RuntimeResource,
  resourceOf,
  TypeItem,
} from "../../../../frontend/component/instantiate/items";
import { Member } from "../../../../frontend/component/instantiate/world";
import { STEPS_PER_OBJECT } from "../../../../frontend/component/limits";
import { Substitution } from "../../../../frontend/component/types/substitution";
import { primitive, Sort, Trait, Type, TypeKind } from "../../../../frontend/component/types/type";
import { TYPE_NAMES } from "../../../../frontend/component/types/wording";
import { hasFailed } from "../../../../support/failure";
import { Declarations } from "./declarations";
import { Identifiers, snakeCase, within } from "./names";
import { casesOf, definitionOf, isNamedByLabels, PRIMITIVE_SPELLINGS, stemOf } from "./spelling";

/** A type with no name is called after its parts, up to this length. Its parts may occur many times. */
const LONGEST_MADE_STEM: i32 = 80;

export class CType {
  constructor(
    readonly spelling: string,
    /** Its name is made of these two. */
    readonly scope: string,
    readonly stem: string,
    /** The first that it was declared for. */
    readonly type: Type,
    private readonly aliased: CType | null = null,
  ) {}

  /** The one that it is another name for, or itself. */
  get original(): CType {
    return this.aliased ? this.aliased! : this;
  }
}

export class CResource {
  constructor(
    readonly own: CType,
    readonly borrow: CType,
    /** Of the struct that the embedder defines, if it implements the resource. */
    readonly object: string,
  ) {}
}

export class CTypes {
  /** The member that first gave each its name. A resource goes by its `RuntimeResource`. */
  private readonly namers: Map<Type, Member> = new Map<Type, Member>();
  private readonly declared: Map<Type, CType> = new Map<Type, CType>();
  private readonly byStructure: Map<string, CType> = new Map<string, CType>();
  /** By the original's spelling and the other name. */
  private readonly aliases: Map<string, CType> = new Map<string, CType>();
  private readonly resources: Map<Type, CResource> = new Map<Type, CResource>();

  constructor(
    private readonly out: Declarations,
    private readonly names: Identifiers,
    members: Member[],
    /** The outermost instance's. */
    private readonly substitution: Substitution,
  ) {
    for (let i = 0; i < members.length; i++) {
      if (members[i].declared.sort !== Sort.Type) continue;
      const resource = (members[i].item as TypeItem).resource;
      const type = resource ? resource.origin! : members[i].declared.type;
      const isShared = type.kind <= TypeKind.String && type === primitive(type.kind);
      if (!isShared && !this.namers.has(type)) this.namers.set(type, members[i]);
    }
  }

  /** Declares a type under the member's name, whether or not a function has it. */
  declareMember(member: Member): void {
    const resource = (member.item as TypeItem).resource;
    if (resource) this.resourceFor(resourceOf(resource));
    else if (member.declared.type.isValue) this.alias(this.of(member.declared.type).original, member);
  }

  of(root: Type): CType {
    const pending: Type[] = [root];
    while (pending.length > 0) {
      const type = pending[pending.length - 1];
      const height = pending.length;
      if (!this.declared.has(type)) {
        const parts = type.isHandle ? ([] as Type[]) : type.parts();
        for (let i = parts.length - 1; i >= 0; i--) if (!this.declared.has(parts[i])) pending.push(parts[i]);
        if (pending.length > height) continue;
        const original = this.originalFor(type);
        this.declared.set(type, this.namers.has(type) ? this.alias(original, this.namers.get(type)) : original);
      }
      pending.pop();
    }
    return this.declared.get(root);
  }

  resourceFor(resource: RuntimeResource): CResource {
    if (!this.resources.has(resource)) this.resources.set(resource, this.declareResource(resource));
    return this.resources.get(resource);
  }

  /** Its parts have been declared. After a failure any type will do. */
  private originalFor(type: Type): CType {
    if (type.kind < TypeKind.String) return builtIn(type.kind);
    if (!this.out.budget.spend(STEPS_PER_OBJECT)) return builtIn(TypeKind.U8);
    if (type.isHandle) {
      const resolved = this.substitution.apply(type.element);
      if (hasFailed()) return builtIn(TypeKind.U8);
      const resource = this.resourceFor(resourceOf(resolved));
      return type.kind === TypeKind.Own ? resource.own : resource.borrow;
    }
    const namer = isNamedByLabels(type) && this.namers.has(type) ? this.namers.get(type) : null;
    const stems: string[] = [];
    const spellings: string[] = [];
    let scope = "";
    let key = `${type.kind} ${type.fixedLength} ${namer ? namer.name : ""} ${type.labels.join(",")}`;
    const originals: string[] = [];
    for (let i = 0; i < type.children.length; i++) {
      const child = type.children[i];
      const part = child ? this.declared.get(child) : null;
      stems.push(part ? part.original.stem : "void");
      originals.push(part ? part.original.spelling : "");
      spellings.push(part !== null && namer !== null ? part.spelling : originals[i]);
      if (part !== null && scope === "") scope = part.original.scope;
      this.out.budget.read(originals[i]);
    }
    if (hasFailed()) return builtIn(TypeKind.U8);
    key += originals.join(" ");
    if (!this.out.budget.read(key)) return builtIn(TypeKind.U8);
    if (!this.byStructure.has(key)) {
      if (namer) scope = this.names.scopeOf(namer.owner);
      const stem = namer ? snakeCase(namer.name) : snakeCase(stemOf(type, stems).slice(0, LONGEST_MADE_STEM));
      this.byStructure.set(key, this.define(type, scope, stem, spellings));
    }
    return this.byStructure.get(key);
  }

  private define(type: Type, scope: string, stem: string, parts: string[]): CType {
    const made = new CType(this.names.claim(within(scope, stem), "_t"), scope, stem, type);
    const members: string[] = [];
    for (let i = 0; i < type.labels.length; i++) members.push(this.names.local(type.labels[i]));
    this.out.add(`\n${definitionOf(type, made.spelling, members, parts)}`);
    const values = casesOf(type);
    for (let i = 0; i < values.length && !hasFailed(); i++) {
      const macro = this.names.claimWhole(`${baseOf(made)}_${snakeCase(type.labels[i])}`.toUpperCase());
      this.out.add(`#define ${macro} ${values[i]}\n`);
    }
    this.declareFree(made);
    return made;
  }

  private alias(original: CType, member: Member): CType {
    const scope = this.names.scopeOf(member.owner);
    const stem = snakeCase(member.name);
    if (original.scope === scope && original.stem === stem) return original;
    const key = `${original.spelling} ${scope} ${stem}`;
    if (!this.aliases.has(key)) {
      const made = new CType(this.names.claim(within(scope, stem), "_t"), scope, stem, original.type, original);
      this.aliases.set(key, made);
      this.out.add(`\ntypedef ${original.spelling} ${made.spelling};\n`);
      this.declareFree(made);
    }
    return this.aliases.get(key);
  }

  private declareFree(made: CType): void {
    if (!made.type.has(Trait.Pointers)) return;
    this.declareFunction("void", `${baseOf(made)}_free`, `${made.spelling} *`, new FreeEntry(made.type));
  }

  private declareFunction(result: string, wish: string, parameter: string, entry: EmbedderEntry): void {
    const symbol = this.names.claimWhole(wish);
    this.out.addFunction(symbol, entry, `${result} ${symbol}(${this.names.prefix}_instance *, ${parameter});\n`);
  }

  private declareResource(resource: RuntimeResource): CResource {
    const names = this.names;
    const namer = this.namers.has(resource) ? this.namers.get(resource) : null;
    const scope = namer ? names.scopeOf(namer.owner) : "";
    const stem = namer ? snakeCase(namer.name) : "resource";
    const own = this.handleType(scope, `own_${stem}`);
    const borrow = this.handleType(scope, `borrow_${stem}`);
    if (resource instanceof EmbedderResource) {
      const object = names.claim(within(scope, stem), "_t");
      this.out.add(`\n/* The host defines this struct. */\ntypedef struct ${object} ${object};\n`);
      this.out.add(`typedef ${object} *${own.spelling};\ntypedef ${object} *${borrow.spelling};\n`);
      return new CResource(own, borrow, object);
    }
    this.out.add(`\ntypedef struct ${own.spelling} {\n  uint64_t handle;\n} ${own.spelling};\n`);
    this.out.add(`typedef struct ${borrow.spelling} {\n  uint64_t handle;\n} ${borrow.spelling};\n`);
    const drop = `${names.prefix}_${within(scope, stem)}_drop_own`;
    this.declareFunction("gyre_status", drop, own.spelling, new DropEntry(resource));
    this.out.add(`static inline ${borrow.spelling} ${names.claimWhole(baseOf(borrow))}(${own.spelling} own) {
  ${borrow.spelling} borrow = {own.handle};
  return borrow;
}
`);
    return new CResource(own, borrow, "");
  }

  private handleType(scope: string, stem: string): CType {
    return new CType(this.names.claim(within(scope, stem), "_t"), scope, stem, primitive(TypeKind.U64));
  }
}

function builtIn(kind: TypeKind): CType {
  return new CType(
    PRIMITIVE_SPELLINGS[kind],
    "",
    kind === TypeKind.Char ? "char32" : TYPE_NAMES[kind],
    primitive(kind),
  );
}

/** What the names of its functions and macros start with. */
function baseOf(type: CType): string {
  return type.spelling.slice(0, -"_t".length);
}

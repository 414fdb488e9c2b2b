// Writes the header of a component's library, for C11 and C++, and with that chooses the library's symbols.

import { ExportEntry } from "../../../../frontend/component/abi/embedder/entries";
import {
  Callback,
  EmbedderResource,
  FunctionItem,
  Instances,
  resourceOf,
  TypeItem,
} from "../../../../frontend/component/instantiate/items";
import { listWorld, Member } from "../../../../frontend/component/instantiate/world";
import { Budget } from "../../../../frontend/component/limits";
import { primitive, Sort, Type, TypeKind } from "../../../../frontend/component/types/type";
import { Options } from "../../../../model/options";
import { hasFailed } from "../../../../support/failure";
import { HEADER_END, headerStart } from "../common";
import { interfaceFunctions } from "../functions";
import { prefixOf } from "../identifiers";
import { Declarations } from "./declarations";
import { Identifiers, isOfWasi, snakeCase, within } from "./names";
import { CTypes } from "./types";

const OWNERSHIP: string = `/*
 * Arguments are lent, and results are given: free each result with its type's _free function. The library frees what a
 * callback gives it likewise. Freeing ignores memory that the instance has not allocated, and drops no handle.
 */
`;

/** `importCount`: of the callbacks and destructors. */
export function declareComponent(
  instances: Instances,
  importCount: i32,
  options: Options,
  budget: Budget,
): Declarations {
  const out = new Declarations(budget);
  const prefix = prefixOf(options);
  const functions = interfaceFunctions(options, null);
  const members = listWorld(instances, budget);
  const names = new Identifiers(prefix, functions, members);
  const writer = new HeaderWriter(
    out,
    names,
    new CTypes(out, names, members, instances.components[0].resources),
    importCount,
  );
  out.add(headerStart(prefixOf(options), options.platform.system, "component-libraries.md", "#include <stdbool.h>\n"));
  out.add(OWNERSHIP);
  writer.addString();
  for (let i = 0; i < functions.length; i++) out.add(functions[i].declaration(prefix));
  for (let i = 0; i < members.length && !hasFailed(); i++) writer.addMember(members[i]);
  writer.addImports();
  out.add(HEADER_END);
  return out;
}

class HeaderWriter {
  /** The members of `X_imports`, by index. */
  private readonly imports: string[] = [];

  constructor(
    private readonly out: Declarations,
    private readonly names: Identifiers,
    private readonly types: CTypes,
    importCount: i32,
  ) {
    for (let i = 0; i < importCount; i++) this.imports.push("");
  }

  /** Every library has it. */
  addString(): void {
    const type = this.types.of(primitive(TypeKind.String)).spelling;
    this.out.add(`/* Makes it point to the text. */
static inline void ${this.names.claim("string_set")}(${type} *out, const char *text) {
  out->ptr = (uint8_t *)(uintptr_t)text;
  for (out->len = 0; text[out->len]; out->len++) continue;
}

`);
  }

  addMember(member: Member): void {
    const item = member.item;
    if (member.declared.sort === Sort.Type) {
      // Of WASI's many types, the header has only those that something else needs.
      if (!member.owner.isImport || !isOfWasi(member.owner.name)) this.types.declareMember(member);
      const resource = (item as TypeItem).resource;
      if (resource !== null && resourceOf(resource) instanceof EmbedderResource)
        this.noteDestructor(member, resourceOf(resource) as EmbedderResource);
    } else if (!member.owner.isImport) {
      const parameters = this.parametersOf(member.declared.type);
      const symbol = this.names.claim(this.stemOf(member));
      const declaration = `\n/* ${member.title} */\ngyre_status ${symbol}(${parameters});\n`;
      this.out.addFunction(symbol, new ExportEntry(item as FunctionItem, member.title), declaration);
    } else if (item instanceof Callback) {
      const name = this.names.claimWhole(`import_${this.stemOf(member)}`);
      const declaration = `gyre_status (*${name})(void *user, ${this.parametersOf(member.declared.type)})`;
      this.noteImport((item as Callback).index, member.title, declaration);
    }
  }

  addImports(): void {
    this.out.add(
      `\nstruct ${this.names.prefix}_imports {\n  /* The first argument of all that follow. */\n  void *user;\n`,
    );
    for (let i = 0; i < this.imports.length; i++) this.out.add(this.imports[i]);
    this.out.add("};\n");
  }

  private noteDestructor(member: Member, resource: EmbedderResource): void {
    if (this.imports[resource.index] !== "") return;
    const name = this.names.claimWhole(`import_${this.stemOf(member)}_destructor`);
    const parameters = `void *user, ${this.names.prefix}_instance *instance, ${this.types.resourceFor(resource).object} *self`;
    this.noteImport(resource.index, `Destroys a ${member.title}, and may be null.`, `void (*${name})(${parameters})`);
  }

  private noteImport(index: i32, comment: string, declaration: string): void {
    const text = `  /* ${comment} */\n  ${declaration};\n`;
    if (this.out.budget.read(text)) this.imports[index] = text;
  }

  private stemOf(member: Member): string {
    return within(this.names.scopeOf(member.owner), snakeCase(member.name));
  }

  private parametersOf(type: Type): string {
    const parameters = type.parameters;
    const list: string[] = [`${this.names.prefix}_instance *instance`];
    for (let i = 0; i < parameters.children.length && this.out.budget.read(list[i]); i++) {
      const parameter = parameters.children[i]!;
      const spelling = this.types.of(parameter).spelling;
      const name = this.names.local(parameters.labels[i]);
      list.push(parameter.isPassedByValue ? `${spelling} ${name}` : `const ${spelling} *${name}`);
    }
    if (type.result) list.push(`${this.types.of(type.result!).spelling} *ret`);
    return list.join(", ");
  }
}

// The imports and exports in an outline.

import { Entities, Sort } from "../../frontend/component/types/type";
import { ExternalKind, Limits, Module, ValueType } from "../../frontend/wasm/module/module";
import { typeName } from "../../frontend/wasm/module/types";
import { describeType, KIND_NAMES } from "../../frontend/wasm/module/wording";
import { Json } from "../explain/json";

/** A million imports may share one type of a thousand parameters. */
const MOST_SPELLED_VALUES: i32 = 32;

export function writeImports(json: Json, module: Module): void {
  for (let i = 0; i < module.imports.length; i++) {
    const entry = module.imports[i];
    writeItem(json.open("{").key("module").text(entry.moduleName), module, entry.name, entry.kind, entry.index);
  }
}

export function writeExports(json: Json, module: Module): void {
  for (let i = 0; i < module.exports.length; i++) {
    const entry = module.exports[i];
    writeItem(json.open("{"), module, entry.name, entry.kind, entry.index);
  }
}

/** Of a component, whose types are better told in WIT. */
export function writeEntities(json: Json, entities: Entities): void {
  const names = entities.keys();
  for (let i = 0; i < names.length; i++)
    json
      .open("{")
      .key("name")
      .text(names[i])
      .key("kind")
      .text(nameOfSort(entities.get(names[i]).sort))
      .close("}");
}

function nameOfSort(sort: Sort): string {
  if (sort === Sort.Function) return "function";
  if (sort === Sort.Instance) return "instance";
  if (sort === Sort.Type) return "type";
  return sort === Sort.Component ? "component" : "module";
}

function writeItem(json: Json, module: Module, name: string, kind: ExternalKind, index: i32): void {
  json.key("name").text(name).key("kind").text(KIND_NAMES[kind]);
  json
    .key("type")
    .text(describeItem(module, kind, index))
    .close("}");
}

function describeItem(module: Module, kind: ExternalKind, index: i32): string {
  if (kind === ExternalKind.Memory) return describeLimits(module.memories[index], module.memories[index].pageName);
  if (kind === ExternalKind.Table)
    return describeLimits(module.tables[index].limits, typeName(module.tables[index].elementType));
  if (kind === ExternalKind.Global)
    return (module.globals[index].isMutable ? "mutable " : "") + typeName(module.globals[index].type);
  const type = kind === ExternalKind.Tag ? module.types[module.tags[index]] : module.typeOfFunction(index);
  if (type.parameters.length + type.results.length <= MOST_SPELLED_VALUES) return describeType(type, 0);
  return `(${type.parameters.length} values) -> (${type.results.length} values)`;
}

function describeLimits(limits: Limits, unit: string): string {
  const size = limits.hasMaximum ? `${limits.minimum} to ${limits.maximum}` : `at least ${limits.minimum}`;
  return `${size} ${unit}${limits.addressType === ValueType.I64 ? ", 64-bit" : ""}${limits.isShared ? ", shared" : ""}`;
}

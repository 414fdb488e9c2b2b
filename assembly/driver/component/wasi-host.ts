// Meets a component's imports with WASI 0.2, at any of its versions, and names all that it cannot meet in one message.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { ImportDefinition } from "../../frontend/component/component";
import { METHOD_PREFIX, withoutVersion } from "../../frontend/component/decode/names";
import { Host } from "../../frontend/component/instantiate/instantiator";
import {
  Exports,
  HostFunction,
  Instances,
  Item,
  RuntimeResource,
  TypeItem,
} from "../../frontend/component/instantiate/items";
import { Budget, STEPS_PER_OBJECT } from "../../frontend/component/limits";
import { Matcher } from "../../frontend/component/types/matching";
import { flatSignature, signatureKey } from "../../frontend/component/types/signature";
import { Substitution } from "../../frontend/component/types/substitution";
import { Entity, Sort, Type, TypeKind } from "../../frontend/component/types/type";
import { SORT_NAMES } from "../../frontend/component/types/wording";
import { ExternalKind, FunctionType, Module, NO_INDEX, ValueType } from "../../frontend/wasm/module/module";
import { quote } from "../../frontend/wasm/module/wording";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { isDigits } from "../../support/text/ascii";
import { readWasiInterfaces, WasiInterface } from "./wasi-types";

const WASI_PREFIX: string = "wasi:";
const MOST_NAMED: i32 = 50;
const ONLY_WASI: string = "an executable has only the interfaces of wasi:cli/command 0.2";

/** PACKAGE/NAME of an interface of WASI 0.2, and else empty. A pre-release is compatible with nothing. */
export function wasiInterfaceOf(name: string): string {
  const path = withoutVersion(name);
  const version = name.slice(path.length).split("+")[0];
  const isCompatible = version.startsWith("@0.2.") && isDigits(version.slice("@0.2.".length));
  return isCompatible && path.startsWith(WASI_PREFIX) ? path.slice(WASI_PREFIX.length) : "";
}

/** Fails for an interface of the next version. */
export function refuseLaterWasi(name: string): void {
  if (!name.startsWith(WASI_PREFIX) || !name.includes("@0.3.")) return;
  fail(
    FailureKind.Unsupported,
    `the component uses WASI 0.3, as in ${quote(name)}; build it for WASI 0.2 (wasm32-wasip2)`,
  );
}

/** An import, or something in one, that is still to be met. */
class Wanted {
  constructor(
    readonly name: string,
    readonly entity: Entity,
    readonly holder: Exports,
    /** The interface of WASI that it is a member of. */
    readonly offer: WasiInterface | null,
  ) {}
}

/** What WASI cannot meet, and why. */
export class Lack {
  constructor(
    readonly name: string,
    readonly reason: string,
  ) {}
}

/** An unknown interface is named once, for all its members. */
function lackOf(wanted: Wanted, importName: string, title: string): Lack {
  if (wanted.offer) return new Lack(title, "Gyre's WASI 0.2 has no such member");
  return new Lack(
    importName,
    `${ONLY_WASI}; compose the component with one that exports the rest, or make a library of it`,
  );
}

export class WasiHost extends Host {
  usesWasi: bool = false;
  opensFiles: bool = false;
  private interfaces: Map<string, WasiInterface> | null = null;
  /** What cannot be met, by the reason. */
  private readonly unmet: Map<string, Set<string>> = new Map<string, Set<string>>();
  private hasUnmetFunction: bool = false;

  constructor(
    protected readonly instances: Instances,
    private readonly runtime: Module,
    protected readonly trapsUnknownImports: bool,
    private readonly budget: Budget,
  ) {
    super();
  }

  provide(definition: ImportDefinition, entity: Entity, resources: Substitution): Item {
    refuseLaterWasi(definition.interfaceName);
    const importName = definition.name;
    const known = this.findInterface(wasiInterfaceOf(definition.interfaceName));
    const root = new Wanted(importName, entity, new Exports(), null);
    const pending: Wanted[] = [root];
    while (pending.length > 0 && this.budget.read(importName, STEPS_PER_OBJECT)) {
      const wanted = pending.pop();
      const sort = wanted.entity.sort;
      const title = wanted === root ? importName : `${importName}#${wanted.name}`;
      let item: Item = new Exports();
      if (sort === Sort.Function) item = this.provideFunction(wanted, importName, title, resources);
      else if (sort === Sort.Type) item = this.provideType(wanted, importName, title, resources);
      else if (sort !== Sort.Instance) this.note(title, `${this.outputName} has no ${SORT_NAMES[sort]} to give`);
      wanted.holder.members.set(wanted.name, item);
      if (sort !== Sort.Instance) continue;
      const members = wanted.entity.type.exports;
      const names = members.keys();
      for (let i = names.length - 1; i >= 0 && this.budget.read(names[i]); i--)
        pending.push(new Wanted(names[i], members.get(names[i]), item as Exports, wanted === root ? known : null));
    }
    return hasFailed() ? new Exports() : root.holder.members.get(importName);
  }

  conclude(): void {
    const reasons = this.unmet.keys();
    const sentences: string[] = [];
    let room = MOST_NAMED;
    let unnamedCount = 0;
    for (let i = 0; i < reasons.length; i++) {
      const all = this.unmet.get(reasons[i]).values();
      const names = all.slice(0, room).map<string>((name: string): string => quote(name));
      room -= names.length;
      unnamedCount += all.length - names.length;
      const noun = names.length > 1 ? "imports" : "import";
      if (names.length > 0)
        sentences.push(`${i === 0 ? "cannot meet" : "Nor"} the ${noun} of ${names.join(", ")}: ${reasons[i]}`);
    }
    if (unnamedCount > 0) sentences.push(`Nor ${unnamedCount} more`);
    if (this.hasUnmetFunction)
      sentences.push("With --unknown-imports trap, a function among these traps only when it is called");
    if (reasons.length > 0) fail(FailureKind.Unlinkable, sentences.join(". "));
  }

  private findInterface(name: string): WasiInterface | null {
    if (name === "") return null;
    if (!this.interfaces) this.interfaces = readWasiInterfaces(this.instances, RuntimeFunction.wasi2_drop);
    return this.interfaces!.has(name) ? this.interfaces!.get(name) : null;
  }

  private provideFunction(wanted: Wanted, importName: string, title: string, resources: Substitution): Item {
    const type = resources.apply(wanted.entity.type);
    const offer = wanted.offer;
    if (offer === null || !offer.functions.has(wanted.name))
      return this.otherFunction(type, title, lackOf(wanted, importName, title));
    const offered = offer.functions.get(wanted.name);
    const mismatch = new Matcher(this.budget).findMismatch(
      new Entity(Sort.Function, type),
      new Entity(Sort.Function, offered.type),
    );
    if (mismatch !== null)
      return this.otherFunction(type, title, new Lack(title, `its type is not WASI's: ${mismatch}`));
    const binding = this.runtime.findExport(offered.exportName, ExternalKind.Function);
    assert(signatureKey(this.runtime.typeOfFunction(binding)) === hostSignatureKey(offered.type));
    this.usesWasi = true;
    if (wanted.name === `${METHOD_PREFIX}descriptor.open-at`) this.opensFiles = true;
    return new HostFunction(offered.type, title, binding);
  }

  private provideType(wanted: Wanted, importName: string, title: string, resources: Substitution): Item {
    const type = wanted.entity.type;
    if (!wanted.entity.isAbstract) {
      const resource = type.kind === TypeKind.Resource ? resources.apply(type) : null;
      if (resource === null || resource.origin! instanceof RuntimeResource) return new TypeItem(resource);
      this.note(title, "it must equal a resource type that the component itself defines");
      return new TypeItem(null);
    }
    const offer = wanted.offer;
    let resource = offer !== null && offer.types.has(wanted.name) ? offer.types.get(wanted.name) : null;
    if (resource === null || resource.kind !== TypeKind.Resource)
      resource = this.otherResource(title, lackOf(wanted, importName, title));
    resources.replaceResource(type, resource);
    return new TypeItem(resource);
  }

  protected get outputName(): string {
    return "an executable";
  }

  /** Stands for a function that WASI does not have. */
  protected otherFunction(type: Type, title: string, lack: Lack): Item {
    this.noteUnlessTrapping(lack);
    return new HostFunction(type, title, NO_INDEX);
  }

  protected otherResource(_title: string, lack: Lack): Type {
    this.noteUnlessTrapping(lack);
    return new RuntimeResource(this.instances.nextResourceNumber(), null, null);
  }

  private noteUnlessTrapping(lack: Lack): void {
    if (this.trapsUnknownImports) return;
    this.hasUnmetFunction = true;
    this.note(lack.name, lack.reason);
  }

  private note(name: string, reason: string): void {
    if (!this.unmet.has(reason)) this.unmet.set(reason, new Set<string>());
    this.unmet.get(reason).add(name);
  }
}

/** The runtime's function takes the instance first. */
function hostSignatureKey(type: Type): string {
  const flat = flatSignature(type, true, true);
  const instance: StaticArray<ValueType> = [ValueType.I64];
  return signatureKey(new FunctionType(instance.concat<StaticArray<ValueType>>(flat.parameters), flat.results));
}

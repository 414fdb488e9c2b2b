// Carries out a valid component's definitions, and those of all that it instantiates. That runs no code: what is left is
// a list of instances of modules, with the item that meets each of their imports.

import { hasFailed, NOWHERE } from "../../../support/failure";
import { checkLimit } from "../../wasm/module/limits";
import {
  Ascription,
  Bundle,
  Canon,
  CanonKind,
  ComponentDefinition,
  ComponentFile,
  Definition,
  ExportAlias,
  ImportDefinition,
  Instantiation,
  ModuleDefinition,
  OuterAlias,
  ResourceDefinition,
} from "../component";
import { Budget, MAX_INSTANCES, MAX_NESTING, MAX_REPEATED_BYTES, STEPS_PER_OBJECT } from "../limits";
import { Substitution } from "../types/substitution";
import { Entities, Entity, Sort, Trait, TypeKind } from "../types/type";
import {
  Boundary,
  CanonItem,
  ComponentInstance,
  ComponentTemplate,
  CoreItem,
  Exports,
  FunctionItem,
  Instances,
  Item,
  LiftedFunction,
  ModuleInstance,
  ModuleItem,
  ModuleTemplate,
  RuntimeResource,
  resourceOf,
  TypeItem,
} from "./items";

/** Meets the outermost component's imports. */
export abstract class Host {
  /** `resources` is told of the resource types that the import brings, and knows those of earlier ones. */
  abstract provide(definition: ImportDefinition, entity: Entity, resources: Substitution): Item;
  /** After the last import. Fails if any could not be met. */
  abstract conclude(): void;
}

export class Instantiator {
  private readonly budget: Budget;
  /** By a module's ordinal. */
  private readonly isInstantiated: StaticArray<bool>;
  private repeatedBytes: u64 = 0;

  constructor(
    private readonly file: ComponentFile,
    private readonly instances: Instances,
  ) {
    this.budget = file.budget;
    this.isInstantiated = new StaticArray<bool>(file.modules.length);
  }

  run(host: Host): void {
    let instance = this.begin(new ComponentTemplate(this.file.root, null), null, new Exports());
    const hosted = new Substitution(this.budget);
    const definitions = this.file.root.definitions;
    for (let i = 0; i < definitions.length && !hasFailed(); i++) {
      if (!(definitions[i] instanceof ImportDefinition)) continue;
      const entry = definitions[i] as ImportDefinition;
      instance.given.members.set(entry.name, host.provide(entry, this.file.root.imports.get(entry.name), hosted));
    }
    host.conclude();

    while (this.budget.spend(STEPS_PER_OBJECT)) {
      const component = instance.template.component;
      if (instance.items.length < component.definitions.length) {
        instance = this.step(instance, component.definitions[instance.items.length]);
        continue;
      }
      const exports = this.gather(instance, component.exports);
      const parent = instance.parent;
      if (!parent) {
        this.instances.exports = exports;
        return;
      }
      const instantiation = parent.template.component.definitions[parent.items.length] as Instantiation;
      this.bindResources(parent, new Entity(Sort.Instance, instantiation.type), exports);
      parent.items.push(exports);
      instance = parent;
    }
  }

  private begin(template: ComponentTemplate, parent: ComponentInstance | null, given: Exports): ComponentInstance {
    const instance = new ComponentInstance(template, parent, given, this.instances.components.length, this.budget);
    this.instances.components.push(instance);
    checkLimit(instance.depth, MAX_NESTING, "instances inside each other", NOWHERE);
    this.countInstances();
    return instance;
  }

  private countInstances(): void {
    checkLimit(this.instances.components.length + this.instances.modules.length, MAX_INSTANCES, "instances", NOWHERE);
  }

  /** Returns the instance to go on with. */
  private step(instance: ComponentInstance, definition: Definition): ComponentInstance {
    if (definition instanceof Instantiation && (definition as Instantiation).template.sort === Sort.Component) {
      const instantiation = definition as Instantiation;
      const template = instance.itemOf(instantiation.template) as ComponentTemplate;
      return this.begin(template, instance, this.gather(instance, instantiation.given));
    }
    instance.items.push(this.make(instance, definition));
    return instance;
  }

  private make(instance: ComponentInstance, definition: Definition): Item {
    if (definition instanceof ExportAlias) {
      const alias = definition as ExportAlias;
      this.budget.read(alias.name);
      return (instance.itemOf(alias.instance) as Exports).members.get(alias.name);
    }
    if (definition instanceof Canon) return this.makeCanon(instance, definition as Canon);
    if (definition instanceof Bundle) return this.gather(instance, (definition as Bundle).members);
    if (definition instanceof ModuleDefinition) return new ModuleTemplate(definition as ModuleDefinition);
    if (definition instanceof ComponentDefinition)
      return new ComponentTemplate((definition as ComponentDefinition).component, instance);
    if (definition instanceof Instantiation) return this.instantiateModule(instance, definition as Instantiation);
    if (definition instanceof OuterAlias) {
      let outer = instance;
      for (let i: u32 = 0; i < (definition as OuterAlias).distance; i++) outer = outer.template.enclosing!;
      return outer.itemOf((definition as OuterAlias).target);
    }
    if (definition instanceof ImportDefinition) {
      const name = (definition as ImportDefinition).name;
      this.budget.read(name);
      return this.bindResources(
        instance,
        instance.template.component.imports.get(name),
        instance.given.members.get(name),
      );
    }
    if (definition instanceof Ascription)
      return this.bindResources(
        instance,
        (definition as Ascription).ascribed,
        instance.itemOf((definition as Ascription).actual),
      );
    const declared = definition as ResourceDefinition;
    const resource = new RuntimeResource(
      this.instances.nextResourceNumber(),
      instance,
      coreItemOf(instance, declared.destructor),
    );
    instance.resources.replaceResource(declared.type, resource);
    return new TypeItem(resource);
  }

  private gather(instance: ComponentInstance, entities: Entities): Exports {
    const exports = new Exports();
    const names = entities.keys();
    for (let i = 0; i < names.length && this.budget.read(names[i], STEPS_PER_OBJECT); i++)
      exports.members.set(names[i], instance.itemOf(entities.get(names[i])));
    return exports;
  }

  /** Tells the instance which real resource types those of `root` are. Returns `rootItem`. */
  private bindResources(instance: ComponentInstance, root: Entity, rootItem: Item): Item {
    const entities: Entity[] = [root];
    const items: Item[] = [rootItem];
    while (entities.length > 0 && !hasFailed()) {
      const entity = entities.pop();
      const item = items.pop();
      const type = entity.type;
      if (type.kind === TypeKind.Resource) instance.resources.replaceResource(type, (item as TypeItem).resource!);
      if (entity.sort !== Sort.Instance || !type.has(Trait.Resources)) continue;
      const names = type.exports.keys();
      for (let i = 0; i < names.length && this.budget.read(names[i]); i++) {
        entities.push(type.exports.get(names[i]));
        items.push((item as Exports).members.get(names[i]));
      }
    }
    return rootItem;
  }

  private instantiateModule(owner: ComponentInstance, instantiation: Instantiation): Exports {
    const definition = (owner.itemOf(instantiation.template) as ModuleTemplate).definition;
    const module = definition.module;
    const instance = new ModuleInstance(definition, this.instances.modules.length);
    this.instances.modules.push(instance);
    this.countInstances();
    if (this.isInstantiated[definition.ordinal]) this.repeatedBytes += definition.byteCount;
    this.isInstantiated[definition.ordinal] = true;
    checkLimit(this.repeatedBytes, MAX_REPEATED_BYTES, "bytes in the further instances of modules", NOWHERE);
    for (let i = 0; i < module.imports.length && this.budget.spend(STEPS_PER_OBJECT); i++) {
      const entry = module.imports[i];
      const provider = owner.itemOf(instantiation.given.get(entry.moduleName)) as Exports;
      instance.imports.push(provider.members.get(entry.name) as CoreItem);
    }
    const exports = new Exports();
    for (let i = 0; i < module.exports.length && this.budget.spend(STEPS_PER_OBJECT); i++)
      exports.members.set(module.exports[i].name, new ModuleItem(instance, module.exports[i]));
    return exports;
  }

  private makeCanon(instance: ComponentInstance, canon: Canon): Item {
    const options = new Boundary(instance);
    const memory = coreItemOf(instance, canon.options.memory);
    options.encoding = canon.options.encoding;
    options.memory = memory ? (memory as ModuleItem) : null;
    options.realloc = coreItemOf(instance, canon.options.realloc);
    options.postReturn = coreItemOf(instance, canon.options.postReturn);
    if (options.realloc !== null || options.postReturn !== null) instance.hasCallbacks = true;
    const type = instance.resources.apply(canon.type);
    if (canon.kind === CanonKind.Lift) return new LiftedFunction(type, coreItemOf(instance, canon.callee)!, options);
    const callee: FunctionItem | null =
      canon.kind === CanonKind.Lower ? (instance.itemOf(canon.callee!) as FunctionItem) : null;
    let called: ComponentInstance | null = null;
    if (callee instanceof LiftedFunction) called = (callee as LiftedFunction).options.owner;
    else if (canon.kind === CanonKind.ResourceDrop && !hasFailed()) called = resourceOf(type).implementer;
    if (called !== null && called !== instance && instance.isWithin(called)) this.instances.hasCallsOutward = true;
    return new CanonItem(canon.kind, instance, type, callee, options);
  }
}

function coreItemOf(instance: ComponentInstance, entity: Entity | null): CoreItem | null {
  return entity ? (instance.itemOf(entity) as CoreItem) : null;
}

// Fuses a component's instances of modules, and the glue between them, into one closed module. Its only imports are the
// glue's privileges.

import { hasFailed } from "../../support/failure";
import { Binding, Export, ExternalKind, Import, Module } from "../wasm/module/module";
import { Privilege, PrivilegeKind } from "../wasm/module/privilege";
import { Fusion } from "../wasm/program/fusion";
import { Part } from "../wasm/program/part";
import { Callee } from "./abi/code";
import { Glue } from "./abi/glue";
import { GlueModule } from "./abi/glue-module";
import { CanonItem, CoreItem, ModuleItem } from "./instantiate/items";

/** A part whose imports were met when its component was instantiated. */
class ComponentPart extends Part {
  private readonly sources: Map<Import, Part> = new Map<Import, Part>();
  private readonly links: Map<Import, Export> = new Map<Import, Export>();

  link(entry: Import, provider: Part, exported: Export): void {
    this.sources.set(entry, provider);
    this.links.set(entry, exported);
  }

  get isPreloaded(): bool {
    return false;
  }

  get isValidated(): bool {
    return true;
  }

  findExportFor(entry: Import): Export | null {
    return this.links.has(entry) ? this.links.get(entry) : null;
  }

  providerOf(entry: Import): Part {
    return this.sources.get(entry);
  }
}

/** The modules' bodies are valid, and the glue has its entry. Null on failure. */
export function closeComponent(glue: Glue): Module | null {
  const instances = glue.instances.modules;
  const made = new Map<CoreItem, Callee>();
  for (let i = 0; i < instances.length; i++) {
    const imports = instances[i].imports;
    for (let j = 0; j < imports.length; j++)
      if (imports[j] instanceof CanonItem) made.set(imports[j], glue.functionFor(imports[j] as CanonItem));
  }
  glue.writeAll();
  const module = !hasFailed() ? glue.module.finish() : null;
  if (!module) return null;

  const gluePart = new ComponentPart(null, module);
  const parts: Part[] = [];
  for (let i = 0; i < instances.length; i++) {
    const definition = instances[i].definition;
    const part = new ComponentPart(`module_${definition.ordinal}`, definition.module);
    parts.push(part);
    const entries = definition.module.imports;
    for (let j = 0; j < entries.length; j++) {
      const entry = entries[j];
      const item = instances[i].imports[j];
      if (made.has(item)) part.link(entry, gluePart, new Export("", ExternalKind.Function, made.get(item).index));
      else linkItem(part, entry, item as ModuleItem, parts);
    }
  }
  const privileges = linkGlue(gluePart, glue.module, parts);
  parts.push(gluePart);
  const fusion = new Fusion(parts);
  fusion.resolve();
  const program = !hasFailed() ? fusion.finish() : null;
  for (let i = 0; program !== null && i < privileges.length; i++) {
    const privilege = privileges[i];
    if (privilege.kind === PrivilegeKind.MemoryAddress)
      privilege.operand = gluePart.indexOf(ExternalKind.Memory, privilege.operand);
    program.privileges.push(privilege);
    program.importBindings.push(Binding.Traps);
  }
  const whole = glue.module.uninterruptible;
  for (let i = 0; program !== null && i < whole.length; i++)
    program.uninterruptible.add(gluePart.indexOf(ExternalKind.Function, whole[i].index));
  const invocations = glue.module.invocations;
  for (let i = 0; program !== null && i < invocations.length; i++)
    program.uncounted.add(gluePart.indexOf(ExternalKind.Function, invocations[i].index));
  return program;
}

function linkItem(part: ComponentPart, entry: Import, item: ModuleItem, parts: Part[]): void {
  part.link(entry, parts[item.instance.index], item.exported);
}

/** Returns what is left: the privileges, in the order of the program's imports. */
function linkGlue(part: ComponentPart, glue: GlueModule, parts: Part[]): Privilege[] {
  const entries = part.module.imports;
  const privileges: Privilege[] = [];
  for (let i = 0; i < glue.imports.length; i++) {
    const item = glue.imports[i].item;
    if (item) linkItem(part, entries[i], item, parts);
    else privileges.push(glue.imports[i].privilege!);
  }
  for (let i = 0; i < glue.memories.length; i++)
    linkItem(part, entries[glue.imports.length + i], glue.memories[i], parts);
  return privileges;
}

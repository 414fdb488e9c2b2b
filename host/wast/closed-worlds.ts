// Finds the modules of a script that can be compiled as an executable's module is: those that no other links to. Such
// an instance's memory has a fixed address, so it must also be done with before the next one is made.

import { Scope } from "./scope.js";
import type { Command, ModuleReference, ModuleSource } from "./script.js";

/** A module among these must still have no imports. */
export function unlinkedModules(commands: Command[]): Set<ModuleSource> {
  const unlinked = new Set<ModuleSource>();
  const instances = new Scope<ModuleReference>();
  let latest: ModuleReference | undefined;
  for (const command of commands) {
    const step = "action" in command ? command.action : command;
    if (step.kind === "instantiate") {
      latest = step.module;
      if (latest.format !== "defined") unlinked.add(latest);
      if (command.kind === "instantiate") instances.bind(command.name, latest);
    } else if (step.kind === "thread") {
      for (const module of step.shared.map((name) => instances.find(name)))
        if (module && module.format !== "defined") unlinked.delete(module);
    } else if ("instance" in step) {
      const module = instances.find(step.instance);
      if (module && module.format !== "defined" && (step.kind === "register" || module !== latest))
        unlinked.delete(module);
    }
  }
  return unlinked;
}

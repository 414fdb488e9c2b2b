// Modules from the specification's tests, which between them use every corner of the format.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Choices, locateSpecTests } from "#samples";
import { library } from "../../host/node/library.js";
import { prepareModuleText } from "../../host/wast/module-text.js";
import { readScript } from "../../host/wast/script.js";

const MOST_CHARACTERS = 30_000;
const modulesByScript = new Map<string, string[]>();
let scripts: string[] | undefined;

function modulesIn(script: string): string[] {
  const modules =
    modulesByScript.get(script) ??
    readScript(readFileSync(join(locateSpecTests(), script), "utf8"))
      .flatMap((command) => ("module" in command && command.module.format === "text" ? [command.module.text] : []))
      .filter((text) => text.length < MOST_CHARACTERS);
  modulesByScript.set(script, modules);
  return modules;
}

/** It is well formed, but may be one that the suite expects to be invalid. */
export async function specificationModule(seed: number): Promise<Uint8Array> {
  const choices = new Choices(seed);
  scripts ??= readdirSync(locateSpecTests())
    .filter((name) => name.endsWith(".wast"))
    .sort();
  let modules: string[] = [];
  while (modules.length === 0) modules = modulesIn(choices.pick(scripts));
  // The longer of two, since most of the suite's modules are a few bytes.
  const [first, second] = [choices.pick(modules), choices.pick(modules)];
  return (await library.textParser()).parse(prepareModuleText(first.length > second.length ? first : second));
}

// Writes what follows from the table of flags, and checks the table against the WIT.

import { BuildError } from "./errors.mjs";
import { refuseType } from "./wit.mjs";

/** @import { Description, Type } from "../host/bindings/description.js" */
/** @typedef {{ spelling: string, kind: number, help: string, option: string, setter: string }} Flag */

/**
 * For the WASI command, which has no library between its flags and the compiler.
 * @param {Flag[]} flags @param {Description} wit @returns {string}
 */
export function optionSetters(flags, wit) {
  const methods = wit.interfaces.flatMap(({ functions }) => functions).filter(({ resource }) => resource === "options");
  const calls = new Set();
  for (const { spelling, option, setter } of flags.filter((flag) => flag.option)) {
    const method = methods.find(({ name }) => name === setter);
    if (!method) throw new BuildError(`the option ${option} needs ${setter}, which the WIT's options do not have`);
    const operands = method.parameters.slice(1).map(operandFor);
    if (spelling) calls.add(`  if (setter === "${setter}") options.${setter}(${operands.join(", ")});\n`);
  }
  return `import { Setting } from "../../assembly/entry/command-line/settings";
import { Options } from "../../assembly/model/options";
import { ByteWriter } from "../../assembly/support/byte-writer";

export function applySetting(options: Options, setting: Setting, file: ByteWriter | null): void {
  const setter = setting.flag.setter;
${[...calls].join("")}}
`;
}

/** The part of a setting that a setter's parameter takes. @param {Type} type @param {number} index @returns {string} */
function operandFor(type, index) {
  if (type === "string") return index === 0 ? "setting.text" : "setting.second!";
  if (type === "bool") return "setting.amount !== 0";
  if (type === "u32" || type === "u64") return `setting.amount as ${type === "u32" ? "i32" : type}`;
  if (typeof type !== "string" && type.kind === "option") return "setting.second";
  return typeof type !== "string" && type.kind === "list" ? "file!.start, file!.length" : refuseType(type);
}

/** The type of the library's options. @param {Flag[]} flags @param {Record<number, string>} kindNames */
export function optionDeclarations(flags, kindNames) {
  const firstRows = flags.filter((flag) => flag.option && flag === flags.find(({ option }) => option === flag.option));
  const members = firstRows.map(({ spelling, kind, help, option }) => {
    const comment = spelling ? `Like \`${spelling}\`: ${help}.` : help;
    return `  /** ${comment} */\n  ${option}?: OptionValues["${kindNames[kind]}"];\n`;
  });
  return `import type { OptionValues } from "./option-values.js";

/** What an executable may reach is fixed here, and is nothing by default. */
export interface CompileOptions {
${members.join("")}}
`;
}

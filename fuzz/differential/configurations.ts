// The ways to compile a module, as flags of `gyre wast`.

import type { Choices } from "#samples";
import { compile } from "../damage/component.js";

const LEVELS = ["-O0", "-O1", "-O2", "-O2"];
const WORLDS = ["--closed-world", "--library", "", "--closed-world", "--library --guard-regions --interruptible"];

/** qemu takes longer to reserve a memory's guard region than all else takes, and a plain library has none. */
const EMULATED_WORLDS = WORLDS.concat(Array(15).fill("--library"));

/** Some come several times, to be drawn more often. */
export function configurationsFor(target: string): string[] {
  const worlds = target === process.arch ? WORLDS : EMULATED_WORLDS;
  return worlds.flatMap((world) => LEVELS.map((level) => `--target ${target} ${level} ${world}`.trim()));
}

/** The refusal of an unknown optimization lists the known ones. */
function optimizationNames(): string[] {
  const { message } = compile(new Uint8Array(), { disable: ["?"] }, false);
  return message.replace(/.* among /, "").split(/, | and | or /);
}

/** A pass that is switched off leaves the others shapes that they would not see. */
export function drawConfiguration(target: string, choices: Choices): string {
  const configuration = choices.pick(configurationsFor(target));
  if (!choices.oneIn(3)) return configuration;
  return `${configuration} --disable ${choices.list(3, () => choices.pick(optimizationNames())).join()}`;
}

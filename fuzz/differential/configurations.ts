// The ways to compile a module, as flags of `gyre wast`.

import { Choices } from "#samples";
import type { Settings } from "../campaign.js";
import { compile } from "../damage/component.js";

const LEVELS = ["-O0", "-O1", "-O2", "-O2"];
const WORLDS = [
  "--closed-world",
  "--library",
  "",
  "--closed-world",
  "--library --guard-regions --interruptible",
  "--library --compact-memories",
];

/** Some come several times, to be drawn more often. */
function configurationsFor(target: string): string[] {
  return WORLDS.flatMap((world) => LEVELS.map((level) => `--target ${target} ${level} ${world}`.trim()));
}

/** The refusal of an unknown optimization lists the known ones. */
function optimizationNames(): string[] {
  const { message } = compile(new Uint8Array(), { disable: ["?"] });
  return message.replace(/.* among /, "").split(/, | and | or /);
}

/** A pass that is switched off leaves the others shapes that they would not see. */
function drawConfiguration(target: string, choices: Choices): string {
  const configuration = choices.pick(configurationsFor(target));
  if (!choices.oneIn(3)) return configuration;
  return `${configuration} --disable ${choices.list(3, () => choices.pick(optimizationNames())).join()}`;
}

/** Whether the batch runs with `--gc-stress`. It is drawn, since a target that needs qemu gets every so many. */
export function isStressed(batch: number): boolean {
  return new Choices(batch ^ 0x5555_5555).oneIn(2);
}

/** They depend on the batch's number and on each target alone, so that a replay meets them again. */
export function configurationsOf(batch: number, { targets, emulateEvery, isExhaustive }: Settings): Set<string> {
  const isDue = (target: string): boolean => target === process.arch || isExhaustive || batch % emulateEvery === 0;
  const drawn = targets
    .filter(isDue)
    .map((target) => drawConfiguration(target, new Choices(target === "x64" ? batch : ~batch)));
  const plain = [...drawn, ...(isExhaustive ? targets.flatMap(configurationsFor) : [])];
  if (!isStressed(batch)) return new Set(plain);
  return new Set([...plain.map((configuration) => `${configuration} --gc-stress`), ...(isExhaustive ? plain : [])]);
}

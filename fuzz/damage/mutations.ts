// Ways to damage bytes.

import type { Choices } from "#samples";
import { bodiesOf, codeOf, moduleOf, SECTION, type Section, sectionsOf } from "../sections.js";

/** Ends of ranges, types, and the opcodes that shape a function. */
const TELLING_BYTES = [
  0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x07, 0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x0f, 0x12, 0x14, 0x18,
  0x19, 0x1a, 0x1b, 0x1f, 0x40, 0x4e, 0x50, 0x60, 0x63, 0x64, 0x69, 0x6f, 0x70, 0x7b, 0x7e, 0x7f, 0x80, 0xd0, 0xd4,
  0xd5, 0xd6, 0xfb, 0xfc, 0xfd, 0xfe, 0xff,
];
/** Numbers at and past the ends of their types, and a zero written too long. */
const TELLING_NUMBERS = [
  [0xff, 0xff, 0x03],
  [0xff, 0xff, 0xff, 0xff, 0x07],
  [0x80, 0x80, 0x80, 0x80, 0x08],
  [0xff, 0xff, 0xff, 0xff, 0x0f],
  [0x80, 0x80, 0x80, 0x80, 0x10],
  [0xff, 0xff, 0xff, 0xff, 0x7f],
  [0x80, 0x80, 0x80, 0x80, 0x00],
  [0x80, 0x80, 0x80, 0x80, 0x80, 0x00],
  [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01],
];

/** One change. Unless it `mayResize`, the sizes and offsets around it stay right. */
export function damageBytes(bytes: Uint8Array, choices: Choices, mayResize: boolean): Uint8Array {
  const place = (): number => choices.below(Math.max(1, bytes.length));
  const at = place();
  const old = bytes[at] ?? 0;
  const inserted = choices.pick<() => ArrayLike<number>>([
    () => [old ^ (1 << choices.below(8))],
    () => [old + choices.pick([-1, 1])],
    () => [choices.below(8)],
    () => [choices.below(256)],
    () => [choices.pick(TELLING_BYTES)],
    () => choices.pick(TELLING_NUMBERS),
    () => bytes.subarray(place()).subarray(0, choices.below(12)),
  ])();
  const removed = mayResize ? choices.pick([0, 1, 1, choices.below(8)]) : inserted.length;
  return Buffer.concat([bytes.subarray(0, at), Uint8Array.from(inserted), bytes.subarray(at + removed)]);
}

export function damageSome(bytes: Uint8Array, choices: Choices): Uint8Array {
  const damaged = damageBytes(bytes, choices, choices.oneIn(2));
  return choices.oneIn(4) ? damageSome(damaged, choices) : damaged;
}

/** Mostly keeps the sizes of sections and bodies right, or nothing behind them would be reached. */
export function damageModule(module: Uint8Array, choices: Choices): Uint8Array {
  const sections = sectionsOf(module);
  if (sections.length === 0 || choices.oneIn(16)) return damageSome(module, choices);
  if (choices.oneIn(64)) return module.subarray(0, choices.below(module.length));
  if (choices.oneIn(32)) {
    const copies = choices.list(choices.below(2), () => choices.pick(sections));
    return moduleOf(sections.toSpliced(choices.below(sections.length), choices.below(2), ...copies));
  }
  const code = sections.find(({ id }) => id === SECTION.code);
  const section: Section = code && choices.oneIn(2) ? code : choices.pick(sections);
  const bodies = section === code ? bodiesOf(section.content) : [];
  if (bodies.length === 0) {
    section.content = damageSome(section.content, choices);
  } else {
    const index = choices.below(bodies.length);
    section.content = codeOf(bodies.with(index, damageSome(bodies[index] as Uint8Array, choices)));
  }
  return moduleOf(sections);
}

export function damageUnit(unit: Uint8Array, choices: Choices): Uint8Array {
  if (choices.oneIn(64)) return unit.subarray(0, choices.below(unit.length));
  const damaged = damageBytes(unit, choices, choices.oneIn(16));
  return choices.oneIn(4) ? damageUnit(damaged, choices) : damaged;
}

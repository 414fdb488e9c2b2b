// Damages a component at any depth, mostly so that the sizes around the damage stay right.

import type { Choices } from "#samples";
import { damageModule, damageSome } from "../damage/mutations.js";
import { moduleOf, type Section, sectionsOf } from "../sections.js";

const HEADER = Uint8Array.of(0, 0x61, 0x73, 0x6d, 0x0d, 0, 1, 0);
const LAYER_OFFSET = 6;
const [CUSTOM, MODULE, COMPONENT] = [0, 1, 4];

function componentOf(sections: Section[]): Uint8Array {
  return Buffer.concat([HEADER, moduleOf(sections).subarray(HEADER.length)]);
}

/** Inside a component of nothing else. A module stays one. */
export function nested(content: Uint8Array): Uint8Array {
  const isModule = content[LAYER_OFFSET] === 0;
  return componentOf([{ id: isModule ? MODULE : COMPONENT, content }]);
}

export function damageComponent(component: Uint8Array, choices: Choices): Uint8Array {
  const sections = sectionsOf(component).filter(({ id }) => id !== CUSTOM || choices.oneIn(8));
  if (sections.length === 0 || choices.oneIn(32)) return damageSome(component, choices);
  if (choices.oneIn(128)) return component.subarray(0, choices.below(component.length));
  // Leaving a section out or repeating one shifts the indices behind it.
  if (choices.oneIn(8)) {
    const copies = choices.list(choices.below(2), () => choices.pick(sections));
    return componentOf(sections.toSpliced(choices.below(sections.length), choices.below(2), ...copies));
  }
  const nested = sections.filter(({ id }) => id === COMPONENT);
  const section = choices.pick(nested.length > 0 && choices.oneIn(3) ? nested : sections);
  if (section.id === COMPONENT) section.content = damageComponent(section.content, choices);
  else if (section.id === MODULE) section.content = damageModule(section.content, choices);
  else section.content = choices.oneIn(2) ? damageSome(section.content, choices) : changeCode(section.content, choices);
  return componentOf(sections);
}

/** An index, a sort or a type becomes another, so that what is left is well formed more often than not. */
function changeCode(content: Uint8Array, choices: Choices): Uint8Array {
  const places = [...content.keys()].filter(
    (at) => at > 0 && ((content[at] as number) < 0x13 || (content[at] as number) >= 0x68),
  );
  if (places.length === 0) return content;
  const at = choices.pick(places);
  const old = content[at] as number;
  return Uint8Array.from(content).with(at, old < 0x13 ? choices.below(old + 3) : 0x68 + choices.below(0x18));
}

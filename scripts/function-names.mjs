// asc names a function with its file's path and its type arguments, and names locals, types and globals too. The compiler
// needs only the plain names of its own modules' functions, and every copy of it carries them.

import { demandPatchSite } from "./patch.mjs";

const FUNCTION_NAMES = 1;

/** @param {number} value @returns {number[]} */
export function leb(value) {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7)];
}

/** @param {number[]} bytes @returns {number[]} */
function sized(bytes) {
  return [...leb(bytes.length), ...bytes];
}

/** @param {Uint8Array} module Its section of names comes last. @returns {Uint8Array} */
export function withShortNames(module) {
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(Uint8Array.from(module)), "name");
  const names = Buffer.from(section);
  let at = 0;
  const number = () => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = names[at++];
      value |= (byte & 0x7f) << shift;
    }
    return value;
  };
  const bytes = () => {
    const length = number();
    at += length;
    return names.subarray(at - length, at);
  };
  while (number() !== FUNCTION_NAMES) bytes();
  number();
  const entries = Array.from({ length: number() }, () => {
    const index = number();
    const path = bytes().toString().split("<")[0];
    return [...leb(index), ...sized([...Buffer.from(path.slice(path.lastIndexOf("/") + 1))])];
  });

  const title = sized([...Buffer.from("name")]);
  const whole = Buffer.from([0, ...sized([...title, ...names])]);
  const start = module.length - whole.length;
  demandPatchSite(whole.equals(module.subarray(start)), "asc's module", "a last section of names");
  const content = [...title, FUNCTION_NAMES, ...sized([...leb(entries.length), ...entries.flat()])];
  return Buffer.concat([module.subarray(0, start), Buffer.from([0, ...sized(content)])]);
}

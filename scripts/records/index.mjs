// Typed records at 64-bit addresses, which asc does not have: assembly/model/abi/record.ts says what they are.

const FIELD_TYPES = "assembly/model/abi/record.ts";

/** All other types of that file take 64 bits. @type {Record<string, string>} */
const NARROW_TYPES = { ShortFlag: "u16", Flag: "u32", Link: "i32", CodeLink: "i32" };

/** @param {string} text @returns {string} */
function integerAliases(text) {
  const declarations = [...text.matchAll(/^export (?:type|interface) (\w+)(<T>)?/gm)];
  return declarations
    .map(([, name, parameter = ""]) => `export type ${name}${parameter} = ${NARROW_TYPES[name] ?? "u64"};`)
    .join("\n");
}

/**
 * @param {string[]} entries
 * @param {boolean} isRuntime Whether the code reads and writes records. The compiler needs only their layout.
 * @param {(path: string) => string | null} read By paths from the project's root.
 * @param {new (message: string) => Error} Refusal What a mistake in the use of records is thrown as.
 * @returns {Promise<(path: string) => string | null>} Reads a file for asc.
 */
export async function readerWithRecords(entries, isRuntime, read, Refusal) {
  const lower = isRuntime ? (await import("./checker.mjs")).loadRuntime(entries, read, Refusal) : undefined;
  return (path) => (path === FIELD_TYPES ? integerAliases(read(path) ?? "") : (lower?.(path) ?? read(path)));
}

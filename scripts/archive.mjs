// Writes a static library: an `ar` archive, in the format of System V and GNU, of one object and an index of its symbols.
// Linkers for Windows take that format too.

const SYMBOL_TABLE = 2;
const SYMBOL_BYTES = 24;
const COFF_AMD64 = 0x8664;
const COFF_SYMBOL_BYTES = 18;
const COFF_EXTERNAL = 2;
const MAGIC = "!<arch>\n";
const HEADER_BYTES = 60;

/** @param {Buffer} object Of 64 bits, and little-endian. @returns {string[]} The names that it offers to others. */
function elfSymbols(object) {
  const [start, size, count] = [Number(object.readBigUInt64LE(40)), object.readUInt16LE(58), object.readUInt16LE(60)];
  const sections = Array.from({ length: count }, (_, i) => object.subarray(start + i * size, start + (i + 1) * size));
  const contentOf = (/** @type {Buffer} */ section) =>
    object.subarray(Number(section.readBigUInt64LE(24))).subarray(0, Number(section.readBigUInt64LE(32)));
  return sections
    .filter((section) => section.readUInt32LE(4) === SYMBOL_TABLE)
    .flatMap((table) => {
      const strings = contentOf(sections[table.readUInt32LE(40)]);
      // The section's `sh_info` counts the local symbols, which come first.
      const globals = contentOf(table).subarray(table.readUInt32LE(44) * SYMBOL_BYTES);
      const offsets = Array.from({ length: globals.length / SYMBOL_BYTES }, (_, i) =>
        globals.readUInt32LE(i * SYMBOL_BYTES),
      );
      return offsets.map((offset) => strings.toString("latin1", offset, strings.indexOf(0, offset)));
    });
}

/** @param {Buffer} object With no auxiliary records. @returns {string[]} Likewise. */
function coffSymbols(object) {
  const [table, count] = [object.subarray(object.readUInt32LE(8)), object.readUInt32LE(12)];
  const strings = table.subarray(count * COFF_SYMBOL_BYTES);
  const records = Array.from({ length: count }, (_, i) => table.subarray(i * COFF_SYMBOL_BYTES));
  const offered = records.filter((record) => record[16] === COFF_EXTERNAL && record.readUInt16LE(12) !== 0);
  return offered.map((record) => {
    // A name of over eight bytes has zeros in its place, and then its offset.
    const name = record.readUInt32LE() === 0 ? strings.subarray(record.readUInt32LE(4)) : record.subarray(0, 8);
    return name.toString("latin1", 0, name.includes(0) ? name.indexOf(0) : name.length);
  });
}

/** With no time and no owner, so that equal objects give equal archives. @param {string} name @param {Buffer} content */
function member(name, content) {
  const fields = [name.padEnd(16), "0".padEnd(12), "0".padEnd(6), "0".padEnd(6), "644".padEnd(8)];
  const header = `${fields.join("")}${String(content.length).padEnd(10)}\`\n`;
  return Buffer.concat([Buffer.from(header), content, Buffer.alloc(content.length % 2, "\n")]);
}

/** @param {string} name The object's, of at most 15 characters. @param {Buffer} object @returns {Buffer} */
export function archive(name, object) {
  const symbols = object.readUInt16LE() === COFF_AMD64 ? coffSymbols(object) : elfSymbols(object);
  // Their number and the offset of each one's member, in big-endian; then their names.
  const numbers = Buffer.alloc(4 * (1 + symbols.length));
  const names = Buffer.from(symbols.map((symbol) => `${symbol}\0`).join(""));
  const padding = Buffer.alloc(names.length % 2);
  const offset = MAGIC.length + HEADER_BYTES + numbers.length + names.length + padding.length;
  numbers.writeUInt32BE(symbols.length);
  for (let i = 1; i <= symbols.length; i++) numbers.writeUInt32BE(offset, 4 * i);
  const index = member("/", Buffer.concat([numbers, names, padding]));
  return Buffer.concat([Buffer.from(MAGIC), index, member(`${name}/`, object)]);
}

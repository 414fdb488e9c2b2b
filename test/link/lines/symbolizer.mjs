// LLVM's tools as the reference: for the offsets in a backtrace, and for the DWARF in an output.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

/** @typedef {{ name?: string, position?: string, offset?: number }} Frame One that the producer has inlined has no offset. */

const FRAME = /^ +\d+: (?:function \d+|inlined)(?: <(.*?)>)?(?: at (.*?))?(?: \(offset (0x\w+)\))?$/gm;
const HEADER_BYTES = 8;
const [MODULE_SECTION, CODE_SECTION] = [1, 10];
/** Of a trap's instruction: `unreachable`, the calls, the accesses, and the divisions. */
const MAY_TRAP = /^(00|1[01]|2[89a-f]|3[0-9a-e]|6[def]|70|7f|8[012])$/;

/** @param {string} report @returns {Frame[]} */
export function framesOf(report) {
  return [...report.matchAll(FRAME)].map(([, name, position, offset]) => ({
    name,
    position,
    offset: offset ? Number(offset) : undefined,
  }));
}

/** The content of the section that holds an offset. @param {Buffer} file @param {number} start @param {number} offset */
function sectionAround(file, start, offset) {
  for (let at = start + HEADER_BYTES; ; ) {
    const id = file[at++];
    let size = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = file.readUInt8(at++);
      size += (byte & 0x7f) * scale;
    }
    if (offset < at + size) return { id, start: at, end: at + size };
    at += size;
  }
}

/** The positions at an offset in a module or a component, innermost first. @param {string} path @param {number} offset @returns {(string | undefined)[]} */
function symbolize(path, offset) {
  const file = readFileSync(path);
  if (!MAY_TRAP.test(file.toString("hex", offset, offset + 1)))
    throw new Error(`nothing can trap at offset ${offset} of ${path}`);
  let [module, section] = [path, sectionAround(file, 0, offset)];
  if (section.id === MODULE_SECTION) {
    module = `${path}.core`;
    writeFileSync(module, file.subarray(section.start, section.end));
    section = sectionAround(file, section.start, offset);
  }
  if (section.id !== CODE_SECTION) throw new Error(`offset ${offset} of ${path} is not in code`);
  const words = [`--obj=${module}`, "--output-style=JSON", `${offset - section.start}`];
  /** @type {[{ Symbol: { FileName: string, Line: number, Column: number }[] }]} */
  const [answer] = JSON.parse(execFileSync("llvm-symbolizer-19", words, { encoding: "utf8" }));
  return answer.Symbol.map(({ FileName, Line, Column }) =>
    FileName ? [FileName, Line, Line && Column].filter(Boolean).join(":") : undefined,
  );
}

/** Many traps share their outer frames. @type {Map<string, (string | undefined)[]>} */
const known = new Map();

/** What the frames' positions should be, by their offsets. @param {string} path @param {Frame[]} frames */
export function expectedPositions(path, frames) {
  return frames.flatMap(({ offset }) => {
    if (offset === undefined) return [];
    const positions = known.get(`${offset} ${path}`) ?? symbolize(path, offset);
    known.set(`${offset} ${path}`, positions);
    return positions;
  });
}

/** Its errors and warnings about a file's DWARF. @param {string} path @returns {string[]} */
export function complaintsOfVerifier(path) {
  const { status, stdout, stderr } = spawnSync("llvm-dwarfdump-19", ["--verify", path], { encoding: "utf8" });
  if (!/^Verifying unit: 1 /m.test(stdout)) return ["there is no unit"];
  const complaints = `${stdout}${stderr}`.split("\n").filter((line) => /^(error|warning)/.test(line));
  return status === 0 ? complaints : [...complaints, `exited with ${status}`];
}

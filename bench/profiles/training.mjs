// What the corpus's programs are trained on. Each keeps its command line, and gets other files in the places of those
// that it is measured on.

import { readFileSync } from "node:fs";
import { fromRoot } from "../../scripts/files.mjs";

const read = (/** @type {string} */ path) => readFileSync(fromRoot(path), "utf8");
const written = (/** @type {string} */ path) => read(`bench/profiles/training/${path}`);

const PROSE = `When the river froze in January 1907, the ferry stayed at its pier for nearly six weeks.
Farmers who relied on it drove their carts a mile upstream, where the ice was said to be thicker.
Was it really safe? Nobody recorded an accident, while the council received 48 letters of complaint.
A bridge of steel replaced the boat in the following decade, and its toll was two pence.
`;

/** @param {number} i @returns {string} */
function typeScriptModule(i) {
  return `interface Options${i} { retries?: number; headers: Record<string, string> }
namespace Store${i} { export const limit = ${i} * 1024, names = ["first", "second"].map((name) => name + ${i}); }
export async function load${i}<T extends object>(url: string, { retries = 3, headers }: Options${i}): Promise<T[]> {
  for (let attempt = 0; attempt < retries; attempt++) {
    try {
      const reply = await fetch(\`\${url}?page=\${attempt}\`, { headers: { ...headers, accept: "text/plain" } });
      if (reply.ok && Store${i}.limit > 0) return (await reply.json())?.items ?? [];
    } catch (error) { switch (typeof error) { case "string": console.warn(error); break; default: throw error; } }
  }
  return [];
}
export class Cache${i} extends Map<string, number> { static hits = 0; get total() { let sum = 0; this.forEach((n) => { sum += n ** 2; }); return sum; } }
`;
}

/** Lookup tables that each take four registers near their own and feed one, as yosys would write them. @param {number} count */
function netlist(count) {
  const [clock, firstRegister, firstTable] = [2, 3, 3 + count];
  /** @param {string} type @param {object} parameters @param {Record<string, number>} inputs @param {string} output @param {number} net */
  const cell = (type, parameters, inputs, output, net) => ({
    type,
    parameters,
    port_directions: { ...Object.fromEntries(Object.keys(inputs).map((port) => [port, "input"])), [output]: "output" },
    connections: Object.fromEntries(Object.entries({ ...inputs, [output]: net }).map(([port, bit]) => [port, [bit]])),
  });
  const cells = Array.from({ length: count }, (_, i) => {
    const [I0, I1, I2, I3] = [1, 2, 5 + (i % 7), 13 + ((i * i) % 41)].map(
      (step) => firstRegister + ((i + step) % count),
    );
    const truthTable = ((i * 40503 + 27030) & 0xffff).toString(2).padStart(16, "0");
    return [
      [`table${i}`, cell("SB_LUT4", { LUT_INIT: truthTable }, { I0, I1, I2, I3 }, "O", firstTable + i)],
      [`register${i}`, cell("SB_DFF", {}, { C: clock, D: firstTable + i }, "Q", firstRegister + i)],
    ];
  });
  const ports = { clk: { direction: "input", bits: [clock] }, out: { direction: "output", bits: [firstRegister] } };
  return JSON.stringify({
    modules: { top: { attributes: { top: "1" }, ports, cells: Object.fromEntries(cells.flat()), netnames: {} } },
  });
}

/** By program: the files of its workload that are replaced. @type {Record<string, () => Record<string, string>>} */
export const TRAINING = {
  flite: () => ({ "in.txt": PROSE }),
  python: () => ({ "main.py": written("python/main.py") }),
  nextpnr: () => ({ "top.json": netlist(300) }),
  yosys: () => ({ "top.v": written("yosys/top.v") }),
  clang: () => ({ "main.c": written("clang/main.c") }),
  ripgrep: () => ({ "in.txt": PROSE.repeat(5000) }),
  esbuild: () => ({ "in.ts": Array.from({ length: 300 }, (_, i) => typeScriptModule(i)).join("") }),
};

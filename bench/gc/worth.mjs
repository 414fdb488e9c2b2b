// What switching off each optimization for garbage collection costs in run time.

import { geometricMean, table } from "../report.mjs";
import { measureSideBySide } from "../side-by-side.mjs";

export const SWITCHES = [
  "cast-elimination",
  "immutable-fields",
  "constant-methods",
  "array-bounds",
  "escape-analysis",
  "allocation-folding",
  "barrier-elimination",
];

/** @param {number} ratio @returns {string} */
const asChange = (ratio) => `${ratio > 1 ? "+" : ""}${((ratio - 1) * 100).toFixed(1)}%`;

/**
 * @param {import("../corpus.mjs").Program[]} programs @param {string[]} switches `A+B` switches off both.
 * @param {string[]} flags @param {number} rounds @returns {Promise<string>}
 */
export async function reportWorth(programs, switches, flags, rounds) {
  const flagSets = [flags, ...switches.map((names) => [...flags, "--disable", names.replaceAll("+", ",")])];
  /** @type {import("../side-by-side.mjs").Figures[][]} */
  const columns = [];
  for (const program of programs) {
    console.error(`Measuring ${program.name}`);
    columns.push(
      await measureSideBySide(
        "",
        program,
        flagSets.map((flags) => ({ flags })),
        { compile: 1, run: rounds },
      ),
    );
  }
  const body = switches.map((name, i) => {
    const ratios = columns.map((column) => column[i + 1].runSeconds / column[0].runSeconds);
    const cells = ratios.map((ratio, j) => (columns[j][i + 1].isLikeFirst ? "=" : asChange(ratio)));
    return [name, asChange(geometricMean(ratios)), ...cells];
  });
  const head = ["Switched off", "Mean", ...programs.map(({ name }) => name)];
  const baseline = ["nothing (seconds)", "", ...columns.map(([first]) => first.runSeconds.toFixed(3))];
  return `Run time with an optimization switched off; = is the same executable\n\n${table([head, baseline, ...body])}\n`;
}

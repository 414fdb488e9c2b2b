// Sets out measurements as Markdown tables.

/** @import { Program } from "./corpus.mjs" */
/** @import { Result, Row } from "./measure.mjs" */

/**
 * @typedef {object} Measurement
 * @property {string} title
 * @property {(result: Result, program: Program) => number | undefined} value
 * @property {(program: Program) => boolean} [counts] Whether the program counts towards the mean; by default all do.
 */

const MEGABYTE = 1e6;
/** Below this much code, a process's start-up outweighs its compiling. */
export const isLarge = (/** @type {Program} */ program) => program.codeBytes > 4 * MEGABYTE;

/** @type {Record<string, Measurement>} */
export const MEASUREMENTS = {
  speed: {
    title: "Compile speed: MB of code section per CPU second (mean over modules with more than 4 MB of code)",
    value: ({ compileSeconds }, program) => compileSeconds && program.codeBytes / MEGABYTE / compileSeconds,
    counts: isLarge,
  },
  memory: {
    title: "Peak memory while compiling: MB resident (mean over modules with more than 4 MB of code)",
    value: ({ peakBytes }) => peakBytes && peakBytes / MEGABYTE,
    counts: isLarge,
  },
  size: {
    title: "Code size: native bytes per byte of code section",
    value: ({ codeBytes }, program) => codeBytes && codeBytes / program.codeBytes,
  },
  run: { title: "Run time: CPU seconds", value: ({ runSeconds }) => runSeconds },
};

/** @param {number | undefined} value @returns {string} */
export function format(value) {
  return value === undefined ? "-" : value.toFixed(value >= 100 ? 0 : value >= 1 ? 2 : 3);
}

/** @param {number[]} values @returns {number} */
export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** @param {(number | undefined)[]} values @returns {string} With the number of values that it covers. */
function formatMean(values) {
  const known = values.filter((value) => value !== undefined);
  return known.length === 0 ? "-" : `${format(geometricMean(known))} (${known.length})`;
}

/** @param {string[][]} lines The first is the head. @returns {string} */
export function table(lines) {
  const widths = lines[0].map((_, i) => Math.max(...lines.map((cells) => cells[i].length)));
  const rule = widths.map((width, i) => (i === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`));
  const pad = (/** @type {string} */ cell, /** @type {number} */ i) =>
    i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]);
  return [lines[0], rule, ...lines.slice(1)].map((cells) => `| ${cells.map(pad).join(" | ")} |`).join("\n");
}

/**
 * A column for each contender, then one for the first's ratio to each other. A ratio's mean covers the programs that
 * both have a figure for.
 * @param {Measurement} measurement @param {string[]} names @param {Row[]} rows @returns {string}
 */
export function report({ title, value, counts = () => true }, names, rows) {
  const head = [...names, ...names.slice(1).map((name) => `${names[0]} / ${name}`)];
  const figures = rows.map(({ program, results }) => {
    const [first, ...others] = results.map((result) => value(result, program));
    return [first, ...others, ...others.map((other) => first && other && first / other)];
  });
  const body = rows.map(({ program, results }, row) => [
    program.name,
    ...figures[row].map((figure, i) => (figure === undefined && results[i]?.problem?.kind) || format(figure)),
  ]);
  const counted = figures.filter((_, row) => counts(rows[row].program));
  const means = head.map((_, i) => formatMean(counted.map((cells) => cells[i])));
  return `${title}\n\n${table([["Program", ...head], ...body, ["Geometric mean (of)", ...means]])}\n`;
}

/** Prints why figures are missing; a failure sets the exit code. @param {string[]} names @param {Row[]} rows */
export function printProblems(names, rows) {
  for (const { program, results } of rows) {
    for (const [i, { problem }] of results.entries()) {
      if (problem) console.log(`${names[i]} ${problem.kind} ${program.name}: ${problem.reason}`);
      if (problem?.kind === "failed") process.exitCode = 1;
    }
  }
}

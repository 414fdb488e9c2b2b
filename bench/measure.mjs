// Measures programs. The contenders take turns, so that a slow spell of the machine falls on them alike, and each
// keeps its least figure.

import { Refusal } from "./contenders/contender.mjs";
import { installCorpus, runChecked, stageJob, withScratchDirectory } from "./corpus.mjs";

/** @import { Compiled, Contender } from "./contenders/contender.mjs" */
/** @import { Program } from "./corpus.mjs" */

/**
 * @typedef {object} Result
 * @property {number} [compileSeconds]
 * @property {number} [compileWallSeconds]
 * @property {number} [peakBytes]
 * @property {number} [codeBytes]
 * @property {number} [runSeconds]
 * @property {number} [runPeakBytes]
 * @property {{ kind: "refused" | "failed", reason: string }} [problem] Why the remaining figures are missing.
 *
 * @typedef {{ program: Program, results: Result[] }} Row Has a result for each contender.
 * @typedef {{ contender: Contender, result: Result, compiled?: Compiled }} Entry
 */

/** @param {Entry[]} entries @param {number} rounds @param {(entry: Entry, round: number) => Promise<void>} step */
async function takeTurns(entries, rounds, step) {
  for (let round = 0; round < rounds; round++) {
    for (const entry of entries.filter(({ result }) => !result.problem)) {
      await step(entry, round).catch((/** @type {Error} */ error) => {
        entry.result.problem = { kind: error instanceof Refusal ? "refused" : "failed", reason: error.message };
      });
    }
  }
}

/** @param {number | undefined} known @param {number | undefined} fresh @returns {number | undefined} */
function lesser(known, fresh) {
  return fresh && Math.min(known ?? Infinity, fresh);
}

/** @param {Entry} entry @param {Entry[]} entries */
function checkAgainstTwin({ contender, compiled }, entries) {
  const twin = entries.find((other) => other.contender.name === contender.twin)?.compiled;
  if (twin && twin.outputDigest !== compiled?.outputDigest) throw new Error(`wrote other bytes than ${contender.twin}`);
}

/**
 * @param {string} corpus @param {Program} program @param {Contender[]} contenders
 * @param {{ compile: number, run: number }} rounds @returns {Promise<Row>}
 */
function measure(corpus, program, contenders, rounds) {
  return withScratchDirectory(async (scratch) => {
    const job = stageJob(corpus, program, scratch);
    /** @type {Entry[]} */
    const entries = contenders.map((contender) => ({ contender, result: {} }));
    await takeTurns(entries, rounds.compile, async (entry, round) => {
      const { result, contender } = entry;
      if (round >= (contender.mostCompileRounds ?? Infinity)) return;
      await entry.compiled?.close();
      entry.compiled = await contender.compile(job);
      checkAgainstTwin(entry, entries);
      result.compileSeconds = lesser(result.compileSeconds, entry.compiled.seconds);
      result.compileWallSeconds = lesser(result.compileWallSeconds, entry.compiled.wallSeconds);
      result.peakBytes = lesser(result.peakBytes, entry.compiled.peakBytes);
      result.codeBytes = entry.compiled.codeBytes;
    });
    await takeTurns(entries, rounds.run, async ({ contender, result, compiled }) => {
      if (!compiled || contender.compilesOnly || !program.workload) return;
      const least = result.runSeconds ?? Infinity;
      // A contender that is wrong even once gets no time.
      result.runSeconds = undefined;
      const { seconds, peakBytes } = await runChecked(compiled, program.workload, job);
      result.runSeconds = Math.min(least, seconds);
      result.runPeakBytes = lesser(result.runPeakBytes, peakBytes);
    });
    for (const { compiled } of entries) await compiled?.close();
    return { program, results: entries.map(({ result }) => result) };
  });
}

/**
 * @param {Program[]} programs @param {Contender[]} contenders @param {{ compile: number, run: number }} rounds
 * @returns {Promise<Row[]>}
 */
export async function measureAll(programs, contenders, rounds) {
  const corpus = programs.every(({ isSelfContained }) => isSelfContained) ? "" : await installCorpus();
  const rows = [];
  for (const program of programs) {
    console.error(`Measuring ${program.name} (${rows.length + 1} of ${programs.length})`);
    rows.push(await measure(corpus, program, contenders, rounds));
  }
  return rows;
}

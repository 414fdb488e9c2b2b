// Measures garbage-collected programs beside V8 and wasmtime. bench/README.md gives the method.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { measureAll } from "../measure.mjs";
import { BUILD_OPTIONS, buildFlags, choose, parseOrExit, parseRounds } from "../options.mjs";
import { MEASUREMENTS, printProblems, report } from "../report.mjs";
import { CONTENDERS } from "./contenders.mjs";
import { reportChurn, reportHello, reportLiveHeap } from "./probes.mjs";
import { buildPrograms, HELLO, SOURCES } from "./programs.mjs";
import { reportWorth, SWITCHES } from "./worth.mjs";

/** @import { Result, Row } from "../measure.mjs" */

const HELP = `Usage: npm run bench:gc -- [FLAG...]

  --measure A,B      of run, live-heap, churn, start-up, worth (default: all but worth)
  --programs A,B     of ${Object.keys(SOURCES).join(", ")} (default: all)
  --contenders A,B   of ${Object.keys(CONTENDERS).join(", ")} (default: all but turbofan); ratios are the first's
  --switches A,B+C   for worth, of ${SWITCHES.join(", ")}; B+C switches off both
  --rounds N         how often to run each (default: 5)
  -O LEVEL           Gyre's optimization level`;

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      measure: { type: "string", default: "run,live-heap,churn,start-up" },
      programs: { type: "string" },
      contenders: { type: "string", default: "gyre,v8,wasmtime" },
      switches: { type: "string", default: SWITCHES.join() },
      rounds: { type: "string", default: "5" },
      level: BUILD_OPTIONS.level,
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

const flags = buildFlags(values);
const rounds = parseRounds(values.rounds);
const sources = choose(values.programs, Object.keys(SOURCES)).map((name) => SOURCES[name]);
const contenderNames = choose(values.contenders, Object.keys(CONTENDERS));
choose(values.switches.replaceAll("+", ","), SWITCHES);

/** @param {Result} result @returns {number | undefined} */
const peakMegabytes = ({ runPeakBytes }) => runPeakBytes && runPeakBytes / 1e6;

/** @param {Row} row @param {Row} floor @returns {Row} With no figure where the peak is not above the floor's. */
function aboveFloor({ program, results }, floor) {
  const above = results.map((result, i) => {
    const bytes = (result.runPeakBytes ?? 0) - (floor.results[i].runPeakBytes ?? Infinity);
    return { ...result, runPeakBytes: bytes > 0 ? bytes : undefined };
  });
  return { program, results: above };
}

/** @returns {Promise<string>} */
async function reportRuns() {
  const contenders = contenderNames.map((name) => CONTENDERS[name](flags));
  const names = contenders.map(({ name }) => name);
  const programs = await buildPrograms([HELLO, ...sources]);
  const [hello, ...rows] = await measureAll(programs, contenders, { compile: 1, run: rounds });
  printProblems(names, [hello, ...rows]);
  const netRows = rows.map((row) => aboveFloor(row, hello));
  return [
    `${contenders.map(({ name, version }) => `${name} ${version}`).join(", ")}. The best of ${rounds} rounds.\n`,
    report(MEASUREMENTS.run, names, rows),
    report({ title: "Peak memory: MB resident", value: peakMegabytes }, names, rows),
    report({ title: "Peak memory above that of a hello world: MB resident", value: peakMegabytes }, names, netRows),
  ].join("\n");
}

/** @type {Record<string, () => Promise<string>>} */
const REPORTS = {
  run: reportRuns,
  "live-heap": () => reportLiveHeap(flags, rounds),
  churn: () => reportChurn(flags),
  "start-up": () => reportHello(flags),
  worth: async () => reportWorth(await buildPrograms(sources), values.switches.split(","), flags, rounds),
};

const chosen = choose(values.measure, Object.keys(REPORTS));
console.log(`On ${cpus()[0]?.model}.\n`);
for (const name of chosen) console.log(await REPORTS[name]());

// Measures Gyre beside its peers on the corpus, the portable programs and the kernels. README.md gives the method.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { gyre } from "./contenders/gyre.mjs";
import { native } from "./contenders/native.mjs";
import { trained } from "./contenders/trained.mjs";
import { turbofan } from "./contenders/turbofan.mjs";
import { wasmer } from "./contenders/wasmer.mjs";
import { wasmtime } from "./contenders/wasmtime.mjs";
import { installRecentNode } from "./install.mjs";
import { measureAll } from "./measure.mjs";
import { BUILD_OPTIONS, buildFlags, choose, parseOrExit, parseRounds } from "./options.mjs";
import { MEASUREMENTS, printProblems, report } from "./report.mjs";
import { SELECTION_HELP, SELECTION_OPTIONS, select } from "./selection.mjs";
import { reportStartUp } from "./start-up.mjs";
import { COMPARISONS, VARIANTS } from "./variants.mjs";

/** @import { Measurement } from "./report.mjs" */

const HELP = `Usage: npm run bench -- [FLAG...]

${SELECTION_HELP}
  --measure A,B        of ${Object.keys(MEASUREMENTS).join(", ")}, start-up
  --contenders A,B     of gyre, turbofan, v8, wasmtime; ratios are the first's to the others'
                       Also, for portable programs and kernels alone: wasmer, native, trained (Gyre with a profile)
                       Also, for speed alone: ${Object.keys(VARIANTS).join(", ")}
  --rounds N           how often to compile and run each (default: 5)
  --compile-rounds N   how often to compile, if not as often
  --peer-compile-rounds N
                       how often the peers compile, if less often still
  -O LEVEL             Gyre's optimization level

Each list defaults to all, and that takes about an hour. A first look:

  npm run bench -- --programs flite,python --rounds 1`;

const { values } = parseOrExit(() =>
  parseArgs({
    options: {
      ...SELECTION_OPTIONS,
      measure: { type: "string" },
      contenders: { type: "string" },
      rounds: { type: "string", default: "5" },
      "compile-rounds": { type: "string" },
      "peer-compile-rounds": { type: "string" },
      level: BUILD_OPTIONS.level,
      help: { type: "boolean", short: "h" },
    },
  }),
);
if (values.help) {
  console.log(HELP);
  process.exit();
}

// The peers pass over DWARF too.
const flags = [...buildFlags(values), "--strip"];
const limits = values["peer-compile-rounds"] ? { mostCompileRounds: parseRounds(values["peer-compile-rounds"]) } : {};

/** @type {Record<string, () => import("./contenders/contender.mjs").Contender>} */
const CONTENDERS = {
  gyre: () => gyre(flags),
  turbofan: () => ({ ...turbofan(), ...limits }),
  v8: () => ({ ...turbofan({ node: installRecentNode() }), name: "V8", ...limits }),
  wasmtime: () => ({ ...wasmtime(), ...limits }),
  wasmer,
  native,
  trained: () => trained(flags),
};
/** The corpus has no sources or second inputs here, and LLVM would take hours over it. */
const NOT_FOR_THE_CORPUS = ["wasmer", "native", "trained"];

const asked = choose(values.measure, [...Object.keys(MEASUREMENTS), "start-up"]);
const measurements = asked.filter((name) => name in MEASUREMENTS);
if (measurements.length > 0) await compareContenders();
if (asked.includes("start-up")) console.log(await reportStartUp(flags));

async function compareContenders() {
  const onlyRuns = measurements.every((name) => name === "run");
  const compilingVaries = measurements.includes("speed") || measurements.includes("memory");
  const rounds = {
    compile: compilingVaries ? parseRounds(values["compile-rounds"] ?? values.rounds) : 1,
    run: measurements.includes("run") ? parseRounds(values.rounds) : 0,
  };
  const chosen = choose(values.contenders, [...Object.keys(CONTENDERS), ...Object.keys(VARIANTS)]);
  const rivalKeys = chosen.filter((key) => key in CONTENDERS);
  const variantKeys = chosen.filter((key) => key in VARIANTS && measurements.includes("speed"));
  const rivals = parseOrExit(() => rivalKeys.map((key) => CONTENDERS[key]()));
  const variants = variantKeys.map((key) => ({ ...VARIANTS[key](flags), compilesOnly: true }));
  const { programs, portable, kernels } = select(values, rounds.run > 0);

  const peerKeys = rivalKeys.filter((key) => !NOT_FOR_THE_CORPUS.includes(key));
  const keys = [...peerKeys, ...variantKeys];
  const compilers = [...rivals.filter((_, i) => peerKeys.includes(rivalKeys[i])), ...variants];
  const wanted = programs.filter(({ workload }) => compilers.length > 0 && (workload || !onlyRuns));
  const programRows = await measureAll(wanted, compilers, rounds);
  const portableRows = await measureAll(portable, rivals, { compile: 1, run: rounds.run });
  const kernelRows = await measureAll(kernels, rivals, { compile: 1, run: rounds.run });

  console.log(`${rivals.map(({ name, version }) => `${name} ${version}`).join(", ")}; on ${cpus()[0]?.model}.`);
  const forPeers = limits.mostCompileRounds ? ` (for peers at most ${limits.mostCompileRounds})` : "";
  console.log(
    `Rounds: ${rounds.compile} of compiling${forPeers}, ${rounds.run} of running. Each figure is its best round's.\n`,
  );
  const [compilerNames, rivalNames] = [compilers, rivals].map((list) => list.map(({ name }) => name));
  /** @param {Measurement} measurement @param {string[]} columnKeys */
  const printTable = (measurement, columnKeys) => {
    const columns = columnKeys.map((key) => keys.indexOf(key));
    const rows = programRows
      .filter(({ program }) => program.workload || measurement !== MEASUREMENTS.run)
      .map(({ program, results }) => ({ program, results: columns.map((i) => results[i]) }));
    if (rows.length === 0 || columns.length === 0 || columns.includes(-1)) return;
    console.log(
      report(
        measurement,
        columns.map((i) => compilerNames[i]),
        rows,
      ),
    );
  };
  for (const name of measurements) printTable(MEASUREMENTS[name], peerKeys);
  for (const { measurement, pair } of COMPARISONS) printTable(measurement, pair);
  for (const [set, rows] of Object.entries({ "portable programs": portableRows, kernels: kernelRows })) {
    const title = `Run time of ${set}: CPU seconds`;
    if (rows.length > 0) console.log(report({ ...MEASUREMENTS.run, title }, rivalNames, rows));
  }
  printProblems(compilerNames, programRows);
  printProblems(rivalNames, [...portableRows, ...kernelRows]);
}

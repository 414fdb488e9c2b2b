import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { basename } from "node:path";
import { isWindows } from "../entry/command-line/outputs.js";
import { IS_WINDOWS } from "../machine.js";
import { library } from "../self-compiled/library.js";
import { CacheEntry, type Executable } from "./cache.js";
import { compile } from "./compile.js";
import { blameInput, CommandError } from "./errors.js";
import { writeOutputs } from "./files.js";
import { readWholeInput } from "./input.js";
import type { Job } from "./job.js";
import { launch, withNamedExecutable, withTemporaryExecutable } from "./launch.js";
import { tell } from "./terminal.js";

const FORWARDED_SIGNALS: NodeJS.Signals[] = IS_WINDOWS
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR2", "SIGALRM"];
/** A shell reports death by a signal as this plus its number. */
const SIGNAL_EXIT_BASE = 128;

export async function execute(job: Job): Promise<number> {
  const [input, ...args] = job.operands;
  const target = await library.targetOf(job.options);
  const ending = await withExecutable(job, target, async ({ path, lacksDirectory }) => {
    const name = basename(input);
    const result = await withNamedExecutable(path, target, name, (named) =>
      supervise(() => launch(named, { target, argv: [name, ...args], stdio: "inherit" }), isWindows(target)),
    );
    if (lacksDirectory && typeof result === "number" && result !== 0 && !job.invocation.has("--quiet")) {
      const advice = `if it needs one, add --dir . in front of ${input}`;
      tell("note", `the guest was given no directory, so it can open no file; ${advice}`);
    }
    return result;
  });
  if (typeof ending === "number") return ending;
  // Ending as the guest did lets a calling shell tell an interrupt from a failure.
  if (FORWARDED_SIGNALS.includes(ending)) process.kill(process.pid, ending);
  return SIGNAL_EXIT_BASE + constants.signals[ending];
}

/** Lends `use` the job's executable: the cache's, or else a temporary one. */
async function withExecutable<T>(job: Job, target: string, use: (executable: Executable) => Promise<T>): Promise<T> {
  const [input] = job.operands;
  const chunks = await readWholeInput(input);
  const usesCache = !job.invocation.has("--no-cache") && !job.invocation.has("--timings");
  const entry = usesCache ? CacheEntry.open(chunks, { ...job.options, target }) : undefined;
  const found = entry?.find();
  if (found) return use(found);

  const { core, compilation } = await compile(job, chunks.splice(0)).catch((error: unknown) => {
    throw noteMisplacedFlag(blameInput(error, input), job);
  });
  const lacksDirectory = core.call(() => compilation.lacksDirectory());
  const write = async (executable: Executable): Promise<Executable> => {
    await writeOutputs([{ path: executable.path, chunks: core.borrowedOutput(compilation), isExecutable: true }]).catch(
      (error: unknown) => {
        // Another `run` may have made the same entry since, and Windows replaces no file that is running.
        if (!entry?.find()) throw error;
      },
    );
    entry?.evictOthers();
    return executable;
  };
  if (entry) return use(await write(entry.executable(lacksDirectory)));
  return withTemporaryExecutable(target, async (path) => use(await write({ path, lacksDirectory })));
}

/** A message may advise a flag, which whoever adds it at the end of the line has given to the guest. */
function noteMisplacedFlag(error: unknown, { operands: [input, ...args] }: Job): unknown {
  if (!(error instanceof CommandError)) return error;
  const advised: string[] = error.message.match(/--[a-z-]+/g) ?? [];
  const flag = args.map((word) => word.replace(/=.*/s, "")).find((name) => advised.includes(name));
  if (flag) error.message += `; ${flag} belongs in front of ${input}, since all behind it goes to the guest`;
  return error;
}

/** Passes signals on until the child ends, and returns its exit code or the signal that killed it. */
async function supervise(start: () => Promise<ChildProcess>, isForWindows: boolean): Promise<number | NodeJS.Signals> {
  let received: NodeJS.Signals | undefined;
  const forward = async (signal: NodeJS.Signals): Promise<void> => {
    // A console of Windows tells the child too, so there they are only outlived.
    if (IS_WINDOWS) return;
    // Wine has its own uses for some, and would give status 0 after an interrupt.
    if (isForWindows) received = signal;
    (await launching).kill(isForWindows ? "SIGKILL" : signal);
  };
  // Before the start, or an early signal would end this process and leave the guest running.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  const launching = start();
  try {
    const [code, signal] = await once(await launching, "exit");
    return received ?? code ?? signal;
  } finally {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
}

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { basename } from "node:path";
import { build } from "./build.js";
import type { Job } from "./job.js";
import { launch, withTemporaryExecutable } from "./launch.js";
import { library } from "./library.js";

const FORWARDED_SIGNALS: NodeJS.Signals[] = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR2", "SIGALRM"];
/** A shell reports death by a signal as this plus its number. */
const SIGNAL_EXIT_BASE = 128;

export async function execute(job: Job): Promise<number> {
  const [input, ...args] = job.operands;
  const target = await library.targetOf(job.options);
  const ending = await withTemporaryExecutable(async (path) => {
    await build(job, path);
    return supervise(launch(path, { target, argv: [basename(input), ...args], stdio: "inherit" }));
  });
  if (typeof ending === "number") return ending;
  // Ending as the guest did lets a calling shell tell an interrupt from a failure.
  if (FORWARDED_SIGNALS.includes(ending)) process.kill(process.pid, ending);
  return SIGNAL_EXIT_BASE + constants.signals[ending];
}

/** Passes signals on until the child ends, and returns its exit code or the signal that killed it. */
async function supervise(launching: Promise<ChildProcess>): Promise<number | NodeJS.Signals> {
  const forward = async (signal: NodeJS.Signals): Promise<boolean> => (await launching).kill(signal);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    const [code, signal] = await once(await launching, "exit");
    return code ?? signal;
  } finally {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
}

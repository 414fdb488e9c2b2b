// Writes what a job's last pass has left.

import { Fragment } from "../../backend/machine/fragment";
import { Target } from "../../backend/machine/target";
import { Job } from "../../driver/pipeline";
import { printGraph } from "../../ir/graph/text/print";
import { MachineCodePrinter } from "./machine-code";
import { printSchedule } from "./schedule";

const BYTES_PER_LINE: i32 = 16;

export function printJob(job: Job, target: Target): string {
  if (job.fragment) return printCode(job.fragment!);
  if (job.code) return new MachineCodePrinter(job.code!, target.names(), job.framed).print();
  return job.schedule ? printSchedule(job.schedule!) : printGraph(job.graph);
}

/** In the form that `llvm-mc --disassemble` reads. */
function printCode(fragment: Fragment): string {
  const words: string[] = [];
  for (let i = 0; i < fragment.codeSize; i++) {
    const digits = load<u8>(fragment.code + i).toString(16);
    const endsLine = (i + 1) % BYTES_PER_LINE === 0 || i + 1 === fragment.codeSize;
    words.push(`0x${digits.padStart(2, "0")}${endsLine ? "\n" : " "}`);
  }
  return words.join("");
}

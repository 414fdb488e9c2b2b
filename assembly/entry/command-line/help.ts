// What `--help` prints.

import { Command } from "./commands";

export function overview(commands: Command[]): string {
  const names = commands.map((command: Command): string => command.name);
  const summaries = commands.map((command: Command): string => command.summary);
  return [
    "Gyre compiles WebAssembly to native code.",
    "Usage: gyre COMMAND ...\n       gyre COMMAND --help\n       gyre --version",
    `Commands:\n${columns(names, summaries)}`,
    "Example:\n  gyre build app.wasm -o app && ./app",
  ].join("\n\n");
}

export function helpFor(command: Command): string {
  const spellings: string[] = [];
  const explanations: string[] = [];
  for (let i = 0; i < command.flags.length; i++) {
    const flag = command.flags[i];
    spellings.push(flag.spelling);
    explanations.push(flag.help);
  }
  return [
    `${command.summary}.`,
    `Usage: gyre ${command.name} ${command.usage}`,
    command.details,
    `Flags:\n${columns(spellings, explanations)}`,
    `Example:\n  gyre ${command.name} ${command.example}`,
  ].join("\n\n");
}

function columns(left: string[], right: string[]): string {
  let width = 0;
  for (let i = 0; i < left.length; i++) if (left[i].length > width) width = left[i].length;
  const rows: string[] = [];
  for (let i = 0; i < left.length; i++) rows.push(`  ${left[i].padEnd(width)}  ${right[i]}`);
  return rows.join("\n");
}

import type { Command, Flag } from "./arguments.js";
import { COMMANDS } from "./commands.js";

export function overview(): string {
  return paragraphs(
    "Gyre compiles WebAssembly to native code.",
    "Usage: gyre COMMAND ...\n       gyre COMMAND --help\n       gyre --version",
    `Commands:\n${columns(COMMANDS.map(({ name, summary }) => [name, summary]))}`,
    "Example:\n  gyre build app.wasm -o app && ./app",
  );
}

export function helpFor(command: Command): string {
  return paragraphs(
    `${command.summary}.`,
    `Usage: gyre ${command.name} ${command.usage}`,
    command.details,
    `Flags:\n${columns(command.flags.map((flag) => [spelling(flag), flag.help]))}`,
    `Example:\n  gyre ${command.name} ${command.example}`,
  );
}

function spelling({ names, value }: Flag): string {
  return names.join(", ") + (value ? ` ${value}` : "");
}

function paragraphs(...texts: string[]): string {
  return texts.join("\n\n");
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

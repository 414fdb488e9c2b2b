// Writes a shell's completion from the tables of commands and flags.

import { allCommands, type Command, Operands, SHELLS } from "../entry/command-line/commands.js";
import { type Flag, Kind } from "../entry/command-line/flags.js";
import { EMITTED_KINDS } from "../entry/command-line/outputs.js";
import { IMPORT_MODES, LEVELS, Setting } from "../entry/command-line/settings.js";
import { TARGETS } from "../targets.js";
import type { Job } from "./job.js";
import { printResult } from "./terminal.js";

/** What may stand in a place. An empty list is for a value that only the user knows. */
type Choices = "files" | "directories" | readonly string[];

const WRITERS: Record<string, (commands: Command[]) => string> = { bash, zsh, fish };

export async function execute({ operands: [shell] }: Job): Promise<number> {
  printResult((WRITERS[shell] as (typeof WRITERS)[string])(allCommands(false, TARGETS)));
  return 0;
}

function choicesOf({ kind, names }: Flag): Choices {
  if (kind === Kind.Directories || kind === Kind.Embedded) return "directories";
  if (kind === Kind.Emit) return EMITTED_KINDS;
  if (kind === Kind.Level) return LEVELS;
  if (kind === Kind.ImportMode) return IMPORT_MODES;
  if (names.includes("--target")) return TARGETS;
  return names.includes("--output") ? "files" : [];
}

const operandsOf = ({ operands }: Command): Choices => (operands === Operands.Shell ? SHELLS : "files");
const takesValue = (flag: Flag): boolean => flag.value !== "";
const namesOf = (commands: Command[]): string => commands.map(({ name }) => name).join(" ");
/** All three shells read this as the text. The tables hold no backslash, which fish would take for an escape. */
const quoted = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`;

function bash(commands: Command[]): string {
  const offer = (choices: Choices): string =>
    typeof choices === "string" ? `_gyre_paths -${choices[0]}` : `_gyre_words ${quoted(choices.join(" "))}`;
  const cases = commands.flatMap((command) => [
    ...command.flags.filter(takesValue).map((flag) => {
      const patterns = flag.names.map((name) => `"${command.name} ${name} "*`);
      return `${patterns.join(" | ")}) ${offer(choicesOf(flag))} ;;`;
    }),
    `"${command.name} "*" -") ${offer(command.flags.flatMap(({ names }) => names))} ;;`,
    `"${command.name} "*) ${offer(operandsOf(command))} ;;`,
  ]);
  return `_gyre_words() { mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word"); }
_gyre_paths() {
  compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen "$1" -- "$word")
}
_gyre() {
  local word=$2 before=$3
  # Bash cuts --flag=value into three words.
  [[ $before == = ]] && before=\${COMP_WORDS[COMP_CWORD - 2]}
  ((COMP_CWORD == 1)) && _gyre_words '${namesOf(commands)} --help --version' && return
  case "\${COMP_WORDS[1]} $before \${word:0:1}" in
    ${cases.join("\n    ")}
  esac
}
complete -F _gyre gyre`;
}

function zsh(commands: Command[]): string {
  const action = (choices: Choices): string => {
    if (typeof choices === "string") return choices === "files" ? "_files" : "_files -/";
    return choices.length === 0 ? " " : `(${choices.join(" ")})`;
  };
  const escaped = (text: string): string => text.replace(/[[\]:]/g, "\\$&");
  const specsOf = (flag: Flag): string[] =>
    flag.names.map((name) => {
      const head = `${new Setting(flag, "").isCumulative ? "*" : ""}${name}`;
      const help = `[${escaped(flag.help)}]`;
      if (!takesValue(flag)) return head + help;
      return `${head}${name.startsWith("--") ? "=" : "+"}${help}:${escaped(flag.value)}:${action(choicesOf(flag))}`;
    });
  const cases = commands.map((command) => {
    const specs = [...command.flags.flatMap(specsOf), `*:operand:${action(operandsOf(command))}`];
    return `${command.name}) _arguments -S \\\n      ${specs.map(quoted).join(" \\\n      ")} ;;`;
  });
  return `#compdef gyre
_gyre() {
  if ((CURRENT == 2)); then
    local -a subcommands=(
      ${commands.map(({ name, summary }) => quoted(`${name}:${summary}`)).join("\n      ")}
    )
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
    ${cases.join("\n    ")}
  esac
}
# As a file in $fpath this is the function's body, and has to call it.
if [[ $funcstack[1] == _gyre ]]; then _gyre; else compdef _gyre gyre; fi`;
}

function fish(commands: Command[]): string {
  const offer = (choices: Choices): string => {
    if (typeof choices !== "string") return `-f -a ${quoted(choices.join(" "))}`;
    return choices === "files" ? "-F" : "-f -a '(__fish_complete_directories)'";
  };
  const lines = commands.flatMap((command) => {
    const start = `complete -c gyre -n '__gyre_command_is ${command.name}'`;
    return [
      `complete -c gyre -n __gyre_command_is -f -a ${command.name} -d ${quoted(command.summary)}`,
      `${start} ${offer(operandsOf(command))}`,
      ...command.flags.map((flag) => {
        const names = flag.names.map((name) => (name.startsWith("--") ? `-l ${name.slice(2)}` : `-s ${name.slice(1)}`));
        return `${start} ${names.join(" ")}${takesValue(flag) ? ` -r ${offer(choicesOf(flag))}` : ""} -d ${quoted(flag.help)}`;
      }),
    ];
  });
  return `function __gyre_command_is
  set -l words (commandline -opc)
  test "$words[2]" = "$argv[1]"
end
${lines.join("\n")}`;
}

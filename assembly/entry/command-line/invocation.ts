// Reads the command line's words into what they ask for.

import { suggest } from "../../support/text/suggestions";
import { allCommands, Command, Operands, SHELLS } from "./commands";
import { Flag, Kind } from "./flags";
import { helpFor, overview } from "./help";
import { clashOf } from "./outputs";
import { Setting } from "./settings";

export class Invocation {
  /** Unless empty, the words are bad usage, and this says why. */
  problem: string = "";
  /** Unless empty, printing this is all there is to do. */
  reply: string = "";

  command: string = "";
  /** As the user spells it, or else the default. */
  target: string = "";
  /** The input comes first. */
  readonly operands: string[] = [];
  /** In the order given, without those that a later one replaces. */
  readonly settings: Setting[] = [];

  has(flagName: string): boolean {
    return this.textsOf(flagName).length > 0;
  }

  /** Empty if the flag is absent. */
  textOf(flagName: string): string {
    return this.textsOf(flagName).join("");
  }

  textsOf(flagName: string): string[] {
    const texts: string[] = [];
    for (let i = 0; i < this.settings.length; i++) {
      if (this.settings[i].flag.names.includes(flagName)) texts.push(this.settings[i].text);
    }
    return texts;
  }

  get output(): string {
    return this.textOf("--output");
  }

  get emit(): string {
    const emit = this.textOf("--emit") + this.textOf("--library");
    return emit === "" ? "exe" : emit;
  }

  /** The input, and the files that flags name as modules. */
  get modulePaths(): string[] {
    const paths = this.operands.slice(0, 1);
    for (let i = 0; i < this.settings.length; i++) {
      if (this.settings[i].flag.kind === Kind.Modules) paths.push(this.settings[i].second as string);
    }
    return paths;
  }

  /** All that the command or its output reads. */
  get inputPaths(): string[] {
    return this.modulePaths.concat(this.textsOf("--profile-use")).concat(this.textsOf("--profile-generate"));
  }
}

/** `words` leaves out the program's name. `targets` are the names that the help gives, the default first. */
export function parseInvocation(words: string[], version: string, isWasi: boolean, targets: string[] = []): Invocation {
  const parser = new Parser(words.slice(0), isWasi, allCommands(isWasi, targets));
  if (targets.length > 0) parser.invocation.target = targets[0];
  parser.parse(version);
  return parser.invocation;
}

class Parser {
  readonly invocation: Invocation = new Invocation();

  constructor(
    private readonly words: string[],
    private readonly isWasi: boolean,
    private readonly commands: Command[],
  ) {}

  parse(version: string): void {
    const words = this.words;
    if (words.length > 1 && words[0] === "help") {
      words[0] = words[1];
      words[1] = "--help";
    }
    if (words.length === 0) this.refuse("no command given");
    else if (words[0] === "--version" || words[0] === "-V") this.invocation.reply = `gyre ${version}`;
    else if (words[0] === "--help" || words[0] === "-h" || words[0] === "help") this.giveOverview();
    else this.parseCommand(this.takeWord());
  }

  private giveOverview(): void {
    const commands = this.commands;
    const portable = commands.filter((command: Command): boolean => !command.needsJavaScript);
    this.invocation.reply = overview(this.isWasi ? portable : commands);
  }

  private parseCommand(name: string): void {
    const commands = this.commands;
    for (let i = 0; i < commands.length; i++) {
      if (commands[i].name !== name) continue;
      if (this.isWasi && commands[i].needsJavaScript) this.refuse(`"${name}" needs Gyre under Node or Deno`);
      else this.parseArguments(commands[i]);
      return;
    }
    const names = commands.map((command: Command): string => command.name);
    this.refuse(`unknown command "${name}"${suggest(name, names)}`);
  }

  private parseArguments(command: Command): void {
    const invocation = this.invocation;
    const operands = invocation.operands;
    invocation.command = command.name;
    let readsFlags = true;
    while (this.words.length > 0) {
      const word = this.takeWord();
      if (!readsFlags || word === "-" || !word.startsWith("-")) {
        operands.push(word);
        if (command.operands === Operands.InputAndArguments) readsFlags = false;
      } else if (word === "--") {
        readsFlags = false;
      } else {
        this.parseFlag(command, word);
        if (invocation.problem !== "" || invocation.reply !== "") return;
      }
    }
    if (invocation.has("--target")) invocation.target = invocation.textOf("--target");
    const clash = clashOf(invocation.output, invocation.emit, invocation.target);
    if (command.operands === Operands.Shell) {
      if (operands.length !== 1 || !SHELLS.includes(operands[0])) this.refuse(`name one shell: ${SHELLS.join(", ")}`);
    } else if (operands.length === 0) {
      this.refuse("no input file given");
    } else if (operands.length > 1 && command.operands === Operands.Input) {
      this.refuse(`unexpected argument "${operands[1]}": ${command.name} takes one input`);
    } else if (invocation.textsOf("--profile-generate").includes("-")) {
      this.refuse("--profile-generate needs a file; write ./- for one of that name");
    } else if (invocation.output !== "" && invocation.textsOf("--profile-generate").includes(invocation.output)) {
      this.refuse("the output and the profile need a file each");
    } else if (invocation.inputPaths.indexOf("-") !== invocation.inputPaths.lastIndexOf("-")) {
      this.refuse("only one input can come from standard input");
    } else if (invocation.output === "" && findFlag(command, "-o")) {
      this.refuse("no output file given: add -o OUT");
    } else if (!invocation.has("--func") && findFlag(command, "--func")) {
      this.refuse("no function given: add --func NAME or --func INDEX");
    } else if (invocation.output !== "" && clash !== "") {
      this.refuse(clash);
    } else if (invocation.has("--dump-func") !== invocation.has("--dump-after")) {
      this.refuse("--dump-after and --dump-func need each other");
    } else if (invocation.has("--closed-world") && invocation.has("--library")) {
      this.refuse("--closed-world and --library exclude each other");
    } else if (
      invocation.emit === "exe" &&
      (invocation.has("--guard-regions") || invocation.has("--compact-memories") || invocation.has("--interruptible"))
    ) {
      const remedy = findFlag(command, "--emit") ? "--emit obj or --emit so" : "--library";
      this.refuse(`--guard-regions, --compact-memories and --interruptible are for libraries: add ${remedy}`);
    }
  }

  /** A value may be attached, as in `-O2` and `--dir=.`, or be the next word. */
  private parseFlag(command: Command, word: string): void {
    const isLong = word.startsWith("--");
    const beforeEquals = word.split("=")[0];
    const name = isLong ? beforeEquals : word.slice(0, 2);
    const hasValue = word !== name;
    const flag = findFlag(command, name);
    if (!flag) {
      this.refuse(`unknown flag "${isLong ? name : word}"${this.adviseOnFlag(command, beforeEquals)}`);
    } else if (flag.value === "") {
      if (!hasValue) this.apply(command, flag, flag.impliedValue);
      else this.refuse(`${name} takes no value`);
    } else {
      const value = hasValue ? word.slice(name.length + (isLong ? 1 : 0)) : this.takeWord();
      if (value !== "") this.apply(command, flag, value);
      else this.refuse(`${name} needs a value: ${name} ${flag.value}`);
    }
  }

  private adviseOnFlag(command: Command, typed: string): string {
    const commands = this.commands;
    for (let i = 0; i < commands.length; i++) {
      if (findFlag(commands[i], typed)) return ` (it belongs to gyre ${commands[i].name})`;
    }
    let names: string[] = [];
    for (let i = 0; i < command.flags.length; i++) names = names.concat(command.flags[i].names);
    return typed.length > 2 ? suggest(typed, names) : "";
  }

  private apply(command: Command, flag: Flag, value: string): void {
    const invocation = this.invocation;
    const settings = invocation.settings;
    const values = flag.kind === Kind.Names ? value.split(",") : [value];
    for (let i = 0; i < values.length; i++) {
      const setting = new Setting(flag, values[i]);
      const problem = setting.read();
      if (problem !== "") this.refuse(problem);
      for (let j = 0; !setting.isCumulative && j < settings.length; j++) {
        if (settings[j].flag === flag) settings.splice(j, 1);
      }
      settings.push(setting);
    }
    if (flag.names.includes("--help")) invocation.reply = helpFor(command);
  }

  /** Empty if there are no more. */
  private takeWord(): string {
    return this.words.length > 0 ? this.words.splice(0, 1)[0] : "";
  }

  private refuse(problem: string): void {
    const command = this.invocation.command;
    this.invocation.problem = `${problem}; see \`gyre ${command === "" ? "" : `${command} `}--help\``;
  }
}

function findFlag(command: Command, name: string): Flag | null {
  for (let i = 0; i < command.flags.length; i++) if (command.flags[i].names.includes(name)) return command.flags[i];
  return null;
}

// Reads the command line's words into what they ask for.

import { suggest } from "../../support/text/suggestions";
import { allCommands, Command, Flag, FlagId, Operands } from "./commands";
import { helpFor, overview } from "./help";
import { EMITTED_KINDS, headerPathOf } from "./outputs";
import { parseBytes, parseMilliseconds } from "./quantities";

const MOST_JOBS: i32 = 256;

/** A flag's value, cut at a separator. */
export class Pair {
  constructor(
    readonly first: string,
    /** Null if there is no separator. */
    readonly second: string | null,
  ) {}
}

export class Grant {
  constructor(
    readonly host: string,
    readonly guest: string,
    readonly readOnly: boolean,
  ) {}
}

export class Invocation {
  /** Unless empty, the words are bad usage, and this says why. */
  problem: string = "";
  /** Unless empty, printing this is all there is to do. */
  reply: string = "";

  command: string = "";
  /** The input comes first. */
  readonly operands: string[] = [];
  output: string = "";
  emit: string = "exe";
  choosesEmit: boolean = false;
  /** Empty for the default. */
  target: string = "";
  /** Negative for the default. */
  optimizationLevel: i32 = -1;
  /** Names of optimizations. */
  disabled: string[] = [];
  verify: boolean = false;
  /** 0 for the default. */
  jobs: i32 = 0;
  isQuiet: boolean = false;
  usesCache: boolean = true;
  showsTimings: boolean = false;
  dumpedPasses: string[] = [];
  /** Empty for none. */
  dumpedFunction: string = "";
  explainedFunction: string = "";
  closesWorlds: boolean = false;
  readonly directories: Grant[] = [];
  /** Names and values. */
  readonly variables: Pair[] = [];
  /** Names and paths. */
  readonly preloads: Pair[] = [];
  inheritsEnvironment: boolean = false;
  trustsTrees: boolean = false;
  trapsUnknownImports: boolean = false;
  /** 0 for no limit. */
  timeoutMilliseconds: number = 0;
  maxMemoryBytes: number = 0;
  /** Empty for the default. */
  prefix: string = "";
  usesGuardRegions: boolean = false;
  hasCompactMemories: boolean = false;
  isInterruptible: boolean = false;
  /** The export to call; empty for `_start`. */
  entry: string = "";

  /** The input, and the preloaded files. */
  get modulePaths(): string[] {
    return this.operands.slice(0, 1).concat(this.preloads.map((preload: Pair): string => preload.second as string));
  }
}

/** `words` leaves out the program's name. */
export function parseInvocation(words: string[], version: string, isWasi: boolean): Invocation {
  const parser = new Parser(words.slice(0), isWasi);
  parser.parse(version);
  return parser.invocation;
}

class Parser {
  readonly invocation: Invocation = new Invocation();

  constructor(
    private readonly words: string[],
    private readonly isWasi: boolean,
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
    const commands = allCommands(this.isWasi);
    const portable = commands.filter((command: Command): boolean => !command.needsJavaScript);
    this.invocation.reply = overview(this.isWasi ? portable : commands);
  }

  private parseCommand(name: string): void {
    const commands = allCommands(this.isWasi);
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
    if (operands.length === 0) {
      this.refuse("no input file given");
    } else if (operands.length > 1 && command.operands === Operands.Input) {
      this.refuse(`unexpected argument "${operands[1]}": ${command.name} takes one input`);
    } else if (invocation.modulePaths.indexOf("-") !== invocation.modulePaths.lastIndexOf("-")) {
      this.refuse("only one module can come from standard input");
    } else if (invocation.output === "" && findFlag(command, "-o")) {
      this.refuse("no output file given: add -o OUT");
    } else if (invocation.explainedFunction === "" && findFlag(command, "--func")) {
      this.refuse("no function given: add --func NAME or --func INDEX");
    } else if (invocation.output !== "" && invocation.output === headerPathOf(invocation.output, invocation.emit)) {
      this.refuse(`the header would replace ${invocation.output}: give the output another extension`);
    } else if ((invocation.dumpedFunction === "") !== (invocation.dumpedPasses.length === 0)) {
      this.refuse("--dump-after and --dump-func need each other");
    } else if (invocation.closesWorlds && invocation.emit !== "exe") {
      this.refuse("--closed-world and --library exclude each other");
    } else if (
      invocation.emit === "exe" &&
      (invocation.usesGuardRegions || invocation.hasCompactMemories || invocation.isInterruptible)
    ) {
      const remedy = findFlag(command, "--emit") ? "--emit obj or --emit so" : "--library";
      this.refuse(`--guard-regions, --compact-memories and --interruptible are for libraries: add ${remedy}`);
    }
  }

  /** A value may be attached, as in `-O2` and `--dir=.`, or be the next word. */
  private parseFlag(command: Command, word: string): void {
    const isLong = word.startsWith("--");
    const parts = isLong ? splitOnce(word, "=") : new Pair(word.slice(0, 2), word.length > 2 ? word.slice(2) : null);
    const name = parts.first;
    const attached = parts.second;
    const flag = findFlag(command, name);
    if (!flag) {
      this.refuse(`unknown flag "${isLong ? name : word}"${this.adviseOnFlag(command, splitOnce(word, "=").first)}`);
    } else if (flag.value === "") {
      if (attached === null) this.apply(command, flag, "");
      else this.refuse(`${name} takes no value`);
    } else {
      const value = attached !== null ? attached : this.takeWord();
      if (value !== "") this.apply(command, flag, value);
      else this.refuse(`${name} needs a value: ${name} ${flag.value}`);
    }
  }

  private adviseOnFlag(command: Command, typed: string): string {
    const commands = allCommands(this.isWasi);
    for (let i = 0; i < commands.length; i++) {
      if (findFlag(commands[i], typed)) return ` (it belongs to gyre ${commands[i].name})`;
    }
    let names: string[] = [];
    for (let i = 0; i < command.flags.length; i++) names = names.concat(command.flags[i].names);
    return typed.length > 2 ? suggest(typed, names) : "";
  }

  private apply(command: Command, flag: Flag, value: string): void {
    const invocation = this.invocation;
    switch (flag.id) {
      case FlagId.Output:
        invocation.output = value;
        break;
      case FlagId.Emit:
        invocation.emit = value;
        invocation.choosesEmit = true;
        if (!EMITTED_KINDS.includes(value)) this.refuse(`--emit takes ${EMITTED_KINDS.join(", ")}, not "${value}"`);
        break;
      case FlagId.Target:
        invocation.target = value;
        break;
      case FlagId.Level:
        invocation.optimizationLevel = ["0", "1", "2"].indexOf(value);
        if (invocation.optimizationLevel < 0) this.refuse(`no optimization level "${value}": choose 0, 1 or 2`);
        break;
      case FlagId.Disable:
        invocation.disabled = invocation.disabled.concat(value.split(","));
        break;
      case FlagId.Verify:
        invocation.verify = true;
        break;
      case FlagId.Jobs:
        invocation.jobs = parseInt(value, 10) as i32;
        if (`${invocation.jobs}` !== value || invocation.jobs < 1 || invocation.jobs > MOST_JOBS)
          this.refuse(`--jobs takes a number from 1 to ${MOST_JOBS}, not "${value}"`);
        break;
      case FlagId.Quiet:
        invocation.isQuiet = true;
        break;
      case FlagId.NoCache:
        invocation.usesCache = false;
        break;
      case FlagId.Timings:
        invocation.showsTimings = true;
        break;
      case FlagId.DumpAfter:
        invocation.dumpedPasses = invocation.dumpedPasses.concat(value.split(","));
        break;
      case FlagId.DumpFunction:
        invocation.dumpedFunction = value;
        break;
      case FlagId.Function:
        invocation.explainedFunction = value;
        break;
      case FlagId.ClosedWorld:
        invocation.closesWorlds = true;
        break;
      case FlagId.Library:
        invocation.emit = "so";
        break;
      case FlagId.Timeout:
        invocation.timeoutMilliseconds = parseMilliseconds(value);
        if (invocation.timeoutMilliseconds === 0)
          this.refuse(`--timeout takes a time such as 500ms, 10s, 2m or 1h, not "${value}"`);
        break;
      case FlagId.MaxMemory:
        invocation.maxMemoryBytes = parseBytes(value);
        if (invocation.maxMemoryBytes === 0)
          this.refuse(`--max-memory takes a size such as 65536, 64MiB or 1GiB, not "${value}"`);
        break;
      case FlagId.Prefix:
        invocation.prefix = value;
        break;
      case FlagId.GuardRegions:
        invocation.usesGuardRegions = true;
        break;
      case FlagId.CompactMemories:
        invocation.hasCompactMemories = true;
        break;
      case FlagId.Interruptible:
        invocation.isInterruptible = true;
        break;
      case FlagId.Directory:
      case FlagId.ReadOnlyDirectory: {
        const paths = splitOnce(value, "::");
        const guest = paths.second;
        const isReadOnly = flag.id === FlagId.ReadOnlyDirectory;
        invocation.directories.push(new Grant(paths.first, guest !== null ? guest : value, isReadOnly));
        break;
      }
      case FlagId.Variable:
        invocation.variables.push(splitOnce(value, "="));
        break;
      case FlagId.Preload: {
        const preload = splitOnce(value, "=");
        if (preload.first !== "" && preload.second !== null && preload.second !== "") invocation.preloads.push(preload);
        else this.refuse(`--preload takes NAME=FILE, such as engine=engine.wasm, not "${value}"`);
        break;
      }
      case FlagId.TrustTrees:
        invocation.trustsTrees = true;
        break;
      case FlagId.InheritEnvironment:
        invocation.inheritsEnvironment = true;
        break;
      case FlagId.UnknownImports:
        invocation.trapsUnknownImports = value === "trap";
        if (value !== "trap" && value !== "error") this.refuse(`--unknown-imports takes error or trap, not "${value}"`);
        break;
      case FlagId.Invoke:
        invocation.entry = value;
        break;
      case FlagId.Help:
        invocation.reply = helpFor(command);
        break;
    }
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

function splitOnce(text: string, separator: string): Pair {
  const index = text.indexOf(separator);
  return index < 0 ? new Pair(text, null) : new Pair(text.slice(0, index), text.slice(index + separator.length));
}

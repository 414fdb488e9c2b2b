// The commands and their flags. Parsing and help both read these tables.
//
// This directory is the one source of the command line's grammar and wording: asc compiles it into the WASI command,
// and tsc into the JavaScript hosts. So it keeps to what the two languages share, and imports nothing from outside.

export const enum FlagId {
  Output,
  Emit,
  Target,
  Level,
  Disable,
  Verify,
  Timings,
  Jobs,
  Quiet,
  NoCache,
  DumpAfter,
  DumpFunction,
  Function,
  Directory,
  ReadOnlyDirectory,
  Variable,
  InheritEnvironment,
  TrustTrees,
  UnknownImports,
  Preload,
  Invoke,
  Timeout,
  MaxMemory,
  Prefix,
  GuardRegions,
  CompactMemories,
  Interruptible,
  ClosedWorld,
  Library,
  Help,
}

export class Flag {
  constructor(
    readonly id: FlagId,
    /** The short spelling, if there is one, comes first. */
    readonly names: string[],
    /** What the help calls its value; empty for a switch. */
    readonly value: string,
    readonly help: string,
  ) {}
}

export const enum Operands {
  Input,
  Inputs,
  /** One input and then arguments for the guest, flags among them. */
  InputAndArguments,
}

export class Command {
  name!: string;
  summary!: string;
  usage!: string;
  details!: string;
  example!: string;
  flags!: Flag[];
  operands!: Operands;
  /** It starts a process, which WASI cannot, or needs the text format. */
  needsJavaScript!: boolean;
}

/** `isWasi`: whether this is the WASI command, which has no text parser and cannot know its machine. */
export function allCommands(isWasi: boolean): Command[] {
  const defaultTarget = isWasi ? "x86_64-linux" : "this machine's";
  const output = new Flag(FlagId.Output, ["-o", "--output"], "OUT", "where to write the output");
  const emitHelp = "exe (default); obj or so, each with a C header beside it; or asm, a listing of their code";
  const emit = new Flag(FlagId.Emit, ["--emit"], "KIND", emitHelp);
  const target = new Flag(
    FlagId.Target,
    ["--target"],
    "T",
    `x86_64-linux or aarch64-linux (default: ${defaultTarget})`,
  );
  const level = new Flag(FlagId.Level, ["-O"], "LEVEL", "optimization level: -O0, -O1 or -O2 (default)");
  const disable = new Flag(FlagId.Disable, ["--disable"], "NAME[,NAME]", "switch off optimizations, such as inlining");
  const verify = new Flag(FlagId.Verify, ["--verify"], "", "check the compiler's own work on every function");
  const importsHelp = "error (default), or trap: an imported function that is missing traps when called";
  const imports = new Flag(FlagId.UnknownImports, ["--unknown-imports"], "MODE", importsHelp);
  const preload = new Flag(
    FlagId.Preload,
    ["--preload"],
    "NAME=FILE",
    "link in a module that meets the imports from NAME",
  );
  const invoke = new Flag(FlagId.Invoke, ["--invoke"], "NAME", "call this export with the ARGs, and print its results");
  const timings = new Flag(FlagId.Timings, ["--timings"], "", "print the time that each pass takes to standard error");
  const jobsHelp = isWasi ? "ignored: WASI has one thread" : "compile on N threads (default: all cores, if it pays)";
  const jobs = new Flag(FlagId.Jobs, ["-j", "--jobs"], "N", jobsHelp);
  const quiet = new Flag(FlagId.Quiet, ["-q", "--quiet"], "", "print no progress, summary or advice");
  const noCache = new Flag(FlagId.NoCache, ["--no-cache"], "", "compile afresh, and keep nothing");
  const dumpAfter = new Flag(FlagId.DumpAfter, ["--dump-after"], "PASS[,PASS]", "print a function after these, or all");
  const dumpFunction = new Flag(FlagId.DumpFunction, ["--dump-func"], "NAME|INDEX", "the function to print");
  const explained = new Flag(FlagId.Function, ["--func"], "NAME|INDEX", "the function to explain");
  const kindHelp = "exe for an executable's code; obj, so or asm for a library's (default: exe if IN can be one)";
  const explainedKind = new Flag(FlagId.Emit, ["--emit"], "KIND", kindHelp);
  const closed = new Flag(FlagId.ClosedWorld, ["--closed-world"], "", "compile unlinked modules as for an executable");
  const library = new Flag(FlagId.Library, ["--library"], "", "compile the modules as for a library");
  const prefix = new Flag(FlagId.Prefix, ["--prefix"], "NAME", "what a library's symbols start with (default: guest)");
  const trust = new Flag(FlagId.TrustTrees, ["--trust-trees"], "", "accept a unit of trees, which has no sandbox");
  const help = new Flag(FlagId.Help, ["-h", "--help"], "", "show this help");
  const aboutInput = `IN is a binary module${isWasi ? "" : ", .wat text"}, or - for standard input.`;
  return [
    {
      name: "build",
      summary: "Compile a module to a static Linux executable or a library",
      usage: "IN -o OUT [FLAG...]",
      details: `${aboutInput}\nThe executable reaches only the directories and variables granted here.`,
      example: "python.wasm -o python --dir . && ./python script.py",
      flags: [output, emit, target, level, disable, verify, jobs, quiet, timings, dumpAfter, dumpFunction]
        .concat(grantFlags())
        .concat(limitFlags())
        .concat([preload, imports, trust, prefix])
        .concat(checkFlags())
        .concat([help]),
      operands: Operands.Input,
      needsJavaScript: false,
    },
    {
      name: "run",
      summary: "Compile a WASI program and run it",
      usage: "[FLAG...] IN [ARG...]",
      details: `${aboutInput}\nEverything after IN goes to the guest, and its exit code comes back.`,
      example: "--dir . --env HOME python.wasm script.py",
      flags: [target, level, disable, verify, jobs, quiet, noCache, timings]
        .concat(grantFlags())
        .concat(limitFlags())
        .concat([preload, imports, trust, invoke, help]),
      operands: Operands.InputAndArguments,
      needsJavaScript: true,
    },
    {
      name: "check",
      summary: "Validate a module without compiling it",
      usage: "IN",
      details: `${aboutInput}\nPrints nothing if it is valid, even if it needs a feature that cannot be built.`,
      example: "app.wasm",
      flags: [help],
      operands: Operands.Input,
      needsJavaScript: false,
    },
    {
      name: "explain",
      summary: "Write a page that shows what the compiler does with one function",
      usage: "IN --func NAME|INDEX -o OUT.html [FLAG...]",
      details: `${aboutInput}\nThe page holds the source, the graph after each pass, the allocation and the code.`,
      example: "python.wasm --func list_sort_impl -o sort.html",
      flags: [explained, output, explainedKind, target, level, disable, verify, quiet, preload, imports]
        .concat(checkFlags())
        .concat([help]),
      operands: Operands.Input,
      needsJavaScript: true,
    },
    {
      name: "wast",
      summary: "Run the specification's test scripts as native code",
      usage: "[FLAG...] FILE...",
      details: "Counts assertions, and skips only those that need a feature that Gyre refuses.",
      example: "-O0 testsuite/*.wast",
      flags: [target, level, disable, verify, closed, library].concat(checkFlags()).concat([help]),
      operands: Operands.Inputs,
      needsJavaScript: true,
    },
  ];
}

function grantFlags(): Flag[] {
  const directoryHelp = "let the guest reach a directory; a relative one is resolved at launch";
  const variableHelp = "give the guest a variable; with no value, it is read at launch";
  return [
    new Flag(FlagId.Directory, ["--dir"], "HOST[::GUEST]", directoryHelp),
    new Flag(FlagId.ReadOnlyDirectory, ["--read-only-dir"], "HOST[::GUEST]", "the same, for reading alone"),
    new Flag(FlagId.Variable, ["--env"], "NAME[=VALUE]", variableHelp),
    new Flag(FlagId.InheritEnvironment, ["--inherit-env"], "", "give the guest the whole environment at launch"),
  ];
}

function limitFlags(): Flag[] {
  return [
    new Flag(FlagId.Timeout, ["--timeout"], "TIME", "stop an executable after so long, such as 500ms, 10s or 2m"),
    new Flag(FlagId.MaxMemory, ["--max-memory"], "SIZE", "limit an executable's memories and tables, such as 64MiB"),
  ];
}

function checkFlags(): Flag[] {
  return [
    new Flag(FlagId.GuardRegions, ["--guard-regions"], "", "let a library use a signal handler, not bounds checks"),
    new Flag(
      FlagId.CompactMemories,
      ["--compact-memories"],
      "",
      "let a library reserve less address space, and run slower",
    ),
    new Flag(FlagId.Interruptible, ["--interruptible"], "", "let a library's host interrupt it, or set a timeout"),
  ];
}

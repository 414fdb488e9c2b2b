// The one table of flags and options. Parsing, help, the library's options and their type, and the calls that hand
// either to the compiler all follow from it. A new option of an existing `Kind` takes a row here, a setter in
// wit/gyre.wit, and the same setter in model/options.ts.
//
// This directory is the one source of the command line's grammar and wording: asc compiles it into the WASI command,
// and tsc into the JavaScript hosts. So it keeps to what the two languages share, and imports only support/text/.

/** How a value is written: settings.ts reads a flag's, and host/option-values.ts has the library's. */
export enum Kind {
  Switch,
  /** A switch that gives up some of the sandbox. */
  Consent,
  Text,
  Names,
  Emit,
  Level,
  Jobs,
  Time,
  Size,
  ImportMode,
  Directories,
  Embedded,
  Variables,
  Networks,
  Modules,
  /** The setter takes a file's content. */
  File,
  Entry,
  OsrEntries,
}

export class Flag {
  /** The short one, if there is one, comes first. */
  readonly names: string[];
  /** What the help calls its value; empty if it takes none. */
  readonly value: string;
  /** The library's name for it, and the method of the WIT's `options`. Empty if it concerns the command line alone. */
  option: string = "";
  setter: string = "";
  /** The value that a flag which takes none stands for. */
  impliedValue: string = "";

  constructor(
    readonly spelling: string,
    readonly kind: Kind,
    readonly commands: string[],
    readonly help: string,
  ) {
    const words = spelling.split(", ").join(" ").split(" ");
    const names = words.filter((word: string): boolean => word.charAt(0) === "-");
    this.names = names;
    this.value = words.slice(names.length).join(" ");
  }

  sets(option: string, setter: string, impliedValue: string = ""): Flag {
    this.option = option;
    this.setter = setter;
    this.impliedValue = impliedValue;
    return this;
  }
}

function flag(spelling: string, kind: Kind, commands: string, help: string): Flag {
  return new Flag(spelling, kind, commands.split(" "), help);
}

/** In the order of the help. `isWasi`: whether this is the WASI command, which cannot know its machine. */
export function allFlags(isWasi: boolean, targets: string[]): Flag[] {
  const compiling = "build run explain wast";
  const libraries = "build explain wast";
  const targetHelp = `${targets.join(", ")} (default: ${isWasi ? targets[0] : "this machine's"})`;
  const jobsHelp = isWasi ? "ignored: WASI has one thread" : "compile on N threads (default: all cores, if it pays)";
  // biome-ignore format: a row for each flag, and under it the option that it sets
  return [
    flag("--func NAME|INDEX", Kind.Text, "explain", "the function to explain"),
    flag("-o, --output OUT", Kind.Text, "build", "where to write the output; for Windows, a name with no extension gets .exe, .obj or .dll"),
    flag("-o, --output OUT", Kind.Text, "explain", "where to write the page"),
    flag("--emit KIND", Kind.Emit, "build", "exe (default); obj or so (for Windows a DLL), each with a C header beside it; or asm, a listing of their code")
      .sets("emit", "setEmit"),
    flag("--emit KIND", Kind.Emit, "explain", "exe for an executable's code; obj, so or asm for a library's (default: exe if IN can be one)")
      .sets("emit", "setEmit"),
    flag("--target T", Kind.Text, compiling, targets.length > 0 ? targetHelp : "the platform to compile for")
      .sets("target", "setTarget"),
    flag("-O LEVEL", Kind.Level, compiling, "optimization level: -O0, -O1 or -O2 (default)")
      .sets("optimizationLevel", "setOptimizationLevel"),
    flag("--disable NAME[,NAME]", Kind.Names, compiling, "switch off optimizations, such as inlining")
      .sets("disable", "disableOptimization"),
    flag("--verify", Kind.Switch, compiling, "check the compiler's own work on every function")
      .sets("verify", "setVerification"),
    flag("--strip", Kind.Switch, "build run", "leave out names, symbols and source lines")
      .sets("strip", "setStrip"),
    flag("--profile-generate FILE", Kind.Text, "build run", "make an executable that adds its counts to FILE when it ends")
      .sets("profileGenerate", "setProfileGenerate"),
    flag("--profile-use FILE", Kind.File, "build run explain", "let those counts guide the build")
      .sets("profileUse", "setProfileUse"),
    flag("-j, --jobs N", Kind.Jobs, "build run", jobsHelp),
    flag("-q, --quiet", Kind.Switch, "build run explain", "print no progress, summary or advice"),
    flag("--json", Kind.Switch, "inspect", "print JSON"),
    flag("--no-cache", Kind.Switch, "run", "compile afresh, and keep nothing"),
    flag("--timings", Kind.Switch, "build run", "print the time that each pass takes to standard error"),
    flag("--dump-after PASS[,PASS]", Kind.Names, "build", "print a function after these, or all"),
    flag("--dump-func NAME|INDEX", Kind.Text, "build", "the function to print"),
    flag("--dir HOST[::GUEST]", Kind.Directories, "build run", "let the guest reach a directory; a relative one is resolved at launch")
      .sets("directories", "addDirectory"),
    flag("--read-only-dir HOST[::GUEST]", Kind.Directories, "build run", "the same, for reading alone")
      .sets("directories", "addReadOnlyDirectory"),
    flag("--embed-dir HOST[::GUEST]", Kind.Embedded, "build run", "copy a directory into the output, where the guest can read it")
      .sets("embed", "embedDirectory"),
    flag("--env NAME[=VALUE]", Kind.Variables, "build run", "give the guest a variable; with no value, it is read at launch")
      .sets("env", "addVariable"),
    flag("--inherit-env", Kind.Switch, "build run", "give the guest the whole environment at launch")
      .sets("inheritEnv", "setInheritEnvironment"),
    flag("--net ADDRESS[/BITS][:PORT]", Kind.Networks, "build run", "let a component use these addresses, such as 127.0.0.1 or 10.0.0.0/8:443")
      .sets("networks", "addNetwork"),
    flag("--inherit-network", Kind.Switch, "build run", "let a component use every address, and look up names")
      .sets("inheritNetwork", "setInheritNetwork"),
    flag("--timeout TIME", Kind.Time, "build run", "stop an executable after so long, such as 500ms, 10s or 2m")
      .sets("timeoutMilliseconds", "setTimeout"),
    flag("--max-memory SIZE", Kind.Size, "build run", "limit an executable's memories, tables and objects, such as 64MiB")
      .sets("maxMemoryBytes", "setMaxMemory"),
    flag("--no-wall", Kind.Consent, "build run", "leave out an executable's seccomp filter and Landlock rules")
      .sets("noWall", "setNoWall"),
    flag("--preload NAME=FILE", Kind.Modules, "build run explain", "link in a module that meets the imports from NAME")
      .sets("preload", "addPreload"),
    flag("--unknown-imports MODE", Kind.ImportMode, "build run explain", "error (default), or trap: an imported function that is missing traps when called")
      .sets("unknownImports", "setTrapUnknownImports"),
    flag("--trust-trees", Kind.Consent, "build run", "accept a unit of trees, which has no sandbox")
      .sets("trustTrees", "setTrustTrees"),
    flag("--invoke NAME", Kind.Entry, "run", "call this export with the ARGs, or a component's as in 'f(1, 2)', and print its results")
      .sets("invoke", "setEntry"),
    flag("--prefix NAME", Kind.Text, "build", "what a library's symbols start with (default: guest)")
      .sets("prefix", "setPrefix"),
    flag("--closed-world", Kind.Switch, "wast", "compile unlinked modules as for an executable"),
    flag("--library", Kind.Emit, "wast", "compile the modules as for a library")
      .sets("emit", "setEmit", "so"),
    flag("--gc-stress", Kind.Switch, "build run wast", "collect garbage and move objects at every allocation, for testing")
      .sets("gcStress", "setGcStress"),
    flag("--guard-regions", Kind.Switch, libraries, "let a library use a signal handler, not bounds checks")
      .sets("guardRegions", "setGuardRegions"),
    flag("--compact-memories", Kind.Switch, libraries, "let a library reserve less address space, and run slower")
      .sets("compactMemories", "setCompactMemories"),
    flag("--interruptible", Kind.Switch, libraries, "let a library's host interrupt it, or set a timeout")
      .sets("interruptible", "setInterruptible"),
    flag("", Kind.OsrEntries, "", "More exports for a library. Each runs the rest of a function from one of its loops.")
      .sets("osrEntries", "addOsrEntry"),
    flag("", Kind.Text, "", "The name of the file that a DLL will have, by which programs ask for it. The default is the prefix and `.dll`.")
      .sets("dllName", "setDllName"),
    flag("-h, --help", Kind.Switch, `check ${compiling} inspect completion`, "show this help"),
  ];
}

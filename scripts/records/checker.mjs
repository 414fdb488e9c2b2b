// Type-checks the runtime with TypeScript, whose types then tell which record each expression is.

import { posix } from "node:path";
import ts from "typescript";
import { fromRoot, withinRoot } from "../files.mjs";
import { ACCESSORS, INTRINSICS, Layouts, RecordError } from "./layout.mjs";
import { Lowering } from "./lowering.mjs";

const DECLARATIONS = ["node_modules/assemblyscript/std/assembly/index.d.ts", "assembly/runtime/shared-references.d.ts"];

/** @type {ts.CompilerOptions} */
const OPTIONS = {
  strict: true,
  strictPropertyInitialization: false,
  experimentalDecorators: true,
  noLib: true,
  types: [],
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
};

/**
 * @param {string[]} entries
 * @param {(path: string) => string | null} read By paths from the project's root.
 * @param {new (message: string) => Error} Refusal
 * @returns {(path: string) => string | undefined} Gives a file as asc is to read it.
 */
export function loadRuntime(entries, read, Refusal) {
  const host = ts.createCompilerHost(OPTIONS, true);
  host.readFile = (path) => read(withinRoot(path)) ?? undefined;
  const roots = [...entries, "assembly/runtime/support/accessors.ts", ...DECLARATIONS];
  const program = ts.createProgram(
    roots.map((path) => fromRoot(path)),
    OPTIONS,
    host,
  );
  const lowering = new Lowering(new Layouts(program.getTypeChecker()));
  return (path) => {
    const file = program.getSourceFile(fromRoot(path));
    if (!file) return undefined;
    const [problem] = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    try {
      if (problem)
        throw new RecordError(file, ts.flattenDiagnosticMessageText(problem.messageText, "\n"), problem.start);
      return withImports(path, lowering.lower(file));
    } catch (error) {
      throw error instanceof RecordError ? new Refusal(error.message) : error;
    }
  };
}

/** They go last, so that lines keep their numbers. @param {string} path @param {string} text @returns {string} */
function withImports(path, text) {
  const runtime = `./${posix.relative(posix.dirname(`/${path}`), "/assembly/runtime") || "."}`;
  const imports = {
    [ACCESSORS]: `import * as ${ACCESSORS} from "${runtime}/support/accessors";`,
    [INTRINSICS]: `import * as ${INTRINSICS} from "${runtime}/intrinsics";`,
  };
  return [text, ...Object.entries(imports).flatMap(([name, line]) => (text.includes(name) ? [line] : []))].join("\n");
}

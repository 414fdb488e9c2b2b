// The files that `build` writes.

/** What `--emit` takes. */
export const EMITTED_KINDS: string[] = ["exe", "obj", "so", "asm"];
/** In the same order. */
const WINDOWS_EXTENSIONS: string[] = [".exe", ".obj", ".dll", ""];

/** Takes any spelling of a target. */
export function isWindows(target: string): boolean {
  return target.indexOf("-windows") >= 0;
}

/** Windows starts a program only if its name says that it is one. */
export function executableExtension(target: string): string {
  return isWindows(target) ? WINDOWS_EXTENSIONS[0] : "";
}

/** These are not opened: behind them may be a socket, or a file that its owner holds open or appends to. */
export function isStandardOutput(path: string): boolean {
  return path === "-" || path === "/dev/stdout" || path === "/dev/fd/1" || path === "/proc/self/fd/1";
}

/** A file's name, without its directories, in either system's spelling. */
export function fileNameOf(path: string): string {
  const parts = path.split("\\").join("/").split("/");
  return parts[parts.length - 1];
}

function withoutExtension(path: string): string {
  const name = fileNameOf(path);
  const dot = name.lastIndexOf(".");
  return dot > 0 ? path.slice(0, path.length - name.length + dot) : path;
}

/** For Windows, an output with no extension gets the one that its kind has there. */
export function completeOutput(output: string, kind: string, target: string): string {
  const isComplete = !isWindows(target) || withoutExtension(output) !== output;
  return isComplete ? output : output + WINDOWS_EXTENSIONS[EMITTED_KINDS.indexOf(kind)];
}

/** Where the header of an object or a shared library goes: `.h` takes the place of the last extension. Else empty. */
export function headerPathOf(output: string, kind: string): string {
  return kind === "obj" || kind === "so" ? `${withoutExtension(output)}.h` : "";
}

/** Likewise for a DLL's import library. */
export function importLibraryPathOf(output: string, kind: string, target: string): string {
  return kind === "so" && isWindows(target) ? `${withoutExtension(output)}.lib` : "";
}

/** What is wrong with the output's name if a file that goes beside it would have that too. Else empty. */
export function clashOf(output: string, kind: string, target: string): string {
  // Windows ignores the case of names.
  const name = isWindows(target) ? output.toLowerCase() : output;
  const isHeader = name === headerPathOf(name, kind);
  if (!isHeader && name !== importLibraryPathOf(name, kind, target)) return "";
  return `the ${isHeader ? "header" : "import library"} would replace ${output}: give the output another extension`;
}

// The files that `build` writes.

/** What `--emit` takes. */
export const EMITTED_KINDS: string[] = ["exe", "obj", "so", "asm"];

/** Takes any spelling of a target. */
export function isWindows(target: string): boolean {
  return target.indexOf("-windows") >= 0;
}

/** Windows starts a program only if its name says that it is one. */
export function executableExtension(target: string): string {
  return isWindows(target) ? ".exe" : "";
}

/** These are not opened: behind them may be a socket, or a file that its owner holds open or appends to. */
export function isStandardOutput(path: string): boolean {
  return path === "-" || path === "/dev/stdout" || path === "/dev/fd/1" || path === "/proc/self/fd/1";
}

/** Where the header of an object or a shared library goes: `.h` takes the place of the last extension. Else empty. */
export function headerPathOf(output: string, kind: string): string {
  if (kind !== "obj" && kind !== "so") return "";
  const dot = output.lastIndexOf(".");
  return `${dot > output.lastIndexOf("/") + 1 ? output.slice(0, dot) : output}.h`;
}

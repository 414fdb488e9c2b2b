// The files that `build` writes.

/** What `--emit` takes. */
export const EMITTED_KINDS: string[] = ["exe", "obj", "so", "asm"];

/** Where the header of an object or a shared library goes: `.h` takes the place of the last extension. Else empty. */
export function headerPathOf(output: string, kind: string): string {
  if (kind !== "obj" && kind !== "so") return "";
  const dot = output.lastIndexOf(".");
  return `${dot > output.lastIndexOf("/") + 1 ? output.slice(0, dot) : output}.h`;
}

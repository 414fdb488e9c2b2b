// The debug build's `abort`. A component with no imports cannot print, so a failed assertion leaves its place here,
// where the host looks after the trap.

let report: string = "";

export function recordAbort(message: string | null, file: string | null, line: u32, column: u32): void {
  report = `${message ? message : "assertion failed"} at ${file ? file : "?"}:${line}:${column}`;
  unreachable();
}

/** The address of the report in UTF-8, ended by a zero byte. */
export function abortReport(): ArrayBuffer {
  return String.UTF8.encode(report, true);
}

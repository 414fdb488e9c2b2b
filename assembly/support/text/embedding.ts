// The limits on embedded files. A command line checks them too, so that it need not read all of a directory to refuse it.

export const MOST_EMBEDDED_BYTES: i32 = 1 << 30;
export const MOST_EMBEDDED_ENTRIES: i32 = 1_000_000;

export const TOO_MANY_BYTES: string = "the embedded files would take more than the limit of 1 GiB; leave some out";
export const TOO_MANY_ENTRIES: string =
  "more than the limit of 1,000,000 files, directories and links would be embedded; leave some out";

export function embeddingProblem(path: string, problem: string): string {
  return `cannot embed ${path}: ${problem}`;
}

/** The names of the targets, which the build takes from the compiler. */
export const TARGETS: string[];

/** A step failed and the message says why; a stack would add nothing. */
export class BuildError extends Error {}

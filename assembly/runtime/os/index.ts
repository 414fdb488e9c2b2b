// All that the runtime asks of an operating system, in the terms of types.ts. The build compiles the runtime once for each
// system's folder, which it puts in the place of the one below. Each has the same exports, whether by system calls or by
// imported functions, and imports nothing of the runtime but its support.
// A handler for faults, alarms or ticks takes `(event, details, registers)`, which only these functions can read.

export * from "./linux/index";

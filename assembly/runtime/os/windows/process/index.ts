// What a process is given and can ask for: arguments, variables, clocks, random bytes, and waits on a word.

export { ClockSource, clockResolution, readClock, Timespec, timeAfter } from "./clocks";
export { sleepUntil, sleepWhile, wakeOne, yieldProcessor } from "./futex";
export { argumentsOf, Launch, readLaunch, variablesOf } from "./launch";
export { fillRandom } from "./random";
export { respellVariables } from "./variable-names";

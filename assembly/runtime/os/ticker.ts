// What only the Node bridge asks of an operating system. It is apart from index.ts since it needs a C library.

export { createTicker, deleteTicker, ownerOfTick, regainMemoryRights, startTicker } from "./linux/ticker";

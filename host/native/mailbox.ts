// The layout of the mapping that a thread shares with the bridge, as assembly/runtime/bridge/mailbox.ts gives it.

/** The mailbox and the guests' stack. */
export const STACK_BYTES: number = 256 << 20;
export const MOST_TICKETS: number = 1 << 24;
export const MOST_HOLDINGS: number = 1 << 20;
export const TICKETS_OFFSET: number = STACK_BYTES;
export const HOLDINGS_OFFSET: number = TICKETS_OFFSET + MOST_TICKETS * Int32Array.BYTES_PER_ELEMENT;

// Indices of 64-bit floats.
export const CODE = 0;
export const ARGUMENT = 1;
export const RESULT = 7;
export const STACK_ADDRESS = 8;
export const CALLBACK_ADDRESS = 9;
export const STORE = 10;
export const MAY_STOP = 11;

// Indices of 32-bit integers.
export const STATUS = 24;
export const TOP = 26;
export const DEPTH = 28;
export const CALLBACK_ID = 30;
export const CALLBACK_CELLS = 32;
export const TICKET_COUNT = 34;
export const HOLDING_COUNT = 36;
export const CHOSEN_LEVEL = 38;

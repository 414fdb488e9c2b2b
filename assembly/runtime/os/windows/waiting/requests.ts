// What a wait is asked about one handle, and what it has found.

import { Handle, Readiness } from "../../types";

// Bits of a request.
export const READABLE: u16 = 1;
export const WRITABLE: u16 = 2;
/** Only ever found. It counts as both of the others. */
export const HUNG_UP: u16 = 4;

@unmanaged
export class WaitRequest {
  handle!: Handle;
  wanted!: u16;
  found!: u16;
}

export function prepareWait(request: WaitRequest, handle: Handle, isWrite: bool): void {
  request.handle = handle;
  request.wanted = isWrite ? WRITABLE : READABLE;
  request.found = 0;
}

export function readinessOf(request: WaitRequest): Readiness {
  if (request.found & HUNG_UP) return Readiness.HungUp;
  return request.found !== 0 ? Readiness.Ready : Readiness.Waiting;
}

export function requestedHandle(request: WaitRequest): Handle {
  return request.handle;
}

/** Lets one request wait for both reading and writing. */
export function addInterest(request: WaitRequest, isWrite: bool): void {
  request.wanted |= isWrite ? WRITABLE : READABLE;
}

/** Whether the last wait found that such a transfer would not wait, if only because it would fail. */
export function isReadyFor(request: WaitRequest, isWrite: bool): bool {
  return (request.found & (HUNG_UP | (isWrite ? WRITABLE : READABLE))) !== 0;
}

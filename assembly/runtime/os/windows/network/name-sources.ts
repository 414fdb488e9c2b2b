// Where the system keeps what it knows of hosts' names. An executable can open those at any time, so each lookup reads them
// as they are then, and nothing is held open.

@unmanaged
export class NameSources {}

/** @inline */
export function openNameSources(_sources: NameSources): void {}

/** @inline */
export function closeNameSources(_sources: NameSources): void {}

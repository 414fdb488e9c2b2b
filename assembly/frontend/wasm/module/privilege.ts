// What the code that Gyre writes for a component's canonical ABI may do, and a guest's may not. It imports a function
// for each, and the front end builds a call of one in place. No guest's index can be renumbered to such an import.

export const enum PrivilegeKind {
  /** Calls the `RuntimeFunction` that the operand names. */
  CallRuntime,
  InstanceAddress,
  /** The address of the memory whose index the operand is. */
  MemoryAddress,
  /** These access so many bytes as the operand says, at any address. */
  Load,
  Store,
  /** Takes a C function's address, a `void *` and further arguments. Calls it with the instance between the last two. */
  CallEmbedder,
  /** An import that cannot be met. Its thunk traps. */
  None,
}

export class Privilege {
  constructor(
    readonly kind: PrivilegeKind,
    public operand: i32,
  ) {}
}

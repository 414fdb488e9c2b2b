// The tables of handles, one for each component instance. `resourceType` is a number from 1 on that the compiler has
// given to each. As the canonical ABI demands, the index that was freed last is the next to be used.

import { NOTHING_TO_DESTROY, Violation } from "../../model/abi/component";
import { Items } from "../../model/abi/record";
import { confine } from "../intrinsics";
import { allocate, charge } from "../store/allocation";
import { moveBytes } from "../support/bytes";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { ComponentState, componentAllocate, Handle, HandleTable, Loan, violate } from "./state";

const MOST_HANDLES: u32 = (1 << 28) - 1;
const FIRST_CAPACITY: u32 = 16;

export function componentAddOwned(representation: u32, state: ComponentState, owner: u32, resourceType: u32): u32 {
  const table = state.tables[owner];
  let index = table.lastFreed as u32;
  if (index !== 0) {
    table.lastFreed = table.handles[index].representation;
  } else {
    index = table.highestIndex + 1;
    if (index >= table.capacity) grow(state, table);
    table.highestIndex = index;
  }
  const handle = table.handles[index];
  handle.borrower = null;
  handle.resourceType = resourceType;
  handle.representation = representation;
  return index;
}

/** The outgrown entries stay with the store. They add up to less than the new ones. */
function grow(state: ComponentState, table: HandleTable): void {
  const store = state.instance.context.store;
  const capacity = max(2 * table.capacity, FIRST_CAPACITY);
  const bytes = (capacity as u64) * sizeOf<Handle>();
  if (table.capacity > MOST_HANDLES || !charge(store, bytes)) violate(state, Violation.OutOfRoom);
  const handles = allocate(store, bytes);
  moveBytes(handles, addressOf(table.handles), (table.capacity as u64) * sizeOf<Handle>());
  table.handles = recordAt<Items<Handle>>(handles);
  table.capacity = capacity;
}

/** For the callee of the innermost scope. */
export function componentAddBorrowed(representation: u32, state: ComponentState, owner: u32, resourceType: u32): u32 {
  const index = componentAddOwned(representation, state, owner, resourceType);
  const scope = state.scope!;
  const handle = state.tables[owner].handles[index];
  handle.borrower = scope;
  scope.borrowCount++;
  return index;
}

function find(index: u32, state: ComponentState, owner: u32, resourceType: u32): Handle {
  const table = state.tables[owner];
  if (index === 0 || index > table.highestIndex) violate(state, Violation.UnknownHandle);
  const handle = table.handles[confine(index, table.capacity)];
  if (handle.resourceType !== resourceType)
    violate(state, handle.resourceType === 0 ? Violation.UnknownHandle : Violation.WrongResource);
  return handle;
}

export function componentRepresentation(index: u32, state: ComponentState, owner: u32, resourceType: u32): u32 {
  return find(index, state, owner, resourceType).representation;
}

/** The handle cannot be removed until the innermost scope ends. */
export function componentLend(index: u32, state: ComponentState, owner: u32, resourceType: u32): u32 {
  const handle = find(index, state, owner, resourceType);
  const loan = recordAt<Loan>(componentAllocate(state, sizeOf<Loan>()));
  const scope = state.scope!;
  loan.previous = scope.newestLoan;
  loan.table = state.tables[owner];
  loan.index = index;
  scope.newestLoan = loan;
  handle.loanCount++;
  return handle.representation;
}

export function componentTake(index: u32, state: ComponentState, owner: u32, resourceType: u32): u32 {
  const representation = componentDrop(index, state, owner, resourceType);
  if (representation === NOTHING_TO_DESTROY) violate(state, Violation.HandleIsBorrowed);
  return representation as u32;
}

/** Gives the representation of an owned handle. */
export function componentDrop(index: u32, state: ComponentState, owner: u32, resourceType: u32): i64 {
  const table = state.tables[owner];
  const handle = find(index, state, owner, resourceType);
  if (handle.loanCount !== 0) violate(state, Violation.HandleIsLent);
  const representation = handle.representation;
  handle.resourceType = 0;
  handle.representation = table.lastFreed as u32;
  table.lastFreed = index;
  const borrower = handle.borrower;
  if (borrower === null) return representation as i64;
  borrower.borrowCount--;
  return NOTHING_TO_DESTROY;
}

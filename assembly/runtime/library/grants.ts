// Gives a library's instance the streams, directories, arguments and variables that its host grants. All are copied.

import { SuppliedDirectory, SuppliedGrants } from "../../abi/embedding";
import { DirectoryGrant } from "../../abi/grants";
import { LIST_LENGTH_OFFSET } from "../../abi/reference";
import { Trap } from "../../abi/trap";
import { addName, addText, fail, leaveWithFailure } from "../failure";
import { contextOf } from "../instance";
import { Address, copyForward, load32, load64, store32, store64 } from "../intrinsics";
import { STANDARD_ERROR, STANDARD_INPUT } from "../linux";
import { follow, lengthOf } from "../records";
import { allocate } from "../store";
import { textLength } from "../text";
import { isOpen } from "../wasi/kernel";
import { createState, describeDirectoryError, grantStream, preopen } from "../wasi/setup";
import { State } from "../wasi/state";

export function attachSuppliedGrants(instance: Address, grants: Address): void {
  const store = contextOf(instance);
  const state = createState(instance, 0);
  store64(
    state + offsetof<State>("argumentList"),
    copyList(store, load64(grants + offsetof<SuppliedGrants>("argumentList"))),
  );
  store64(
    state + offsetof<State>("environmentList"),
    copyList(store, load64(grants + offsetof<SuppliedGrants>("environmentList"))),
  );

  const streams = load64(grants + offsetof<SuppliedGrants>("streams"));
  for (let number = STANDARD_INPUT; number <= STANDARD_ERROR; number++) {
    const host = streams === 0 ? number : (load32(streams + number * 4) as i32);
    // The number of a closed one would go to the next file that the host opens.
    if (isOpen(host)) grantStream(instance, number, host);
  }
  store64(state + offsetof<State>("firstCandidate"), STANDARD_ERROR + 1);

  const directories = load64(grants + offsetof<SuppliedGrants>("directories"));
  for (let i: u64 = 0; i < load64(grants + offsetof<SuppliedGrants>("directoryCount")); i++) {
    grantDirectory(instance, directories + i * offsetof<SuppliedDirectory>());
  }
}

/** Of strings, up to a 0. No list is an empty one. */
function copyList(store: Address, list: Address): Address {
  let count: u64 = 0;
  while (list !== 0 && load64(list + count * 8) !== 0) count++;
  const copy = allocate(store, (count + 1) * 8);
  for (let i: u64 = 0; i < count; i++) {
    const length = textLength(load64(list + i * 8));
    store64(copy + i * 8, allocate(store, length + 1));
    copyForward(load64(copy + i * 8), load64(list + i * 8), length);
  }
  return copy;
}

function grantDirectory(instance: Address, directory: Address): void {
  const store = contextOf(instance);
  const hostPath = load64(directory + offsetof<SuppliedDirectory>("hostPath"));
  const named = load64(directory + offsetof<SuppliedDirectory>("guestPath"));
  const guestPath = named !== 0 ? named : hostPath;
  const grant = allocate(store, offsetof<DirectoryGrant>() + textLength(hostPath) + textLength(guestPath) + 2);
  const path = grant + offsetof<DirectoryGrant>("hostPath");
  const rest = copyText(path, grant + offsetof<DirectoryGrant>(), hostPath);
  copyText(grant + offsetof<DirectoryGrant>("guestPath"), rest, guestPath);
  store64(
    grant + offsetof<DirectoryGrant>("isReadOnly"),
    load32(directory + offsetof<SuppliedDirectory>("isReadOnly")),
  );
  const result = preopen(instance, grant);
  if (result >= 0) return;
  fail(store, Trap.BadArgument, "the directory ");
  addName(store, follow(path), lengthOf(path));
  addText(store, " ");
  addText(store, describeDirectoryError(result));
  leaveWithFailure(store, Trap.BadArgument);
}

/** Makes the `Text` at `field` a copy at `target`, and returns where that ends. */
function copyText(field: Address, target: Address, source: Address): Address {
  const length = textLength(source);
  copyForward(target, source, length);
  store32(field, (target - field) as u32);
  store32(field + LIST_LENGTH_OFFSET, length as u32);
  return target + length + 1;
}

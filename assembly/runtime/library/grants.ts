// Gives a library's instance the streams, directories, arguments and variables that its host grants. All are copied.

import { SuppliedDirectory, SuppliedGrants } from "../../model/abi/embedding";
import { DirectoryGrant, PathStyle } from "../../model/abi/grants";
import { LIST_LENGTH_OFFSET } from "../../model/abi/reference";
import { Trap } from "../../model/abi/trap";
import { addName, addText, fail, leaveWithFailure } from "../failure";
import { contextOf } from "../instance";
import { Address, copyForward, load8, load32, load64, store32, store64 } from "../intrinsics";
import { STANDARD_ERROR, STANDARD_INPUT } from "../linux";
import { pathStyle } from "../program";
import { follow, lengthOf } from "../records";
import { allocate } from "../store";
import { countTexts, textLength } from "../text";
import {
  copyText,
  createState,
  describeDirectoryError,
  entryForPwd,
  grantStream,
  preopen,
  roundOf,
} from "../wasi/granting";
import { firstMount, Naming, nameOfMount, namingOf, nextMount } from "../wasi/mounts";
import { State } from "../wasi/state";
import { mountGrants } from "../wasi/working-directory";

export function attachSuppliedGrants(instance: Address, grants: Address): void {
  const store = contextOf(instance);
  const state = createState(instance);
  const variables = copyList(store, load64(grants + offsetof<SuppliedGrants>("environmentList")));
  store64(
    state + offsetof<State>("argumentList"),
    copyList(store, load64(grants + offsetof<SuppliedGrants>("argumentList"))),
  );
  store64(state + offsetof<State>("environmentList"), variables);

  const streams = load64(grants + offsetof<SuppliedGrants>("streams"));
  // A closed one is left out: its number would go to the next file that the host opens.
  for (let number = STANDARD_INPUT; number <= STANDARD_ERROR; number++) {
    grantStream(instance, number, streams === 0 ? number : (load32(streams + number * 4) as i32));
  }

  const directories = load64(grants + offsetof<SuppliedGrants>("directories"));
  const count = load64(grants + offsetof<SuppliedGrants>("directoryCount"));
  for (let round = 0; round < 2; round++) {
    for (let i: u64 = 0; i < count; i++) {
      const grant = copyGrant(store, directories + i * offsetof<SuppliedDirectory>());
      if (roundOf(grant) === round) grantDirectory(instance, grant);
    }
  }
  const pwd = mountGrants(instance, count as u32, variables);
  if (load64(entryForPwd(variables)) === 0) store64(entryForPwd(variables), pwd);
  if (pathStyle() === PathStyle.Blurred && load64(state + offsetof<State>("workingDirectory")) !== 0)
    refuseRoot(instance);
}

/** Of strings, up to a 0, with room for one more. No list is an empty one. */
function copyList(store: Address, list: Address): Address {
  const count = list === 0 ? 0 : countTexts(list);
  const copy = allocate(store, (count + 2) * 8);
  for (let i: u64 = 0; i < count; i++) store64(copy + i * 8, copyText(store, load64(list + i * 8)));
  return copy;
}

function copyGrant(store: Address, directory: Address): Address {
  const hostPath = load64(directory + offsetof<SuppliedDirectory>("hostPath"));
  const named = load64(directory + offsetof<SuppliedDirectory>("guestPath"));
  const guestPath = named !== 0 ? named : hostPath;
  const grant = allocate(store, offsetof<DirectoryGrant>() + textLength(hostPath) + textLength(guestPath) + 2);
  const rest = fillText(grant + offsetof<DirectoryGrant>("hostPath"), grant + offsetof<DirectoryGrant>(), hostPath);
  fillText(grant + offsetof<DirectoryGrant>("guestPath"), rest, guestPath);
  store64(
    grant + offsetof<DirectoryGrant>("isReadOnly"),
    load32(directory + offsetof<SuppliedDirectory>("isReadOnly")),
  );
  return grant;
}

function grantDirectory(instance: Address, grant: Address): void {
  const result = preopen(instance, grant);
  if (result >= 0) return;
  const store = contextOf(instance);
  const path = grant + offsetof<DirectoryGrant>("hostPath");
  fail(store, Trap.BadArgument, "the directory ");
  addName(store, follow(path), lengthOf(path));
  addText(store, " ");
  addText(store, describeDirectoryError(result));
  leaveWithFailure(store, Trap.BadArgument);
}

/** What `checkDirectoryNames` does for an executable when it is built. */
function refuseRoot(instance: Address): void {
  for (let mount = firstMount(instance); mount !== 0; mount = nextMount(mount)) {
    if (namingOf(mount) === Naming.Relative || load8(nameOfMount(mount)) !== 0) continue;
    const problem =
      "the guest's C library would mistake the directories . and / for each other; grant only one, or rename one";
    leaveWithFailure(contextOf(instance), fail(contextOf(instance), Trap.BadArgument, problem));
  }
}

/** Makes the `Text` at `field` a copy at `target`, and returns where that ends. */
function fillText(field: Address, target: Address, source: Address): Address {
  const length = textLength(source);
  copyForward(target, source, length);
  store32(field, (target - field) as u32);
  store32(field + LIST_LENGTH_OFFSET, length as u32);
  return target + length + 1;
}

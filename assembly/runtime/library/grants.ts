// Gives a library's instance the streams, directories, arguments and variables that its host grants. All are copied.

import { SuppliedDirectory, SuppliedGrants } from "../../model/abi/embedding";
import { PathStyle } from "../../model/abi/grants";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Words } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { currentContext, load8 } from "../intrinsics";
import { streamHandle } from "../os/index";
import { Handle, STANDARD_ERROR, STANDARD_INPUT } from "../os/types";
import { thisProgram } from "../program";
import { allocate } from "../store/allocation";
import { Store } from "../store/records";
import { recordAt } from "../support/records";
import { countTexts, textLength } from "../support/text";
import { addName, addText, fail, leaveWithFailure } from "../thread/failure";
import {
  copyText,
  createWasi,
  describeDirectoryError,
  grantDirectory,
  grantEmbedded,
  grantStream,
  indexOfPwd,
  roundOf,
} from "../wasi/granting";
import { mountGrants } from "../wasi/names/working-directory";
import { Naming, Wasi } from "../wasi/state";

export function attachSuppliedGrants(instance: InstanceHeader, grants: SuppliedGrants): void {
  const store = instance.context.store;
  const wasi = createWasi(store);
  instance.wasiState = wasi;
  const variables = copyList(store, grants.environmentList);
  wasi.argumentList = copyList(store, grants.argumentList);
  wasi.environmentList = variables;

  // A closed stream is left out: its handle would go to the next file that the host opens.
  for (let stream = STANDARD_INPUT; stream <= STANDARD_ERROR; stream++) {
    grantStream(wasi, stream, grants.streams === null ? streamHandle(stream) : (grants.streams[stream] as Handle));
  }
  let count = grants.directoryCount as u32;
  for (let round = 0; round < 2; round++) {
    for (let i: u64 = 0; i < grants.directoryCount; i++) grantInRound(wasi, grants.directories[i], round);
    count += grantEmbedded(wasi, round);
  }
  const pwd = mountGrants(wasi, count, variables);
  if (variables[indexOfPwd(variables)] === 0) variables[indexOfPwd(variables)] = pwd;
  if (thisProgram().pathStyle === PathStyle.Blurred && wasi.workingDirectory !== null) refuseRoot(wasi);
}

/** Of strings, up to a 0, with room for one more. No list is an empty one. */
function copyList(store: Store, list: Words | null): Words {
  const count = list === null ? 0 : countTexts(list);
  const copy = recordAt<Words>(allocate(store, (count + 2) * 8));
  for (let i: u64 = 0; i < count; i++) copy[i] = copyText(store, list![i]);
  return copy;
}

function grantInRound(wasi: Wasi, directory: SuppliedDirectory, round: i32): void {
  const name = directory.guestPath !== 0 ? directory.guestPath : directory.hostPath;
  if (roundOf(name) !== round) return;
  const hostPath = copyText(wasi.store, directory.hostPath);
  const result = grantDirectory(wasi, hostPath, copyText(wasi.store, name), directory.isReadOnly);
  if (result >= 0) return;
  const context = currentContext();
  fail(context, Trap.BadArgument, "the directory ");
  addName(context, hostPath, textLength(hostPath));
  addText(context, " ");
  addText(context, describeDirectoryError(result));
  leaveWithFailure(context, Trap.BadArgument);
}

/** What `checkDirectoryNames` does for an executable when it is built. */
function refuseRoot(wasi: Wasi): void {
  for (let mount = wasi.mounts; mount !== null; mount = mount.next) {
    if (mount.naming === Naming.Relative || load8(mount.name) !== 0) continue;
    const problem =
      "the guest's C library would mistake the directories . and / for each other; grant only one, or rename one";
    leaveWithFailure(currentContext(), fail(currentContext(), Trap.BadArgument, problem));
  }
}

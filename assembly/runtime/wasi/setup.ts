// Gives an executable's guest what was granted to it: the standard streams, directories, arguments and variables.

import { DirectoryGrant, Grants } from "../../model/abi/grants";
import { Words } from "../../model/abi/record";
import { Address, callCode, grantsNetwork, load8 } from "../intrinsics";
import {
  argumentsOf,
  describeNoNullStream,
  ignoreFileSizeLimit,
  Launch,
  nullifyStream,
  openNameSources,
  respellVariables,
  streamHandle,
  variablesOf,
} from "../os/index";
import { Result, STANDARD_ERROR, STANDARD_INPUT } from "../os/types";
import { thisProgram } from "../program";
import { exitUnableToRun, giveUp, printError, printPath } from "../report/print";
import { allocate } from "../store/allocation";
import { Store } from "../store/records";
import { addressOf, recordAt } from "../support/records";
import { countTexts, EQUALS_SIGN, textEquals } from "../support/text";
import {
  copyText,
  createWasi,
  describeDirectoryError,
  grantDirectory,
  grantEmbedded,
  grantStream,
  indexOfPwd,
  roundOf,
} from "./granting";
import { mountGrants } from "./names/working-directory";
import { Wasi } from "./state";

export function setUpWasi(store: Store, launch: Launch, grants: Grants): Wasi {
  const wasi = createWasi(store);
  wasi.argumentList = argumentsOf(launch);
  wasi.clocks.launch = launch;
  for (let stream = STANDARD_INPUT; stream <= STANDARD_ERROR; stream++) openStream(wasi, stream);

  const hostVariables = variablesOf(launch);
  respellVariables(hostVariables, grants.variables);
  const code = thisProgram().grantDirectories;
  const pwd = code.isLinked ? callCode(addressOf(wasi), addressOf(grants), addressOf(hostVariables), code.target) : 0;
  wasi.environmentList = listVariables(store, grants, hostVariables, pwd);
  if (grantsNetwork()) openNameSources(wasi.nameSources);
  // A guest has no handlers, so it learns of the limit from the error of its write.
  ignoreFileSizeLimit();
  return wasi;
}

/** Returns an assignment to `PWD`, or 0. Reached only through the program's descriptor, and so linked only if needed. */
export function grantDirectories(wasi: Wasi, grants: Grants, hostVariables: Words): Address {
  let count = grants.directories.length as u32;
  for (let round = 0; round < 2; round++) {
    for (const grant of grants.directories) {
      if (roundOf(grant.guestPath.start) !== round) continue;
      const result = grantDirectory(wasi, grant.hostPath.start, grant.guestPath.start, grant.isReadOnly);
      if (result < 0) reportDirectory(grant, result);
    }
    count += grantEmbedded(wasi, round);
  }
  return mountGrants(wasi, count, hostVariables);
}

/** A value that was given at build time wins over `pwd`, which may be 0, and that over the host's, which are copied. */
function listVariables(store: Store, grants: Grants, hostVariables: Words, pwd: Address): Words {
  const list = recordAt<Words>(allocate(store, (countTexts(hostVariables) + grants.variables.length + 2) * 8));
  let count: u64 = 0;
  for (const grant of grants.variables) if (grant.assignment.length !== 0) list[count++] = grant.assignment.start;
  const isPwdFixed = list[indexOfPwd(list)] !== 0;
  for (let i: u64 = 0; hostVariables[i] !== 0; i++) {
    if (isInherited(grants, hostVariables[i])) list[count++] = copyText(store, hostVariables[i]);
  }
  if (pwd !== 0 && !isPwdFixed) list[indexOfPwd(list)] = pwd;
  return list;
}

/** Whether the guest gets one of the host's `NAME=VALUE`. */
function isInherited(grants: Grants, assignment: Address): bool {
  let length: u32 = 0;
  while (load8(assignment + length) !== EQUALS_SIGN && load8(assignment + length) !== 0) length++;
  for (const grant of grants.variables)
    if (textEquals(grant.name, assignment, length)) return grant.assignment.length === 0;
  return grants.inheritsEnvironment;
}

function openStream(wasi: Wasi, stream: i32): void {
  if (grantStream(wasi, stream, streamHandle(stream))) return;
  // Were it left closed, the next file to be opened would get its handle, and with it the stream's output.
  if (!nullifyStream()) giveUp(describeNoNullStream());
  grantStream(wasi, stream, streamHandle(stream));
}

function reportDirectory(grant: DirectoryGrant, result: Result): void {
  printError('error: the directory "');
  printPath(grant.hostPath.start, grant.hostPath.length);
  printError('", granted with ');
  printError(grant.isReadOnly ? "--read-only-dir, " : "--dir, ");
  printError(describeDirectoryError(result));
  printError(", or build with another\n");
  exitUnableToRun();
}

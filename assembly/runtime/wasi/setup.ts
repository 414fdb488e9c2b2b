// Gives an executable's instance what was granted to it: the standard streams, directories, arguments and variables.

import { DirectoryGrant, Grants, VariableGrant } from "../../model/abi/grants";
import { ProgramDescriptor } from "../../model/abi/program";
import { argumentsAt, auxiliaryVectorAt, variablesAt } from "../initial-stack";
import { contextOf } from "../instance";
import { Address, callCode, load8, load32, load64, store64 } from "../intrinsics";
import { STANDARD_ERROR, STANDARD_INPUT } from "../linux";
import { exitUnableToRun, giveUp, printError, printPath } from "../print";
import { thisProgram } from "../program";
import { follow, isLinked, itemOf, lengthOf, textEquals } from "../records";
import { SIG_IGN, SIGXFSZ } from "../signal-records";
import { setHandler } from "../signals";
import { allocate } from "../store";
import { countTexts, EQUALS_SIGN, textOf } from "../text";
import {
  copyText,
  createState,
  describeDirectoryError,
  entryForPwd,
  grantStream,
  isReadOnlyGrant,
  preopen,
  roundOf,
} from "./granting";
import { AT_FDCWD, O_RDWR, openAt } from "./kernel";
import { State } from "./state";
import { mountGrants } from "./working-directory";

export function setUpWasi(instance: Address, initialStackPointer: Address, grants: Address): void {
  const state = createState(instance);
  store64(state + offsetof<State>("argumentList"), argumentsAt(initialStackPointer));
  store64(state + offsetof<State>("auxiliaryVector"), auxiliaryVectorAt(initialStackPointer));
  for (let host = STANDARD_INPUT; host <= STANDARD_ERROR; host++) openStream(instance, host);

  const hostVariables = variablesAt(initialStackPointer);
  const directories = thisProgram() + offsetof<ProgramDescriptor>("grantDirectories");
  const pwd = isLinked(directories) ? callCode(instance, grants, hostVariables, follow(directories)) : 0;
  store64(state + offsetof<State>("environmentList"), listVariables(contextOf(instance), grants, hostVariables, pwd));
  // A guest cannot handle signals, so it learns of `ulimit -f` from the error of its write.
  setHandler(SIGXFSZ, SIG_IGN);
}

/** Returns an assignment to `PWD`, or 0. Reached only through the program's descriptor, and so linked only if needed. */
export function grantDirectories(instance: Address, grants: Address, hostVariables: Address): Address {
  const directories = grants + offsetof<Grants>("directories");
  for (let round = 0; round < 2; round++) {
    for (let i: u32 = 0; i < lengthOf(directories); i++) {
      const grant = itemOf<DirectoryGrant>(directories, i);
      const result = roundOf(grant) === round ? preopen(instance, grant) : 0;
      if (result < 0) reportDirectory(grant, result);
    }
  }
  return mountGrants(instance, lengthOf(directories), hostVariables);
}

/** A value that was given at build time wins over `pwd`, which may be 0, and that over the host's, which are copied. */
function listVariables(context: Address, grants: Address, hostVariables: Address, pwd: Address): Address {
  const variables = grants + offsetof<Grants>("variables");
  const list = allocate(context, (countTexts(hostVariables) + lengthOf(variables) + 2) * 8);
  let end = list;
  for (let i: u32 = 0; i < lengthOf(variables); i++) {
    const assignment = itemOf<VariableGrant>(variables, i) + offsetof<VariableGrant>("assignment");
    if (lengthOf(assignment) === 0) continue;
    store64(end, follow(assignment));
    end += 8;
  }
  const isPwdFixed = load64(entryForPwd(list)) !== 0;
  const inherits = load32(grants + offsetof<Grants>("inheritsEnvironment")) !== 0;
  for (let item = hostVariables; load64(item) !== 0; item += 8) {
    const grant = findGrant(variables, load64(item));
    if (grant === 0 ? !inherits : lengthOf(grant + offsetof<VariableGrant>("assignment")) !== 0) continue;
    store64(end, copyText(context, load64(item)));
    end += 8;
  }
  if (pwd !== 0 && !isPwdFixed) store64(entryForPwd(list), pwd);
  return list;
}

/** The `VariableGrant` for the name in a `NAME=VALUE`, or 0. */
function findGrant(variables: Address, assignment: Address): Address {
  let length: u32 = 0;
  while (load8(assignment + length) !== EQUALS_SIGN && load8(assignment + length) !== 0) length++;
  for (let i: u32 = 0; i < lengthOf(variables); i++) {
    const grant = itemOf<VariableGrant>(variables, i);
    if (textEquals(grant + offsetof<VariableGrant>("name"), assignment, length)) return grant;
  }
  return 0;
}

function openStream(instance: Address, host: i32): void {
  if (grantStream(instance, host, host)) return;
  // Were it left closed, the next file to be opened would get its number, and with it the stream's output.
  if (openAt(AT_FDCWD, textOf("/dev/null"), O_RDWR) < 0) {
    giveUp("a standard stream is closed, and /dev/null cannot be opened in its place");
  }
  grantStream(instance, host, host);
}

function reportDirectory(grant: Address, result: i64): void {
  const path = grant + offsetof<DirectoryGrant>("hostPath");
  printError('error: the directory "');
  printPath(follow(path), lengthOf(path));
  printError('", granted with ');
  printError(isReadOnlyGrant(grant) ? "--read-only-dir, " : "--dir, ");
  printError(describeDirectoryError(result));
  printError(", or build with another\n");
  exitUnableToRun();
}

// wasi:cli.

import { Inline, Items } from "../../../model/abi/record";
import { Address, isLibrary, load8 } from "../../intrinsics";
import { isTerminal, SOCKETS_ARE_FILES } from "../../os/index";
import { STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT } from "../../os/types";
import { thisProgram } from "../../program";
import { recordAt, sizeOf } from "../../support/records";
import { behindPrefix, countTexts, EQUALS_SIGN, textLength } from "../../support/text";
import { endGuest } from "../exit";
import { PWD } from "../names/working-directory";
import { closeAllSockets } from "../network/sockets";
import { Span } from "./outcomes";
import { Medium, Rep, ResourceKind } from "./records";
import { addResource } from "./resources";
import { Guest, resultRoom, Session, sessionOf } from "./session";
import { addStream } from "./stream-transfer";
import { giveString } from "./strings";
import { finishTails } from "./tails";

@unmanaged
class OptionalString {
  isSome!: u8;
  value!: Inline<Span>;
}

@unmanaged
class OptionalHandle {
  isSome!: u8;
  value!: Rep;
}

export function wasi2_arguments(guest: Guest, out: Span): void {
  const session = sessionOf(guest);
  const list = session.wasi.argumentList;
  out.length = countTexts(list);
  let used = out.length * sizeOf<Span>();
  out.start = resultRoom(session, used);
  const strings = recordAt<Items<Span>>(out.start);
  for (let i: u64 = 0; list[i] !== 0; i++) used = giveString(session, used, list[i], textLength(list[i]), strings[i]);
}

export function wasi2_environment(guest: Guest, out: Span): void {
  const session = sessionOf(guest);
  const list = session.wasi.environmentList;
  out.length = countTexts(list);
  let used = out.length * 2 * sizeOf<Span>();
  out.start = resultRoom(session, used);
  const strings = recordAt<Items<Span>>(out.start);
  for (let i: u64 = 0; list[i] !== 0; i++) {
    let value = list[i];
    while (load8(value) !== 0 && load8(value) !== EQUALS_SIGN) value++;
    used = giveString(session, used, list[i], value - list[i], strings[2 * i]);
    if (load8(value) !== 0) value++;
    used = giveString(session, used, value, textLength(value), strings[2 * i + 1]);
  }
}

/** What preview 1 tells in `PWD`, and so also that variable if it was fixed at build time. */
export function wasi2_initial_cwd(guest: Guest, out: OptionalString): void {
  const session = sessionOf(guest);
  const fixed: Address = isLibrary() ? 0 : fixedWorkingDirectory();
  const name = fixed !== 0 ? fixed : session.wasi.workingDirectoryName;
  session.wasi.knowsWorkingDirectory = true;
  out.isSome = u8(name !== 0);
  if (name !== 0) giveString(session, 0, name, textLength(name), out.value);
}

function fixedWorkingDirectory(): Address {
  for (const grant of thisProgram().grants.target.variables) {
    if (grant.assignment.length !== 0 && behindPrefix(grant.assignment.start, PWD) !== 0)
      return behindPrefix(grant.assignment.start, PWD);
  }
  return 0;
}

/** The flat form of `exit`'s `result` is the status too. */
export function wasi2_exit(guest: Guest, status: u32): void {
  finishTails(sessionOf(guest));
  // The end of the process would reset the connections, and lose what they have yet to send.
  if (!SOCKETS_ARE_FILES && !isLibrary()) closeAllSockets(sessionOf(guest).wasi);
  endGuest(guest.context, status);
}

function addStandardStream(session: Session, number: i32, kind: ResourceKind): Rep {
  const stream = addStream(session, kind, null, Medium.Sequence);
  stream.descriptor = session.wasi.descriptors[number];
  return stream.rep;
}

export function wasi2_stdin(guest: Guest): Rep {
  return addStandardStream(sessionOf(guest), STANDARD_INPUT, ResourceKind.InputStream);
}

export function wasi2_stdout(guest: Guest): Rep {
  return addStandardStream(sessionOf(guest), STANDARD_OUTPUT, ResourceKind.OutputStream);
}

export function wasi2_stderr(guest: Guest): Rep {
  return addStandardStream(sessionOf(guest), STANDARD_ERROR, ResourceKind.OutputStream);
}

function giveTerminal(session: Session, number: i32, out: OptionalHandle): void {
  out.isSome = u8(isTerminal(session.wasi.descriptors[number].handle));
  if (out.isSome !== 0) out.value = addResource(session, ResourceKind.Token, null);
}

export function wasi2_terminal_stdin(guest: Guest, out: OptionalHandle): void {
  giveTerminal(sessionOf(guest), STANDARD_INPUT, out);
}

export function wasi2_terminal_stdout(guest: Guest, out: OptionalHandle): void {
  giveTerminal(sessionOf(guest), STANDARD_OUTPUT, out);
}

export function wasi2_terminal_stderr(guest: Guest, out: OptionalHandle): void {
  giveTerminal(sessionOf(guest), STANDARD_ERROR, out);
}

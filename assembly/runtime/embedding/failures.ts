// How a call ends when the host is at fault. A refused call of an export leaves all as it was.

import { Context, Entry } from "../../model/abi/context";
import { Phrase } from "../../model/abi/embedder";
import { InstanceHeader } from "../../model/abi/instance-header";
import { describeTrap, Trap } from "../../model/abi/trap";
import { isWellFormed } from "../component/characters";
import { TextForm } from "../component/state";
import { Address, load8 } from "../intrinsics";
import { thisProgram } from "../program";
import { recordAt } from "../support/records";
import { addByte, addName, addNumber, fail, leaveWithFailure, trapWithFailure } from "../thread/failure";
import { embeddingOf } from "./records";
import { freeSlots } from "./slots";

export function failWith(context: Context, status: Trap, phrase: Phrase): Trap {
  fail(context, status, "");
  addPhrase(context, phrase);
  return status;
}

function addPhrase(context: Context, phrase: Phrase): void {
  const text = thisProgram().component.target.phrases[phrase].text.start;
  for (let at = text; load8(at) !== 0; at++) addByte(context, load8(at));
}

export function failAboutCallback(context: Context, status: Trap, before: Phrase, index: u32, after: Phrase): Trap {
  const callback = thisProgram().component.target.callbacks[index];
  failWith(context, status, before);
  addName(context, callback.name.start, callback.name.length);
  addPhrase(context, after);
  return status;
}

/** For a value that has failed its check. The objects in it stay the host's. */
export function embedderRefuse(instance: InstanceHeader, reason: Phrase): void {
  const context = instance.context;
  const embedding = embeddingOf(instance);
  if (!embedding.isBusy || embedding.subject <= 0) {
    freeSlots(embedding, embedding.firstOffered);
    embedding.firstOffered = 0;
  }
  if (!embedding.isBusy) embedding.callNumber++;
  if (embedding.subject <= 0) {
    failAboutCallback(context, Trap.HostError, Phrase.CallbackResult, -embedding.subject, Phrase.IsRefused);
    addPhrase(context, reason);
    trapWithFailure(context);
  }
  failWith(context, Trap.BadArgument, Phrase.Argument);
  addNumber(context, embedding.subject);
  addPhrase(context, Phrase.IsRefused);
  addPhrase(context, reason);
  leaveWithFailure(context, Trap.BadArgument);
}

/** For a call of an instance that is busy. If no other call is under way, that is one which failed. */
export function embedderRefuseCall(instance: InstanceHeader): void {
  const context = instance.context;
  const isNested = recordAt<Entry>(context.resume).outer !== 0;
  leaveWithFailure(context, failWith(context, Trap.BadArgument, isNested ? Phrase.IsBusy : Phrase.IsBroken));
}

export function embedderCheckUtf8(instance: InstanceHeader, start: Address, bytes: u64): void {
  if (!isWellFormed(TextForm.Utf8, start, start + bytes)) embedderRefuse(instance, Phrase.BadUtf8);
}

/** As `failAfterCallback`, but `BadArgument` is not passed on: it would say that the outer call has done nothing. */
export function embedderCallbackFailed(instance: InstanceHeader, index: u32, status: u32): void {
  const context = instance.context;
  const failure = context.failure;
  if (failure.isUnderWay && failure.status === status) {
    if (status === Trap.BadArgument) failure.status = Trap.HostError;
  } else if (status === Trap.UnknownImport) {
    failAboutCallback(context, Trap.UnknownImport, Phrase.Callback, index, Phrase.IsMissing);
  } else if (status <= (Trap.Interrupted as u32)) {
    fail(context, status as Trap, describeTrap(status as Trap));
  } else {
    failAboutCallback(context, Trap.HostError, Phrase.Callback, index, Phrase.HasFailed);
  }
  trapWithFailure(context);
}

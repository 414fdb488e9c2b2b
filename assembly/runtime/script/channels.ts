// Carries the commands and answers of all the runner's threads over its standard input and output, since not every system
// passes other streams on to a child. protocol.ts has the format.
//
// The first thread reads the input itself for as long as it is the only one. From then on a *switchboard*, which is a thread
// too, hands each command to its channel.

import { Bytes, Flag, Inline, Items, OptionalRef, Ref } from "../../model/abi/record";
import { Address, atomicLoad32, atomicStore32, copyForward, load32, stackAllocate } from "../intrinsics";
import { readFully, sleepWhile, wakeOne, writeBytes } from "../os/index";
import { STANDARD_INPUT, STANDARD_OUTPUT } from "../os/types";
import { die, exitUnableToRun } from "../report/print";
import { lock, unlock } from "../support/lock";
import { addressOf, addressOfField, sizeOf } from "../support/records";
import { Command, MOST_ANSWER_BYTES, MOST_NAME_BYTES, MOST_VALUES, Value } from "./protocol";

// Who may touch a channel's command.
const THREAD_HAS_TURN: u32 = 0;
const SWITCHBOARD_HAS_TURN: u32 = 1;
/** The thread's number and the answer's size. */
const FRAME_BYTES: u32 = 8;

/** What all channels share. */
@unmanaged
export class Switchboard {
  isRunning!: Flag;
  listLock!: u32;
  outputLock!: u32;
  firstChannel!: OptionalRef<Channel>;
}

/** Of one thread. It starts zeroed, and stays for good. */
@unmanaged
export class Channel {
  switchboard!: Ref<Switchboard>;
  next!: OptionalRef<Channel>;
  turn!: u32;
  // These three are written as they lie here.
  threadNumber!: u32;
  answerSize!: u32;
  answer!: Bytes<typeof MOST_ANSWER_BYTES>;
  command!: Inline<Command>;
  values!: Inline<Items<Value>, typeof MOST_VALUES>;
  name!: Bytes<typeof MOST_NAME_BYTES>;
}

export function openChannel(channel: Channel, switchboard: Switchboard, threadNumber: u32): void {
  channel.switchboard = switchboard;
  channel.threadNumber = threadNumber;
  lock(addressOfField(switchboard.listLock));
  channel.next = switchboard.firstChannel;
  switchboard.firstChannel = channel;
  unlock(addressOfField(switchboard.listLock));
}

export function findChannel(switchboard: Switchboard, threadNumber: u32): Channel | null {
  lock(addressOfField(switchboard.listLock));
  let channel = switchboard.firstChannel;
  while (channel !== null && channel.threadNumber !== threadNumber) channel = channel.next;
  unlock(addressOfField(switchboard.listLock));
  return channel;
}

/** Gives up the last command, and waits for the next. Returns false at the input's end. */
export function awaitCommand(channel: Channel): bool {
  if (!channel.switchboard.isRunning) return readAddressee(channel.switchboard) !== null && readCommand(channel);
  giveTurn(channel, SWITCHBOARD_HAS_TURN);
  awaitTurn(channel, THREAD_HAS_TURN);
  return true;
}

/** The switchboard's work, up to the input's end. */
export function deliverCommands(switchboard: Switchboard): void {
  while (true) {
    const channel = readAddressee(switchboard);
    if (channel === null) return;
    awaitTurn(channel, SWITCHBOARD_HAS_TURN);
    if (!readCommand(channel)) return;
    giveTurn(channel, THREAD_HAS_TURN);
  }
}

function giveTurn(channel: Channel, turn: u32): void {
  atomicStore32(addressOfField(channel.turn), turn);
  wakeOne(addressOfField(channel.turn));
}

function awaitTurn(channel: Channel, turn: u32): void {
  const word = addressOfField(channel.turn);
  for (let now = atomicLoad32(word); now !== turn; now = atomicLoad32(word)) sleepWhile(word, now);
}

/** Null at the input's end. */
function readAddressee(switchboard: Switchboard): Channel | null {
  const threadNumber = stackAllocate(4);
  if (!readFully(STANDARD_INPUT, threadNumber, 4)) return null;
  const channel = findChannel(switchboard, load32(threadNumber));
  if (channel === null) exitUnableToRun();
  return channel;
}

function readCommand(channel: Channel): bool {
  const command = channel.command;
  if (!readFully(STANDARD_INPUT, addressOf(command), sizeOf<Command>())) return false;
  if (command.nameLength > MOST_NAME_BYTES || command.valueCount > MOST_VALUES) die("a command is too long");
  if (!readFully(STANDARD_INPUT, channel.name, command.nameLength)) return false;
  return readFully(STANDARD_INPUT, addressOf(channel.values), command.valueCount * sizeOf<Value>());
}

export function addToAnswer(channel: Channel, bytes: Address, count: u64): void {
  copyForward(channel.answer + channel.answerSize, bytes, count);
  channel.answerSize += count as u32;
}

export function sendAnswer(channel: Channel): void {
  const outputLock = addressOfField(channel.switchboard.outputLock);
  lock(outputLock);
  writeBytes(STANDARD_OUTPUT, addressOfField(channel.threadNumber), FRAME_BYTES + channel.answerSize);
  unlock(outputLock);
  channel.answerSize = 0;
}

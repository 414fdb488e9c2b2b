// Interruption. A timeout sets the word that the guest polls, since reading the clock would slow every loop.

import { Context } from "../../model/abi/context";
import { Trap } from "../../model/abi/trap";
import { cancelDeadline, startDeadline, wakeOne } from "../os/index";
import { thisProgram } from "../program";
import { addressOfField } from "../support/records";
import { fail } from "../thread/failure";
import { deadlineOf } from "./layout";

export function store_interrupt(context: Context): void {
  context.interruption = u64.MAX_VALUE;
  // Its guest may be asleep in a `wait`.
  wakeOne(addressOfField(context.interruption));
}

export function store_set_timeout(context: Context, nanoseconds: u64): Trap {
  stopTimer(context);
  context.interruption = 0;
  if (nanoseconds === 0) return Trap.None;
  const word = addressOfField(context.interruption);
  context.hasDeadline = startDeadline(deadlineOf(context), nanoseconds, word, thisProgram().watchDeadline.target);
  return context.hasDeadline ? Trap.None : fail(context, Trap.OutOfResources, "cannot start a thread for the timeout");
}

export function stopTimer(context: Context): void {
  if (context.hasDeadline) cancelDeadline(deadlineOf(context));
  context.hasDeadline = false;
}

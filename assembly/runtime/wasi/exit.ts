// A guest's own wish to end.

import { Context } from "../../model/abi/context";
import { Trap } from "../../model/abi/trap";
import { isLibrary } from "../intrinsics";
import { endProcess } from "../report/ending";
import { fail, leaveWithFailure } from "../thread/failure";

/** @inline */
export function endGuest(context: Context, status: u32): void {
  if (isLibrary()) leaveWithFailure(context, fail(context, Trap.Exited, "the guest has exited", status));
  else endProcess(status);
}

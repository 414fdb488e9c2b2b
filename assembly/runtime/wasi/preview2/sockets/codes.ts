// The `error-code` of wasi:sockets/network.

import { ErrorCode, Result } from "../../../os/types";
import { Answer } from "../outcomes";

/** As `Answer`s: the complement of each case's number. */
export const enum Refusal {
  Unknown = ~0,
  AccessDenied = ~1,
  NotSupported = ~2,
  InvalidArgument = ~3,
  OutOfMemory = ~4,
  Timeout = ~5,
  ConcurrencyConflict = ~6,
  NotInProgress = ~7,
  WouldBlock = ~8,
  InvalidState = ~9,
  NewSocketLimit = ~10,
  AddressNotBindable = ~11,
  AddressInUse = ~12,
  RemoteUnreachable = ~13,
  ConnectionRefused = ~14,
  ConnectionReset = ~15,
  ConnectionAborted = ~16,
  DatagramTooLarge = ~17,
  NameUnresolvable = ~18,
  TemporaryResolverFailure = ~19,
  PermanentResolverFailure = ~20,
}

/** Keeps a result that is no error. */
export function socketAnswer(result: Result): Answer {
  return result >= 0 ? result : refusalFor(-result as ErrorCode);
}

function refusalFor(code: ErrorCode): Refusal {
  switch (code) {
    case ErrorCode.Access:
    case ErrorCode.NotPermitted:
      return Refusal.AccessDenied;
    case ErrorCode.NotSupported:
    case ErrorCode.FamilyNotSupported:
      return Refusal.NotSupported;
    case ErrorCode.Invalid:
      return Refusal.InvalidArgument;
    case ErrorCode.NoMemory:
    case ErrorCode.NoBuffers:
      return Refusal.OutOfMemory;
    case ErrorCode.TimedOut:
      return Refusal.Timeout;
    case ErrorCode.Already:
      return Refusal.ConcurrencyConflict;
    case ErrorCode.WouldBlock:
      return Refusal.WouldBlock;
    case ErrorCode.NotConnected:
      return Refusal.InvalidState;
    case ErrorCode.TooManyFiles:
    case ErrorCode.TooManyFilesInSystem:
      return Refusal.NewSocketLimit;
    case ErrorCode.AddressNotAvailable:
      return Refusal.AddressNotBindable;
    case ErrorCode.AddressInUse:
      return Refusal.AddressInUse;
    case ErrorCode.HostUnreachable:
    case ErrorCode.NetworkUnreachable:
    case ErrorCode.NetworkDown:
      return Refusal.RemoteUnreachable;
    case ErrorCode.ConnectionRefused:
      return Refusal.ConnectionRefused;
    case ErrorCode.ConnectionReset:
      return Refusal.ConnectionReset;
    case ErrorCode.ConnectionAborted:
      return Refusal.ConnectionAborted;
    case ErrorCode.MessageSize:
      return Refusal.DatagramTooLarge;
    default:
      return Refusal.Unknown;
  }
}

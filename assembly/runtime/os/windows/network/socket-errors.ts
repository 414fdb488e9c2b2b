// Winsock's errors, from "Windows Sockets Error Codes".

import { ErrorCode, Result } from "../../types";
import { WSAGetLastError } from "../dlls/ws2_32";

const enum WinsockError {
  NotEnoughMemory = 8,
  Interrupted = 10004,
  Access = 10013,
  Invalid = 10022,
  TooManySockets = 10024,
  WouldBlock = 10035,
  Already = 10037,
  NotSocket = 10038,
  MessageSize = 10040,
  NoSuchOption = 10042,
  ProtocolNotSupported = 10043,
  OperationNotSupported = 10045,
  FamilyNotSupported = 10047,
  AddressInUse = 10048,
  AddressNotAvailable = 10049,
  NetworkDown = 10050,
  NetworkUnreachable = 10051,
  NetworkReset = 10052,
  ConnectionAborted = 10053,
  ConnectionReset = 10054,
  NoBuffers = 10055,
  NotConnected = 10057,
  ShutDown = 10058,
  TimedOut = 10060,
  ConnectionRefused = 10061,
  HostDown = 10064,
  HostUnreachable = 10065,
}

/** Takes what a call has just given. */
export function socketResult(outcome: i32): Result {
  return outcome >= 0 ? (outcome as Result) : resultOfSocketError(WSAGetLastError());
}

export function resultOfSocketError(error: i32): Result {
  return error === 0 ? 0 : -(codeOf(error) as Result);
}

function codeOf(error: WinsockError): ErrorCode {
  switch (error) {
    case WinsockError.NotEnoughMemory:
      return ErrorCode.NoMemory;
    case WinsockError.Interrupted:
      return ErrorCode.Interrupted;
    case WinsockError.Access:
      return ErrorCode.Access;
    case WinsockError.Invalid:
      return ErrorCode.Invalid;
    case WinsockError.TooManySockets:
      return ErrorCode.TooManyFiles;
    case WinsockError.WouldBlock:
      return ErrorCode.WouldBlock;
    case WinsockError.Already:
      return ErrorCode.Already;
    case WinsockError.NotSocket:
      return ErrorCode.NotSocket;
    case WinsockError.MessageSize:
      return ErrorCode.MessageSize;
    case WinsockError.NoSuchOption:
    case WinsockError.ProtocolNotSupported:
    case WinsockError.OperationNotSupported:
      return ErrorCode.NotSupported;
    case WinsockError.FamilyNotSupported:
      return ErrorCode.FamilyNotSupported;
    case WinsockError.AddressInUse:
      return ErrorCode.AddressInUse;
    case WinsockError.AddressNotAvailable:
      return ErrorCode.AddressNotAvailable;
    case WinsockError.NetworkDown:
      return ErrorCode.NetworkDown;
    case WinsockError.NetworkUnreachable:
      return ErrorCode.NetworkUnreachable;
    case WinsockError.ConnectionAborted:
      return ErrorCode.ConnectionAborted;
    case WinsockError.ConnectionReset:
      return ErrorCode.ConnectionReset;
    case WinsockError.NoBuffers:
      return ErrorCode.NoBuffers;
    case WinsockError.NotConnected:
      return ErrorCode.NotConnected;
    case WinsockError.ShutDown:
      return ErrorCode.BrokenPipe;
    // On a stream, the first means that keep-alive has found the peer gone.
    case WinsockError.NetworkReset:
    case WinsockError.TimedOut:
      return ErrorCode.TimedOut;
    case WinsockError.ConnectionRefused:
      return ErrorCode.ConnectionRefused;
    case WinsockError.HostDown:
    case WinsockError.HostUnreachable:
      return ErrorCode.HostUnreachable;
    default:
      return ErrorCode.InputOutput;
  }
}

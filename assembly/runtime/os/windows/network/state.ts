// What the process keeps for its sockets.

import { Address } from "../../../intrinsics";

/**
 * Any program may wait for a handle, move its bytes or close it, but only one that opens sockets is to import Winsock. So
 * those calls reach it through these addresses, which are 0 until a socket is first opened.
 */
@unmanaged
export class NetworkState {
  selectSockets!: Address;
  sendToSocket!: Address;
  receiveFromSocket!: Address;
  endSending!: Address;
  releaseSocket!: Address;
}

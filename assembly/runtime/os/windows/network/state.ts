// What the process keeps for its sockets.

import { Address } from "../../../intrinsics";

/**
 * Any program may wait for a handle or close one, but only one that opens sockets is to import Winsock. So those two
 * reach it through these addresses, which are 0 until a socket is first opened.
 */
@unmanaged
export class NetworkState {
  selectSockets!: Address;
  releaseSocket!: Address;
}

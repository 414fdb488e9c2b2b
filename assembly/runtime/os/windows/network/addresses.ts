// Gives the address of the runtime's export of the same name.

import { Address } from "../../../intrinsics";

export declare function selectSockets(): Address;
export declare function sendToSocket(): Address;
export declare function receiveFromSocket(): Address;
export declare function endSending(): Address;
export declare function releaseSocket(): Address;

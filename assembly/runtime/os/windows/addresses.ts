// Gives the address of the runtime's export of the same name.

import { Address } from "../../intrinsics";

export declare function leaveFault(): Address;

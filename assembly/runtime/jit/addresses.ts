// Gives the address of the export of the same name, of whichever module has this folder in it.

import { Address } from "../intrinsics";

export declare function notifyDebugger(): Address;

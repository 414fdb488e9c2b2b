// Each gives the address by which Windows calls the export of the same name: see callbacks.ts.

import { Address } from "../../intrinsics";

export declare function onAlarm(): Address;
export declare function onDeadline(): Address;
export declare function onFault(): Address;
export declare function onGuardedFault(): Address;
export declare function onThreadStart(): Address;

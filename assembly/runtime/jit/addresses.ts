// Each gives the address of the export of the same name, of whichever module has this folder in it.

import { Address } from "../intrinsics";

export declare function serveFunction(): Address;
export declare function noteTrap(): Address;
export declare function notifyDebugger(): Address;
export declare function surveyStack(): Address;

// As in addresses.ts, for the exports that are called by C's convention.

import { Address } from "../intrinsics";

export declare function serveFunction(): Address;
export declare function noteTrap(): Address;
export declare function surveyStack(): Address;
export declare function findUnwindRange(): Address;

// Each gives the address of the bridge's export of the same name.

import { Address } from "../intrinsics";

export declare function call(): Address;
export declare function enter(): Address;
export declare function resume(): Address;
export declare function abandon(): Address;
export declare function reserve(): Address;
export declare function protect(): Address;
export declare function release(): Address;
export declare function writeBytes(): Address;
export declare function writeCode(): Address;
export declare function readBytes(): Address;
export declare function view(): Address;
export declare function detach(): Address;
export declare function weigh(): Address;

export declare function runGuest(): Address;
export declare function suspend(): Address;
export declare function switchTo(): Address;
export declare function returnTicket(): Address;
export declare function endThread(): Address;
export declare function checkGuest(): Address;
export declare function askEngine(): Address;
export declare function abandonGuest(): Address;

export declare function openJit(): Address;
export declare function closeJit(): Address;
export declare function addFunction(): Address;
export declare function setBody(): Address;
export declare function failGuardAfter(): Address;
export declare function codeBytesOf(): Address;
export declare function addThunk(): Address;
export declare function beginCode(): Address;
export declare function stageCode(): Address;
export declare function installCode(): Address;
export declare function invalidateCode(): Address;
export declare function discardCode(): Address;
export declare function callFunction(): Address;
export declare function enterCode(): Address;
export declare function takeStatus(): Address;
export declare function listPositions(): Address;
export declare function listTrapPositions(): Address;
export declare function listRoots(): Address;
export declare function mayStopJit(): Address;
export declare function addRoot(): Address;
export declare function textLength(): Address;

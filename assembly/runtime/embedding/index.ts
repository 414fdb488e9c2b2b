// A component's library: what its C interface has beyond a module's, and what the code at its border calls.

export { embedderCallbackFailed, embedderCheckUtf8, embedderRefuse, embedderRefuseCall } from "./failures";
export { attachComponentGrants, releaseComponentWithWasi } from "./grants";
export * from "./handles";
export { buildComponent, releaseComponent } from "./instance";
export {
  embedderBorrowObject,
  embedderDropObject,
  embedderEndCall,
  embedderHandOver,
  embedderOfferObject,
  embedderReturnObject,
  embedderTakeObject,
} from "./objects";
export * from "./values";

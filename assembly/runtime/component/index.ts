// What the code that is made for a component's canonical ABI calls.

export * from "./handles";
export {
  componentAllocate,
  componentCopy,
  componentCreateState,
  componentEnterScope,
  componentExit,
  componentLeaveScope,
  componentReallocate,
  componentTrap,
} from "./state";
export * from "./strings";
export * from "./wave";

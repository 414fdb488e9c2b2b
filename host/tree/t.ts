// What `t` holds.

export * from "./expressions.js";
export {
  block,
  break,
  case,
  checkpoint,
  conditional,
  continue,
  default,
  deoptimize,
  do,
  for,
  guard,
  if,
  label,
  position,
  receive,
  return,
  scope,
  sequence,
  switch,
  throw,
  trap,
  tryCatch,
  tryFinally,
  while,
} from "./statements.js";

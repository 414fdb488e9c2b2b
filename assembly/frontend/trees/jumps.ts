// Break, continue, return and throw. Each goes outwards to the first control scope that stops it: a finally, which
// replays it afterwards, a catch, its target, or the function's end. Labels drop the stack slots in between.

import { FinallyBuilder, TryBuilder } from "../../ir/builder/try";
import { Node } from "../../ir/graph/node";
import { Type } from "../../ir/graph/type";
import { Activation } from "./activation";
import { toBits } from "./arithmetic";
import { Kind } from "./format";
import { isContinue, Jump, RETURN, THROW, TreeNode, targetOf } from "./tree";

/** `value` is what is returned or thrown, if anything is. */
export function performJump(activation: Activation, source: TreeNode, jump: Jump, value: Node | null): void {
  const environment = activation.environment;
  if (!environment.isReachable) return;
  const height = environment.stack.length;
  const interceptor = source.interceptorOf(jump);
  if (interceptor !== null && interceptor.kind === Kind.TryFinally) {
    const bits = value ? toBits(environment, value) : environment.constant(Type.I64, 0);
    activation.scopeOf(interceptor).get<FinallyBuilder>().enter(environment, jump, bits);
  } else if (jump === THROW) {
    environment.stack.push(value!);
    (interceptor ? activation.scopeOf(interceptor).get<TryBuilder>().unhandled : activation.threw).jump(environment);
  } else if (jump === RETURN) {
    const returned = activation.returned;
    if (!returned) environment.stack.push(environment.constant(Type.I32, 0));
    if (value) environment.stack.push(value);
    if (returned) returned.jump(environment);
    else environment.return();
  } else {
    const scope = activation.scopes[targetOf(jump)];
    (isContinue(jump) ? scope.next! : scope.exit!).jump(environment);
  }
  environment.stack.length = height;
}

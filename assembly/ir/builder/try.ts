// The builders of try-catch and try-finally. Each call in the body forks into a success path and an exception path; the exception paths and
// the body's own throws meet at one label. The front end then tries its handlers in turn, each passing on what it does
// not take.

import { allocateScaffolding } from "../../support/arena";
import { Slice } from "../../support/vector";
import { Condition } from "../graph/condition";
import { Node } from "../graph/node";
import { Likelihood } from "../graph/operator";
import { Type } from "../graph/type";
import { IfBuilder, jumpWhen } from "./control";
import { Environment } from "./environment";
import { compareWithConstant } from "./fold";
import { Label } from "./label";

/** Right behind a call: goes to `handler` if that throws. */
export function forkOnThrow(environment: Environment, handler: Label): void {
  if (environment.isReachable) jumpWhen(environment, environment.threw(), handler, Likelihood.Unlikely);
}

@unmanaged
export class TryBuilder {
  exit: Label;
  /** Where an exception goes that no handler so far has taken. */
  unhandled: Label;

  /** `carried` is 1 where the exception merges as a value, and 0 where it lies in memory. */
  static begin(environment: Environment, inputs: i32, outputs: i32, carried: i32 = 0): TryBuilder {
    const builder = allocateScaffolding<TryBuilder>();
    builder.exit = Label.create(environment, environment.stack.length - inputs, outputs);
    builder.unhandled = Label.create(environment, builder.exit.stackHeight, carried);
    return builder;
  }

  /** Ends the body or a handler, and goes on with the exceptions that are left. */
  beginHandler(environment: Environment): void {
    this.exit.jump(environment);
    this.unhandled.bind(environment);
    this.unhandled = Label.create(environment, this.exit.stackHeight, this.unhandled.arity);
  }

  /** The last handler has taken all exceptions, or thrown them on. */
  end(environment: Environment): void {
    this.exit.jump(environment);
    this.exit.bind(environment);
  }
}

/**
 * Every way out of the body leads to one copy of the finalizer, with a token that says which it was and the values that it
 * carries. They lie on the stack while the finalizer runs. Then the front end replays each way.
 */
@unmanaged
export class FinallyBuilder {
  private entry: Label;
  private token: Node;

  static begin(environment: Environment, valueCount: i32): FinallyBuilder {
    const builder = allocateScaffolding<FinallyBuilder>();
    builder.entry = Label.create(environment, environment.stack.length, 1 + valueCount);
    return builder;
  }

  /** The values are on top of the stack. */
  enter(environment: Environment, token: i32): void {
    environment.insertBelow(this.entry.arity - 1, environment.constant(Type.I32, token));
    this.entry.jump(environment);
  }

  beginFinalizer(environment: Environment): void {
    this.entry.bind(environment);
  }

  /** Gives the values. */
  endFinalizer(environment: Environment): Slice<Node> {
    const values = Slice.create<Node>(this.entry.arity - 1);
    for (let i = values.length - 1; i >= 0; i--) values[i] = environment.stack.pop();
    this.token = environment.stack.pop();
    return values;
  }

  /** Goes on where the token is this one, until the `if` is ended. */
  beginReplay(environment: Environment, token: i32): IfBuilder {
    const matches = compareWithConstant(environment, Condition.Equal, this.token, token);
    return IfBuilder.begin(environment, matches, Likelihood.Unknown, 0, 0);
  }
}

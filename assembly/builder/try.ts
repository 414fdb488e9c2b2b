// The try-catch builder. Each call in the body forks into a success path and an exception path; the exception paths and
// the body's own throws meet at one label. The front end then tries its handlers in turn, each passing on what it does
// not take.

import { Likelihood } from "../graph/operator";
import { allocate } from "../support/arena";
import { jumpWhen } from "./control";
import { Environment } from "./environment";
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

  static begin(environment: Environment, inputs: i32, outputs: i32): TryBuilder {
    const builder = allocate<TryBuilder>();
    builder.exit = Label.create(environment, environment.stack.length - inputs, outputs);
    builder.unhandled = Label.create(environment, builder.exit.stackHeight, 0);
    return builder;
  }

  /** Ends the body or a handler, and goes on with the exceptions that are left. */
  beginHandler(environment: Environment): void {
    this.exit.jump(environment);
    this.unhandled.bind(environment);
    this.unhandled = Label.create(environment, this.exit.stackHeight, 0);
  }

  /** The last handler has taken all exceptions, or thrown them on. */
  end(environment: Environment): void {
    this.exit.jump(environment);
    this.exit.bind(environment);
  }
}

import { Options } from "../options";
import { FailureKind, fail, hasFailed } from "../support/failure";

/** Options that stop changing once they are in use, so that no compilation sees two sets of them. */
export class OptionsResource {
  readonly options: Options = new Options();
  private isInUse: bool = false;

  use(): Options {
    this.isInUse = true;
    return this.options;
  }

  /** Whether a setter may go ahead: its arguments were good, and nothing uses the options. */
  mayChange(): bool {
    if (this.isInUse) fail(FailureKind.Usage, "options cannot change once they are in use; create new ones");
    return !hasFailed();
  }
}

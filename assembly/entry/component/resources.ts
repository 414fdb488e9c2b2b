// The classes behind the WIT's resources.

export { Session } from "../../driver/jit/session";
export { ScriptRunner as Runner } from "../../driver/script-runner";
export { Validation } from "../../driver/validation";
export { Inspection as Compilation } from "../../inspect/inspection";
export { Outline } from "../../inspect/outline/outline";
export { Options } from "../../model/options";

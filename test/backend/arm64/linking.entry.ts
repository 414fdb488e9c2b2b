import { BRANCH_REACH } from "../../../assembly/backend/arm64/reach";
import { Compilation } from "../../../assembly/driver/compilation";
import { runtimeLibrary } from "../../../assembly/driver/runtime-library";
import { CodeModel } from "../../../assembly/model/code-model";
import { Options } from "../../../assembly/model/options";
import { takeFailure } from "../../../assembly/support/failure";

/** The executable, as it would be if calls had this reach; 0 is the real one. Throws the message of a failure. */
export function build(module: ArrayBuffer, reach: u32): ArrayBuffer {
  const options = new Options();
  options.setTarget("arm64");
  runtimeLibrary(CodeModel.of(options)).target.callReach = reach === 0 ? BRANCH_REACH : reach;
  const compilation = new Compilation(options);
  compilation.feed(changetype<usize>(module), module.byteLength);
  compilation.analyze();
  const size = compilation.link();
  const failure = takeFailure();
  if (failure) throw new Error(failure.message);
  return compilation.output!.read(size);
}

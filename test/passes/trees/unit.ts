import { Unit } from "../../../host/tree/index";

export { t } from "../../../host/tree/index";

/** A unit whose function `f` is the one under test, and may call `callee`. */
export function unitOf(parameters, result, build, options = {}) {
  const unit = new Unit();
  const callee = unit.declare("callee", ["address", "address"], "i64");
  unit.add(callee.define((_, first) => first));
  unit.setDeoptimizer(callee);
  const tested = unit.declare("f", parameters, result);
  unit.add(
    tested.define((scope, ...locals) => build({ scope, callee }, ...locals)),
    options,
  );
  return unit;
}

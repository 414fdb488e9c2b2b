// The tests' own generators, by seed, for the fuzzer. fuzz/samples.d.ts gives their types.

import fc from "fast-check";
import { Choices } from "../codegen/random/choices";
import { buildGotos } from "../codegen/random/gotos";
import { buildProgram, plans } from "../codegen/random/program";
import { unwindingModule } from "../codegen/random/unwinding";
import { vectorProgram } from "../codegen/random/vectors";
import { Generator } from "../frontend/trees/random/generator";
import { COUNTDOWN, Program, WATCH } from "../frontend/trees/trees";
import { COMPONENT_MODEL, componentScriptsIn, locateSuite, SPECIFICATION } from "../support";

export { bitsOf, OPERATORS } from "../codegen/numeric";
export { WITHOUT_WASM_OPT } from "../link/lines/clang";
export { MANGLED_NAMES } from "../link/lines/mangled-names";
export { leb } from "../support";
export { Choices };

const TYPES = ["i32", "i64", "f32", "f64"];

export function locateSpecTests() {
  return locateSuite(SPECIFICATION);
}

export function componentScripts() {
  return componentScriptsIn(locateSuite(COMPONENT_MODEL));
}

export function randomProgram(seed: number) {
  const choices = new Choices(seed);
  if (choices.oneIn(8)) return buildGotos(choices, 16);
  if (choices.oneIn(4)) return vectorProgram(choices);
  if (choices.oneIn(3)) {
    const invocations = choices.list(8, () => ["run", BigInt(choices.below(2 ** 32)) * 0x3779_b97fn]);
    return { module: unwindingModule(seed, false), invocations };
  }
  const { fields, invocations } = buildProgram(fc.sample(plans, { seed, numRuns: 1 })[0]);
  return { module: `(module ${fields})`, invocations };
}

export function randomUnit(seed: number) {
  const choices = new Choices(seed);
  const program = new Program();
  const parameters = choices.list(choices.below(4), () => choices.pick(TYPES));
  const result = choices.pick([...TYPES, "none"]);
  const body = (scope, ...locals) => new Generator(choices, scope, result, []).body(locals);
  program.function("f", parameters, result, body, choices.oneIn(2) ? { countdown: COUNTDOWN, watch: WATCH } : {});
  return program.encode();
}

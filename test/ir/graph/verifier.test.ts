import { describe, expect, test } from "vitest";
import { graphAfter } from "../../passes/stages";

const DIAMOND = `graph (i32 i64 f32) -> (i32)
%start = start
  %x = parameter.i32 [0] in %start
  %base = parameter.i64 [1] in %start
  %float = parameter.f32 [2] in %start
  %one = constant.i32 [1]
  %load = load_memory.i32 [s8 0] %base %x in %start after %start
  %test = compare.i32 [less] %load %one in %start
  %branch = branch %test in %start
%then = if_true %branch
  %sum = add.i32 %x %one in %then
  %store = store_memory [u8 0] %base %x %sum in %then after %load
%else = if_false %branch
  %bits = reinterpret.i32 %float in %else
%merge = merge %then %else
  %effects = effect_phi %store %load in %merge
  %phi = phi.i32 %sum %bits in %merge
  %call = call [function 0 (i32) -> (i64 i32)] %phi in %merge after %effects
  %second = projection.i32 [1] %call in %merge
  %return = return %second in %merge after %call
%end = end %return`;

const LOOP = `graph (i32) -> () frame 16
%start = start
  %x = parameter.i32 [0] in %start
  %slot = frame_address.i64 [0] in %start
%loop = loop %start %again
  %effects = effect_phi %start %store in %loop
  %phi = phi.i32 %x %next in %loop
  %switch = switch [0 1 0 default 2] %phi in %loop
%again = case [0] %switch
  %next = add.i32 %phi %phi in %again
  %store = store [whole 0] %slot %next in %again after %effects
  %alive = keep_alive in %loop after %effects
%bad = case [1] %switch
  %trap = trap [unreachable] in %bad after %effects
%done = case [2] %switch
  %return = return in %done after %effects
%end = end %alive %trap %return`;

const VECTORS = `graph (v128 i64) -> (i32)
%start = start
  %x = parameter.v128 [0] in %start
  %word = parameter.i64 [1] in %start
  %half = constant.i64 [1]
  %mask = vector.v128 [v128.pair] %half %half in %start
  %mixed = vector.v128 [i8x16.shuffle] %x %x %mask in %start
  %lane = vector.i32 [i32x4.extract_lane 3] %mixed in %start
  %return = return %lane in %start after %start
%end = end %return`;

/** The node that must be named, the words of the message, and the edit that plants the fault. */
type Fault = [node: string, problem: string, before: string | RegExp, after: string];

const VECTOR_FAULTS: Fault[] = [
  ["%mask", "needs a constant", "%half %half", "%half %word"],
  ["%mixed", "needs a constant", "%x %x %mask", "%x %mask %x"],
  ["%mixed", "names no operation", "%x %x %mask", "%x %mask"],
  ["%mixed", "has the wrong type at input 1", "%x %x %mask", "%x %word %mask"],
  ["%lane", "has the wrong type", "i32x4.extract_lane 3", "f32x4.extract_lane 3"],
  ["%lane", "names no lane", "extract_lane 3", "extract_lane 4"],
];

const DIAMOND_FAULTS: Fault[] = [
  ["%one", "is misplaced", "constant.i32 [1]", "start"],
  ["%sum", "has been replaced", "add.i32 %x %one in %then", "identity.i32 %x"],
  ["%sum", "cannot have 1 inputs", "add.i32 %x %one", "add.i32 %x"],
  ["%sum", "does not come before it", "add.i32 %x %one", "add.i32 %x %bits"],
  ["%sum", "has no block", "%one in %then", "%one"],
  ["%sum", "starts no block", "%one in %then", "%one in %branch"],
  ["%one", "takes no control edge", "constant.i32 [1]", "constant.i32 [1] in %start"],
  ["%load", "has no effect edge", " after %start", ""],
  ["%branch", "takes no effect edge", "branch %test in %start", "branch %test in %start after %load"],
  ["%store", "is no effect", "%then after %load", "%then after %sum"],
  ["%effects", "for an effect", "effect_phi %store", "effect_phi %sum"],
  ["%else", "cannot follow", "if_false %branch", "if_false %start"],
  ["%merge", "cannot follow", "merge %then %else", "merge %then %branch"],
  ["%end", "cannot follow", "end %return", "end %return %branch"],
  ["%bits", "cannot be in", "reinterpret.i32 %float", "parameter.i32 [0]"],
  ["%bits", "cannot be in", "reinterpret.i32 %float", "phi.i32 %x"],
  ["%phi", "has 3 inputs for the 2", "phi.i32 %sum", "phi.i32 %x %sum"],
  ["%phi", "does not come before it", "phi.i32 %sum %bits", "phi.i32 %sum %second"],

  ["%sum", "wrong type at input 1", "add.i32 %x %one", "add.i32 %x %base"],
  ["%sum", "has the wrong type", "add.i32 %x %one", "add.f32 %float %float"],
  ["%sum", "has the wrong type", "add.i32", "float_add.i32"],
  ["%phi", "wrong type at input 1", "phi.i32 %sum %bits", "phi.i32 %sum %float"],
  ["%branch", "wrong type at input 0", "branch %test", "branch %base"],
  ["%store", "wrong type at input 2", "%base %x %sum", "%base %x %start"],
  ["%bits", "wrong type at input 0", "reinterpret.i32 %float", "reinterpret.i32 %base"],
  ["%bits", "wrong type at input 0", "reinterpret.i32 %float", "float_resize.f32 %float"],
  ["%test", "another type's condition", "[less]", "[float_less]"],
  ["%one", "not sign-extended", "constant.i32 [1]", "constant.i32 [4294967295]"],
  ["%load", "cannot narrow", "[s8 0]", "[s32 0]"],
  ["%load", "more than 32 bits", "[s8 0]", "[s8 4294967296]"],
  ["%store", "a load's access", "[u8 0]", "[s8 0]"],
  ["%x", "index outside the signature", "parameter.i32 [0]", "parameter.i32 [3]"],
  ["%x", "has the wrong type", "parameter.i32 [0]", "parameter.i32 [1]"],
  ["%call", "passes 2 values", "] %phi in", "] %phi %phi in"],
  ["%call", "wrong type at input 0", "] %phi in", "] %base in"],
  ["%call", "has the wrong type", "call [", "call.i64 ["],
  ["%call", "wrong type at input 1", "call [function 0 (i32) -> (i64 i32)]", "call_indirect [(i32) -> (i64 i32)] %x"],
  ["%second", "has the wrong type", "projection.i32 [1]", "projection.i32 [0]"],
  ["%second", "for a call with several results", "[1] %call", "[1] %load"],
  ["%second", "not in the block of its call", "[1] %call in %merge", "[1] %call in %else"],
  ["%return", "passes 0 values", "return %second", "return"],
  ["%return", "wrong type at input 0", "return %second", "return %float"],

  ["%else", "repeats an outcome", "if_false", "if_true"],
  ["%then", "leads to both", "merge %then %else", "merge %then %then"],
  ["%start", "leads to both", "merge %then %else", "merge %then %start"],
  ["%bits", "which ends its block", "%float in %else", "%float in %start"],

  ["%store", "must come after", "%then after %load", "%then after %start"],
  ["%return", "must come after", "%merge after %call", "%merge after %effects"],
  ["%effects", "as input 0", "effect_phi %store %load", "effect_phi %load %load"],
  ["%merge", "without an effect phi", /%effects = .*\n([\s\S]*)after %effects/, "$1after %store"],
  ["%twin", "not the first effect", "%phi =", "%twin = effect_phi %store %load in %merge\n%phi ="],

  ["%bits", "does not dominate", "reinterpret.i32 %float", "add.i32 %sum %sum"],
  ["%phi", "does not dominate", "phi.i32 %sum %bits", "phi.i32 %bits %sum"],
  ["%return", "does not dominate", "return %second", "return %sum"],
];

const LOOP_FAULTS: Fault[] = [
  ["%loop", "does not come before it", "loop %start %again", "loop %again %start"],
  ["%loop", "comes after its own back edge", "loop %start %again", "loop %start %start"],
  ["%phi", "does not come before it", "phi.i32 %x %next", "phi.i32 %next %x"],
  ["%alive", "cannot be in", "keep_alive in %loop", "keep_alive in %again"],
  ["%alive", "must come after", "keep_alive in %loop after %effects", "keep_alive in %loop after %start"],
  ["%effects", "as input 1", "effect_phi %start %store", "effect_phi %start %effects"],
  ["%slot", "outside the frame", "frame_address.i64 [0]", "frame_address.i64 [32]"],
  ["%trap", "names no trap", "[unreachable]", "[ok]"],
  ["%bad", "is no outcome", "case [1]", "case [3]"],
  ["%done", "repeats an outcome", "case [2]", "case [1]"],
  ["%switch", "lacks successor 3", "default 2", "default 3"],
  ["%done", "leads nowhere", "return in %done", "keep_alive in %loop"],
];

describe.each([
  ["a diamond", DIAMOND, DIAMOND_FAULTS],
  ["a loop", LOOP, LOOP_FAULTS],
  ["vectors", VECTORS, VECTOR_FAULTS],
])("in %s, the verifier", (_name, graph, faults) => {
  test("finds no fault where there is none", () => {
    expect(() => graphAfter("verify", graph)).not.toThrow();
  });

  test.each(faults)("reports that %s %s", (node, problem, before, after) => {
    const text = graph.replace(before, after);
    const id = text.split("\n").findIndex((line) => line.trim().startsWith(`${node} =`)) - 1;
    expect(() => graphAfter("verify", text)).toThrow(new RegExp(`^bad graph: %${id} \\(\\w+\\) .*${problem}`));
  });
});

import { expect, test } from "vitest";
import { graphAfter } from "../../passes/stages";

const NEST = `graph (i32 i64) -> (i32)
%start = start
  %x = parameter.i32 [0] in %start
  %base = parameter.i64 [1] in %start
%outer = loop [marked] %start %round
  %outer_effects = effect_phi %start %round_effect in %outer
%inner = loop [marked] %outer %again
  %effects = effect_phi %outer_effects %store in %inner
  %phi = phi.i32 %x %next in %inner
  %next = add.i32 %phi %phi in %inner
  %store = store_memory [u8 0] %base %x %next in %inner after %effects
  %switch = switch [0 1 default 2] %next in %inner
%again = case [0] %switch
%continue = case [1] %switch
%round = loop_exit %continue
  %round_effect = exit_effect %store in %round
%break = case [2] %switch
%first = loop_exit %break
  %first_effect = exit_effect %store in %first
  %first_value = exit_value.i32 %next in %first
%second = loop_exit %first
  %second_effect = exit_effect %first_effect in %second
  %second_value = exit_value.i32 %first_value in %second
  %inner_alive = keep_alive in %inner after %effects
  %outer_alive = keep_alive in %outer after %outer_effects
  %return = return %second_value in %second after %second_effect
%end = end %inner_alive %outer_alive %return`;

const SECOND_EXIT = /%second = .*\n.*\n.*\n/;
const ROUND_EXIT = /%round = .*\n.*\n/;

test("the verifier accepts a nest whose every exit is marked", () => {
  expect(() => graphAfter("verify", NEST)).not.toThrow();
});

test.each([
  ["a value that passes no marker", NEST.replace("return %second_value", "return %next"), /\(return\) uses .* exit/],
  [
    "a value that passes one of two",
    NEST.replace("return %second_value", "return %first_value"),
    /\(return\) uses .* exit/,
  ],
  ["a marker that skips the inner one", NEST.replace("i32 %first_value", "i32 %next"), /\(exit_value\) uses .* exit/],
  [
    "an effect that passes one of two",
    NEST.replace(/ +%second_effect = .*\n/, "").replace("after %second_effect", "after %first_effect"),
    /\(return\) comes after .* exit/,
  ],
  [
    "a return that leaves only the inner loop",
    NEST.replace(SECOND_EXIT, "").replaceAll("%second", "%first"),
    /\(return\) leaves a loop without a marker/,
  ],
  [
    "an unmarked jump to the outer loop's header",
    NEST.replace(ROUND_EXIT, "").replace("%round_effect", "%store").replace("%round", "%continue"),
    /\(loop\) is reached from .* across the bounds of a marked loop/,
  ],
  ["an exit too many", NEST.replace("loop [marked] %start", "loop %start"), /\(loop_exit\) is in no marked loop/],
])("the verifier reports %s", (_name, graph, message) => {
  expect(() => graphAfter("verify", graph)).toThrow(message);
});

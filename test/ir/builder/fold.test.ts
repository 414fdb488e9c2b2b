import { expect, test } from "vitest";
import { EDGE_VALUES, isFloat, OPERATORS } from "../../codegen/numeric";
import { instantiate } from "../../codegen/v8";
import { moduleAfter } from "../../passes/stages";

const INTEGER_OPERATORS = OPERATORS.filter(({ operands, result }) => ![...operands, result].some(isFloat));

/** What a graph does if it has folded to one constant or one trap. */
function outcomeOf(graph: string): string | undefined {
  return /^%0 = start\n {2}%1 = (?:constant\.i\d+|trap) \[(.+)\].*\n(?: {2}%2 = return .*\n)?%\d = end/m.exec(
    graph,
  )?.[1];
}

test.each(INTEGER_OPERATORS)("$name of constants folds to what V8 computes", async ({ name, operands, result }) => {
  const values = EDGE_VALUES[operands[0]].map((value) => `(${operands[0]}.const ${value})`);
  const inputs = operands.length === 1 ? values : values.flatMap((left) => values.map((right) => `${left} ${right}`));
  const functions = inputs.map((input) => `(func (export "${input}") (result ${result}) (${name} ${input}))`);
  const module = `(module ${functions.join("")})`;
  const invoke = await instantiate(module);
  const graphs = (await moduleAfter("dead-code", module)).split(";; function").slice(1);
  inputs.forEach((input, i) => {
    // The high half of a product is left to the machine.
    if (graphs[i].includes("multiply_high")) return;
    const outcome = invoke([input]);
    const expected =
      "trap" in outcome ? outcome.trap.replace("integer divide", "division").replaceAll(" ", "_") : `${outcome.values}`;
    expect(outcomeOf(graphs[i]), input).toBe(expected);
  });
});

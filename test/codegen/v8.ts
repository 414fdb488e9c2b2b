// V8 as the oracle: it writes the assertions of generated scripts, and checks those of the others.

import { importBuilt, watToWasm } from "../support";

/** An i32 or an i64. Floats cross as their bits, which JavaScript would not keep. */
export type Integer = number | bigint;
export type Invocation = [name: string, ...values: Integer[]];
export type Outcome = { values: Integer[] } | { trap: string };

const TRAPS: Record<string, string> = {
  unreachable: "unreachable",
  "memory access out of bounds": "out of bounds memory access",
  "table index is out of bounds": "out of bounds table access",
  "divide by zero": "integer divide by zero",
  "remainder by zero": "integer divide by zero",
  "divide result unrepresentable": "integer overflow",
  // V8 says this of a NaN too, so a script that it judges must not truncate one.
  "float unrepresentable in integer range": "integer overflow",
  // And this of a null entry too, so it must not call one.
  "null function or function signature mismatch": "indirect call type mismatch",
  "Maximum call stack size exceeded": "call stack exhausted",
};

export async function instantiate(module: string) {
  const { instance } = await WebAssembly.instantiate(await watToWasm(module));
  return ([name, ...values]: Invocation): Outcome => {
    try {
      return { values: [instance.exports[name](...values) ?? []].flat() };
    } catch (error) {
      if (error.message in TRAPS) return { trap: TRAPS[error.message] };
      throw error;
    }
  };
}

export const constantOf = (value: Integer) => `(${typeof value === "bigint" ? "i64" : "i32"}.const ${value})`;

/** The module, and an assertion that each invocation does what it does under V8. */
export async function scriptFor(module: string, invocations: Invocation[]): Promise<string> {
  const invoke = await instantiate(module);
  const assertions = invocations.map((invocation) => {
    const [name, ...values] = invocation;
    const action = `(invoke "${name}" ${values.map(constantOf).join(" ")})`;
    const outcome = invoke(invocation);
    if ("values" in outcome) return `(assert_return ${action} ${outcome.values.map(constantOf).join(" ")})`;
    return `(assert_${outcome.trap === "call stack exhausted" ? "exhaustion" : "trap"} ${action} "${outcome.trap}")`;
  });
  return `${module}\n${assertions.join("\n")}\n`;
}

/** The lines of the script's assertions that do not hold under V8. Its functions take and give integers only. */
export async function linesFailingUnderV8(script: string): Promise<number[]> {
  const { readScript } = await importBuilt("wast/script.js");
  const failing = [];
  let invoke: Awaited<ReturnType<typeof instantiate>>;
  for (const command of readScript(script)) {
    if (command.kind === "instantiate") {
      invoke = await instantiate(command.module.text);
      continue;
    }
    const { action, expectation } = command;
    const outcome = invoke([
      action.exportName,
      ...action.values.map(({ type, bits }) => (type === "i64" ? bits : Number(bits))),
    ]);
    if (!meets(outcome, expectation)) failing.push(command.line);
  }
  return failing;
}

function meets(outcome: Outcome, { message, patterns }): boolean {
  if ("trap" in outcome) return outcome.trap === message;
  const values = outcome.values.map((value) =>
    typeof value === "bigint"
      ? { type: "i64", bits: BigInt.asUintN(64, value) }
      : { type: "i32", bits: BigInt(value >>> 0) },
  );
  return patterns?.length === values.length && values.every((value, i) => patterns[i](value));
}

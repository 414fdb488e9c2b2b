import { constantOf, instantiate } from "../v8";

/** A command that exits with the number of the first invocation to differ from V8. It stops at the first trap. */
export async function commandOf({ fields, invocations }) {
  const invoke = await instantiate(`(module ${fields})`);
  const checks = [];
  let trap = "";
  for (const [name, ...values] of invocations) {
    const outcome = invoke([name, ...values]);
    const call = `(call $${name.replace(" ", "")} ${values.map(constantOf).join(" ")})`;
    if ("trap" in outcome) {
      checks.push(`(drop ${call})`);
      trap = outcome.trap;
      break;
    }
    const expected = constantOf(outcome.values[0]);
    checks.push(
      `(if (${expected.slice(1, 4)}.ne ${call} ${expected}) (then (call $exit (i32.const ${checks.length + 1}))))`,
    );
  }
  const exit = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))';
  return { module: `(module ${exit}\n${fields}\n(func (export "_start")\n${checks.join("\n")}))`, trap };
}

// Small components for the tests beside this file.

/** Its `run` gives what the core expression does: 0 for `ok`. */
export function command(result: string, fields = "", version = "0.2.0"): string {
  return `(component ${fields}
    (core module $M (func $main (export "run") (result i32) ${result}))
    (core instance $m (instantiate $M))
    (func $run (result (result)) (canon lift (core func $m "run")))
    (instance $command (export "run" (func $run)))
    (export "wasi:cli/run@${version}" (instance $command)))`;
}

/**
 * For each name it exports a function that gives back its one parameter `value`, of that type. Sixteen more options
 * make the parameters go through memory, where the result then lies too. `declarations` come first.
 */
export function echoes(types: Record<string, string>, declarations = ""): string {
  const padding = Array.from({ length: 16 }, (_, i) => `(param "p${i}" (option u8))`).join(" ");
  const lifts = Object.entries(types).map(
    ([name, type]) => `(func (export "${name}") (param "value" ${type}) ${padding} (result (tuple ${type} (option u8)))
      (canon lift (core func $m "echo") (memory (core memory $m "memory")) (realloc (core func $m "realloc"))))`,
  );
  return `(component ${declarations}
    (core module $M (memory (export "memory") 1)
      (global $free (mut i32) (i32.const 8))
      (func (export "realloc") (param i32 i32 i32 i32) (result i32)
        (global.get $free)
        (global.set $free (i32.and (i32.add (i32.add (global.get $free) (local.get 3)) (i32.const 7)) (i32.const -8))))
      (func (export "echo") (param i32) (result i32) (local.get 0)))
    (core instance $m (instantiate $M))
    ${lifts.join("\n")})`;
}

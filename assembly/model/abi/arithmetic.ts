// The arithmetic of constant expressions, which the compiler does where it can and the runtime otherwise.

/** In the order of the opcodes. */
export const enum Arithmetic {
  Add,
  Subtract,
  Multiply,
}

/** The low half of the result serves 32-bit operands. */
export function calculate(operation: Arithmetic, left: u64, right: u64): u64 {
  if (operation === Arithmetic.Add) return left + right;
  return operation === Arithmetic.Subtract ? left - right : left * right;
}

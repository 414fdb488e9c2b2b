// The opcodes behind the SIMD prefix that have immediates. All others are rows of graph/vector-operations.ts.

export const enum VectorOpcode {
  Load = 0x00,
  Load8Splat = 0x07,
  Store = 0x0b,
  Const = 0x0c,
  Shuffle = 0x0d,
  Load8Lane = 0x54,
  Store8Lane = 0x58,
  Load32Zero = 0x5c,
  Load64Zero = 0x5d,
}

export function accessesMemory(opcode: i32): bool {
  return opcode <= VectorOpcode.Store || (opcode >= VectorOpcode.Load8Lane && opcode <= VectorOpcode.Load64Zero);
}

export function accessesLane(opcode: i32): bool {
  return opcode >= VectorOpcode.Load8Lane && opcode < VectorOpcode.Load32Zero;
}

// Faults to plant in the compiler, one at a time, to see whether the differential fuzzer finds them. Each is a slip
// that a reviewer could miss. If the fuzzer misses one, mend the generators and leave the fault as it is.

/**
 * `right` is an expression that stands once in the `file`, below assembly/, and `wrong` takes its place.
 * @typedef {{ name: string, file: string, right: string, wrong: string }} Fault
 */

/** @type {(name: string, file: string, right: string, wrong: string) => Fault} */
const fault = (name, file, right, wrong) => ({ name, file, right, wrong });

// biome-ignore format: a table
const CODE_FAULTS = [
  fault("`extend8_s` of any byte is dropped", "ir/builder/fold.ts",
    "i8.MAX_VALUE as u64", "u8.MAX_VALUE as u64"),
  fault("a 64-bit shift loses its count's mask of 31", "ir/builder/fold.ts",
    "right.right.equals(bitWidth(type) - 1)", "right.right.equals(31)"),
  fault("a constant `i32.shr_u` shifts the sign in", "ir/builder/evaluate.ts",
    "unsignedBits(type, left)", "left as u64"),
  fault("a division takes a reciprocal that is one bit short", "ir/builder/divide.ts",
    "excess <= (1 as u64) << (log as u64)", "excess <= (2 as u64) << (log as u64)"),
  fault("a count of bits is thought to be less than the width", "ir/graph/known-bits.ts",
    "upTo(bitWidth(node.type))", "upTo(bitWidth(node.type) - 1)"),

  fault("overlap is judged by the wrong access's size", "optimize/aliasing.ts",
    "accessedBytes(first)", "accessedBytes(second)"),
  fault("a narrow store supplies a whole load", "optimize/load-elimination.ts",
    "effect.is(STORES) && effect.access === Access.Whole", "effect.is(STORES)"),
  fault("`<=` narrows a range as `<` does", "optimize/range.ts",
    "i64(condition === Condition.Less)", "i64(!isEqual)"),
  fault("a fact counts in every later block", "optimize/branch-elimination.ts",
    "fact.block.dominates(block)", "fact.block.index <= block.index"),
  fault("a check of bounds grows across a store", "optimize/bounds-checks.ts",
    "other.id < lastBarrier", "false"),

  fault("a division right behind a definition clobbers nothing", "backend/regalloc/timeline.ts",
    "this.arithmeticBefore[(start + 1) >> 1]", "this.arithmeticBefore[min(end >> 1, (start + 3) >> 1)]"),
  fault("a slot is free again at its value's first hole", "backend/regalloc/allocate.ts",
    "group.end", "lifetime.firstInterval.end"),
  fault("a vector stays in a half-saved register across a call", "backend/regalloc/groups.ts",
    "lifetime.type === Type.V128", "false"),
  fault("a move between slots takes the scratch register of a cycle", "backend/regalloc/parallel-move.ts",
    "this.readerCounts[cellOf(this.scratch(RegisterClass.Vector))] === 0", "true"),

  fault("`bpl`, `sil` and `dil` lack their REX prefix", "backend/x64/assembler.ts",
    "register >= 4", "register >= 8"),
  fault("a short jump's reach counts from its start", "backend/x64/assembler.ts",
    "fitsByte(distance - SHORT_JUMP_BYTES)", "fitsByte(distance)"),
  fault("an unsigned conversion loses its sticky bit", "backend/x64/expansions.ts",
    "ConditionCode.AboveOrEqual", "ConditionCode.Always"),

  fault("an unscaled offset may have nine bits and a sign", "backend/arm64/assembler.ts",
    "offset < 256", "offset < 512"),
  fault("`fmov` takes five bits of fraction", "backend/arm64/immediates.ts",
    "(ctz(bits) as i32) < zeros", "(ctz(bits) as i32) < zeros - 1"),
  fault("4096 fits in twelve bits", "backend/arm64/immediates.ts",
    "(magnitude & ~0xfff) === 0", "magnitude >= 0 && magnitude <= 0x1000"),
];

// biome-ignore format: a table
const HEAP_FAULTS = [
  fault("a map's only `externref` is not written", "backend/machine/stack-map-table.ts",
    "map.externals.length > 0", "map.externals.length > 1"),
  fault("two maps count as one if their first words agree", "backend/regalloc/stack-maps.ts",
    "this.isLiveSet(this.mapped)", "this.live[0] === this.mapped[0]"),
  fault("the walk of the stack passes over no stack arguments", "runtime/heap/roots.ts",
    "frameTop + frame.poppedBytes", "frameTop"),
  fault("a map's slots count from the stack's end after the call", "runtime/heap/roots.ts",
    "frameTop - frame.callingBytes", "stackPointer"),
  fault("the barrier takes an index for one of bytes", "backend/x64/heap-writer.ts",
    "barrier.indexShift", "0"),
  fault("the barrier has sixteen slots to a word", "backend/arm64/heap-writer.ts",
    "SLOT_SHIFT + SLOTS_PER_WORD_SHIFT", "SLOT_SHIFT + 4"),
  fault("an object is young if it is on the first way to a join", "optimize/allocations.ts",
    "starts[node.input(i).id] !== shared", "starts[node.input(i).id] === null"),
  fault("`array.copy` remembers slots by what they held before", "runtime/heap/arrays.ts",
    "base + origin + at", "base + start + at"),
  fault("a cast takes in the type behind its last subtype", "frontend/wasm/body/casts.ts",
    "(type.subtypeCount - 1) * LAYOUT_BYTES + 1", "type.subtypeCount * LAYOUT_BYTES + 1"),
  fault("a long struct is no `struct`", "frontend/wasm/body/casts.ts",
    "code === HeapType.Struct ? LayoutKind.LongStruct : LayoutKind.ReferenceArray",
    "code === HeapType.Struct ? LayoutKind.Struct : LayoutKind.ReferenceArray"),
];

/** Each group is hunted with the generators that `from` names. */
export const GROUPS = [
  { faults: CODE_FAULTS, from: "binaryen,own,smith,arithmetic,proposals", mostMissed: 2 },
  { faults: HEAP_FAULTS, from: "heap", mostMissed: 1 },
];
export const FAULTS = GROUPS.flatMap(({ faults }) => faults);

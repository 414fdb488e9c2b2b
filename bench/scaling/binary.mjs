// Just enough of the binary format to write modules of megabytes, for which a text parser would take minutes.

/** @typedef {number | Uint8Array | { [Symbol.iterator](): Iterator<Code> }} Code Bytes, nested to any depth. */

export const [I32, EMPTY] = [0x7f, 0x40];
export const [BLOCK, LOOP, IF, END] = [[0x02, EMPTY], [0x03, EMPTY], [0x04, EMPTY], 0x0b];
export const [ELSE, RETURN, DROP, ADD, MULTIPLY, XOR, ROTATE] = [0x05, 0x0f, 0x1a, 0x6a, 0x6c, 0x73, 0x77];
export const [EQUAL, LESS_SIGNED, SUBTRACT, AND] = [0x46, 0x48, 0x6b, 0x71];

/** @param {number} value @returns {number[]} */
export function unsigned(value) {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

/** @param {number} value Not negative. @returns {number[]} */
function signed(value) {
  return value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...signed(value >>> 7)];
}

/** @param {number} opcode @returns {(index: number) => Code} */
const withIndex = (opcode) => (index) => [opcode, unsigned(index)];
export const [branch, branchIf, call, get, set, tee] = [0x0c, 0x0d, 0x10, 0x20, 0x21, 0x22].map(withIndex);
/** @type {(value: number) => Code} */
export const constant = (value) => [0x41, signed(value)];
/** @type {(address: number) => Code} */
export const load = (address) => [constant(0), 0x28, 2, unsigned(address)];
/** @type {(depths: number[]) => Code} The last is the default. */
export const branchTable = (depths) => [0x0e, unsigned(depths.length - 1), depths.map(unsigned)];
/** @type {(depth: number) => Code} */
export const catchAll = (depth) => [0x1f, EMPTY, 1, 0x02, unsigned(depth)];

/** @template T @param {number} count @param {(index: number) => T} make @returns {T[]} */
export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** @param {Code} code @returns {Uint8Array} */
export function flatten(code) {
  /** @type {number[]} */
  const bytes = [];
  const add = (/** @type {Code} */ part) => {
    if (typeof part === "number") bytes.push(part);
    else for (const item of part) add(item);
  };
  add(code);
  return Uint8Array.from(bytes);
}

/** @param {Code} code @returns {Code} */
export function sized(code) {
  const bytes = flatten(code);
  return [unsigned(bytes.length), bytes];
}

/** @param {number} id @param {Code[]} items @returns {Code} */
const section = (id, items) => [id, sized([unsigned(items.length), items])];

/** A function from an i32 to an i32, with more locals of that type. @param {number} locals @param {Code} code @returns {Code} */
export function body(locals, code) {
  return sized([1, unsigned(locals), I32, code, END]);
}

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const TYPES = section(1, [
  [0x60, 1, I32, 1, I32],
  [0x60, 0, 0],
]);
const name = (/** @type {string} */ text) => sized(Buffer.from(text));

/**
 * A module that imports so many functions, and exports its own function under so many names besides `run` and `_start`.
 * @param {number} imports @param {number} exports @returns {Uint8Array}
 */
export function withInterface(imports, exports) {
  const run = unsigned(imports);
  const start = unsigned(imports + 1);
  return flatten([
    HEADER,
    TYPES,
    section(
      2,
      times(imports, (i) => [name("env"), name(`import${i}`), 0, 0]),
    ),
    section(3, [0, 1]),
    section(7, [
      [name("run"), 0, run],
      [name("_start"), 0, start],
      ...times(exports, (i) => [name(`export${i}`), 0, run]),
    ]),
    section(10, [body(0, get(0)), body(0, [])]),
  ]);
}

/**
 * A command with a memory. Function 0 is a callee that is too long to inline, and the bodies follow it. It exports the
 * last of them as `run`.
 * @param {Code[]} bodies @param {Code[]} dataSegments @returns {Uint8Array}
 */
export function command(bodies, dataSegments = []) {
  const callee = body(0, [get(0), times(200, (i) => [constant(i), i % 2 ? XOR : ADD])]);
  return flatten([
    HEADER,
    TYPES,
    section(3, [0, ...bodies.map(() => 0), 1]),
    section(5, [[0, 64]]),
    section(7, [
      [name("run"), 0, unsigned(bodies.length)],
      [name("_start"), 0, unsigned(bodies.length + 1)],
    ]),
    section(10, [callee, ...bodies, body(0, [])]),
    section(11, dataSegments),
  ]);
}

// WebAssembly's numeric instructions and awkward values, and the pieces of text that generated modules share.

export type Type = "i32" | "i64" | "f32" | "f64";
export type Operator = { name: string; operands: Type[]; result: Type };

export const TYPES: Type[] = ["i32", "i64", "f32", "f64"];

export const isFloat = (type: Type) => type.startsWith("f");
export const widthOf = (type: Type) => Number(type.slice(1));
export const range = (length: number) => Array.from({ length }, (_, index) => index);

function family(prefix: Type, names: string, operands: Type[], result = prefix): Operator[] {
  return names.split(" ").map((name) => ({ name: `${prefix}.${name}`, operands, result }));
}

export const COMPARISONS = TYPES.flatMap((type) =>
  family(
    type,
    isFloat(type) ? "eq ne lt gt le ge" : "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u",
    [type, type],
    "i32",
  ),
);

export const DIVISIONS = (["i32", "i64"] as Type[]).flatMap((type) =>
  family(type, "div_s div_u rem_s rem_u", [type, type]),
);

export const OPERATORS: Operator[] = [
  ...COMPARISONS,
  ...DIVISIONS,
  ...(["i32", "i64"] as Type[]).flatMap((type) => [
    ...family(type, "add sub mul and or xor shl shr_s shr_u rotl rotr", [type, type]),
    ...family(type, "clz ctz popcnt extend8_s extend16_s", [type]),
    ...family(type, "eqz", [type], "i32"),
    ...family(type, "trunc_f32_s trunc_f32_u trunc_sat_f32_s trunc_sat_f32_u", ["f32"]),
    ...family(type, "trunc_f64_s trunc_f64_u trunc_sat_f64_s trunc_sat_f64_u", ["f64"]),
  ]),
  ...(["f32", "f64"] as Type[]).flatMap((type) => [
    ...family(type, "add sub mul div min max copysign", [type, type]),
    ...family(type, "abs neg sqrt ceil floor trunc nearest", [type]),
    ...family(type, "convert_i32_s convert_i32_u", ["i32"]),
    ...family(type, "convert_i64_s convert_i64_u", ["i64"]),
  ]),
  ...family("i32", "wrap_i64", ["i64"]),
  ...family("i64", "extend_i32_s extend_i32_u", ["i32"]),
  ...family("i64", "extend32_s", ["i64"]),
  ...family("f32", "demote_f64", ["f64"]),
  ...family("f64", "promote_f32", ["f32"]),
  ...family("i32", "reinterpret_f32", ["f32"]),
  ...family("i64", "reinterpret_f64", ["f64"]),
  ...family("f32", "reinterpret_i32", ["i32"]),
  ...family("f64", "reinterpret_i64", ["i64"]),
];

export const isTrappingTruncation = ({ name }: Operator) => /trunc_f/.test(name);

const FLOATS = "0 -0 1 -1.5 2.5 0.1 inf -inf nan -nan:0x1";

export const EDGE_VALUES: Record<Type, string[]> = {
  i32: "0 1 -1 2 9 31 32 33 128 -129 0xffff 0x7fffffff -0x80000000".split(" "),
  i64: "0 1 -1 8 63 64 65 0x7fffffff 0x80000000 -0x80000001 0xffffffff 0x7fffffffffffffff -0x8000000000000000".split(
    " ",
  ),
  f32: `${FLOATS} 0x1p-149 0x1.fffffep127`.split(" "),
  f64: `${FLOATS} 0x1p-1074 0x1.fffffffffffffp1023`.split(" "),
};

/** Either side of the limits of each conversion, and where rounding twice would differ from rounding once. */
export const CONVERSION_VALUES: Record<Type, string[]> = {
  i32: ["0x1000001", "0xffffff7f", "0x80"],
  i64: ["0x20000020000001", "0x8000008000000001", "0x8000000000000401", "0xfffffffffffffbff"],
  f32: [-1, 0, 23, 31, 32, 63, 64].flatMap((power) =>
    ["", "-"].flatMap((sign) => [
      `${sign}0x1.fffffep${power - 1}`,
      `${sign}0x1p${power}`,
      `${sign}0x1.000002p${power}`,
    ]),
  ),
  f64: [-1, 0, 31, 32, 52, 63, 64]
    .flatMap((power) => [`0x1.fffffffffffffp${power - 1}`, `0x1p${power}`, `0x1.0000000000001p${power}`])
    .concat("2147483649")
    .flatMap((value) => [value, `-${value}`]),
};

/** An expression's bits as an i64. */
export function bitsOf(type: Type, expression: string): string {
  if (type === "i64") return expression;
  if (type === "f64") return `(i64.reinterpret_f64 ${expression})`;
  return `(i64.extend_i32_u ${type === "f32" ? `(i32.reinterpret_f32 ${expression})` : expression})`;
}

/** Instructions that mix the i64 expressions into one, in which their order shows. */
export function hashOf(expressions: string[], initial = "(i64.const 0)"): string {
  const mix = "i64.xor (i64.const 0x9e3779b97f4a7c15) i64.mul (i64.const 29) i64.rotl";
  return [initial, ...expressions.map((expression) => `${expression} ${mix}`)].join("\n    ");
}

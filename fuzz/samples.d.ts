// What the fuzzer borrows from the tests. The bundler resolves it to test/fuzz/samples.ts.

declare module "#samples" {
  export class Choices {
    constructor(seed: number);
    below(limit: number): number;
    oneIn(count: number): boolean;
    pick<T>(options: readonly T[]): T;
    list<T>(length: number, make: () => T): T[];
    weighted<T>(options: [weight: number, make: () => T][]): T;
  }
  export type NumericType = "i32" | "i64" | "f32" | "f64";
  export interface Operator {
    name: string;
    operands: NumericType[];
    result: NumericType;
  }
  export const OPERATORS: Operator[];
  export function bitsOf(type: NumericType, expression: string): string;
  export type Invocation = [name: string, ...values: (number | bigint)[]];
  export function randomProgram(seed: number): { module: string; invocations: Invocation[] };
  export function randomUnit(seed: number): Uint8Array;
  export const MANGLED_NAMES: [mangled: string, readable: string][];
  export const WITHOUT_WASM_OPT: NodeJS.ProcessEnv;
  export function leb(value: number): number[];
  export function componentScripts(): string[];
  export function locateSpecTests(): string;
}

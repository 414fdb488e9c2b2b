/** What wasm-tools prints, read as nested lists. JSDoc cannot declare a type that holds itself. */
export type Expression = string | Expression[];

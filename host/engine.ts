// The engine's own `WebAssembly`, as it was at the start. A program may put `gyre/native` in its place later.

export const engine: typeof WebAssembly = Object.create(null, Object.getOwnPropertyDescriptors(WebAssembly));

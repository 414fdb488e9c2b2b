import * as standard from "./standard.js";

/** An object that can take the place of the global one, for packages that have no other way to choose an engine. */
export const WebAssembly: typeof standard = Object.defineProperties({} as typeof standard, {
  ...Object.fromEntries(Object.entries(standard).map(([name, value]) => [name, describe(name, value)])),
  [Symbol.toStringTag]: { value: "WebAssembly", configurable: true },
});

function describe(name: string, value: unknown): PropertyDescriptor {
  if (typeof value !== "function") return { get: () => value, enumerable: true, configurable: true };
  const isClass = /^[A-Z]/.test(name);
  return { value, writable: true, enumerable: !isClass, configurable: true };
}

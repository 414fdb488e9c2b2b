import { defineConfig } from "vitest/config";

// A test may have to build the compiler, or compile a program of many megabytes.
const TIMEOUT_MILLISECONDS = 600_000;

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need browsers and other runtimes, and have their own script.
    exclude: ["test/hosts/**"],
    testTimeout: TIMEOUT_MILLISECONDS,
    hookTimeout: TIMEOUT_MILLISECONDS,
    // Built output runs as Node would run it, untouched by Vite.
    server: { deps: { external: [/\/(build|dist)\//] } },
  },
});

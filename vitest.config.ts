import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { findRecentNode } from "./bench/install.mjs";
import { WINE_ENVIRONMENT } from "./test/support/wine";

// A test may have to build the compiler, or compile a program of many megabytes.
const TIMEOUT_MILLISECONDS = 600_000;

/** With these, `npm test` would take over ten minutes on two cores. */
const SWEEP_ONLY = [
  "test/backend/arm64/reach.test.ts",
  "test/codegen/large-shapes.test.ts",
  "test/driver/profiles.test.ts",
  "test/eddy/eddy.test.ts",
  "test/engine/engine.test.ts",
  "test/fuzz/fuzz.test.ts",
  "test/host/{component,terminal,windows}.test.ts",
  "test/host/native/termination.test.ts",
  "test/link/debugging.test.ts",
  "test/runtime/data.test.ts",
  "test/runtime/library/example.test.ts",
  "test/runtime/threads/{descriptors,spawning}.test.ts",
  "test/runtime/wasi/{pointers,working-directory}.test.ts",
  "test/runtime/wasi/preview2/calls.test.ts",
  "test/runtime/windows/unwinding.test.ts",
  "test/spec/{components,wasi-threads}.test.ts",
];

/** These ask `IS_SWEEP`, and then take other levels and targets, or more rounds. */
const SWEPT_AGAIN = [
  "test/codegen/{pitfalls,profiles,proposals}.test.ts",
  "test/frontend/component/scripts.test.ts",
  "test/frontend/wasm/features.test.ts",
  "test/runtime/jit/c.test.ts",
  "test/runtime/traps.test.ts",
  "test/runtime/wasi/embedded.test.ts",
  "test/runtime/wasi/preview2/names.test.ts",
  "test/spec/{suite,proposals}.test.ts",
];
const IS_SWEEP = process.env.GYRE_SWEEP !== undefined;
const IS_LONG = process.env.GYRE_SWEEP === "long";

export default defineConfig({
  // The build puts these beside the hosts, whose sources some tests import.
  resolve: {
    alias: [
      { find: /^\.\.\/(model\/.*)\.js$/, replacement: fileURLToPath(new URL("assembly/$1.ts", import.meta.url)) },
    ],
  },
  test: {
    include: IS_SWEEP && !IS_LONG ? [...SWEEP_ONLY, ...SWEPT_AGAIN] : ["test/**/*.test.ts"],
    // Those of hosts need browsers and other runtimes, and have their own script.
    exclude: ["test/hosts/**", ...(IS_SWEEP ? [] : SWEEP_ONLY)],
    // Tests mostly wait for a process of their own, so vitest's spare core would stay idle.
    maxWorkers: availableParallelism(),
    // Keeps `gyre run` out of the user's own cache, where only outside suites go.
    env: {
      XDG_CACHE_HOME: fileURLToPath(new URL("build/test-cache", import.meta.url)),
      USER_CACHE_HOME: process.env.XDG_CACHE_HOME ?? "",
      // Where this names a file, reading it triples the time that Node takes to start, and tests start it thousands of times.
      NODE_EXTRA_CA_CERTS: "",
      GYRE_NODE: findRecentNode() ?? "",
      ...WINE_ENVIRONMENT,
    },
    globalSetup: "test/support/wine.ts",
    testTimeout: TIMEOUT_MILLISECONDS,
    hookTimeout: TIMEOUT_MILLISECONDS,
    // Built output runs as Node would run it, untouched by Vite.
    server: { deps: { external: [/\/(build|dist)\//] } },
  },
});

import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { findRecentNode } from "./bench/install.mjs";

// A test may have to build the compiler, or compile a program of many megabytes.
const TIMEOUT_MILLISECONDS = 600_000;

export default defineConfig({
  // The build puts these beside the hosts, whose sources some tests import.
  resolve: {
    alias: [
      { find: /^\.\.\/(model\/.*)\.js$/, replacement: fileURLToPath(new URL("assembly/$1.ts", import.meta.url)) },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    // These need browsers and other runtimes, and have their own script.
    exclude: ["test/hosts/**"],
    // Tests mostly wait for a process of their own, so vitest's spare core would stay idle.
    maxWorkers: availableParallelism(),
    // Keeps `gyre run` out of the user's own cache, where only outside suites go.
    env: {
      XDG_CACHE_HOME: fileURLToPath(new URL("build/test-cache", import.meta.url)),
      USER_CACHE_HOME: process.env.XDG_CACHE_HOME ?? "",
      GYRE_NODE: findRecentNode() ?? "",
    },
    testTimeout: TIMEOUT_MILLISECONDS,
    hookTimeout: TIMEOUT_MILLISECONDS,
    // Built output runs as Node would run it, untouched by Vite.
    server: { deps: { external: [/\/(build|dist)\//] } },
  },
});

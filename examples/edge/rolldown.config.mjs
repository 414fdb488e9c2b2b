// Bundles the worker's JavaScript. The wasm modules stay apart, under the names that config.capnp gives them.

import { basename } from "node:path";

export default {
  input: "worker.ts",
  resolve: { conditionNames: ["workerd"] },
  external: /\.wasm$/,
  output: { file: "bundle.js", paths: (/** @type {string} */ path) => `./${basename(path)}` },
};

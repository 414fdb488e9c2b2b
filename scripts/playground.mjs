// Builds the playground from dist/, and serves it to this machine alone: node scripts/playground.mjs [--port N]
//
// The site is also left in build/playground, for any static server.

import { createServer } from "node:http";
import { extname } from "node:path";
import { parseArgs } from "node:util";
import { fromRoot, writeTree } from "./files.mjs";
import { buildPlayground } from "./web.mjs";

const HOST = "127.0.0.1";
const DEFAULT_PORT = "8040";

/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
/** A page that is isolated gets a finer clock for the times of passes. */
const ISOLATION = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

/** @param {string} problem @returns {never} */
function quit(problem) {
  console.error(`playground: ${problem}`);
  process.exit(1);
}

const { port } = parseArgs({ options: { port: { type: "string", default: DEFAULT_PORT } } }).values;
if (!/^\d+$/.test(port) || Number(port) > 65535) quit(`--port takes a number up to 65535, not "${port}"`);
const site = await buildPlayground(process.env.GYRE_BUILD ?? fromRoot("dist"));
writeTree(fromRoot("build/playground"), site);

const server = createServer((request, response) => {
  const path = (request.url ?? "/").replace(/\?.*/, "").slice(1) || "index.html";
  if (!Object.hasOwn(site, path)) return response.writeHead(404).end("not found\n");
  response.writeHead(200, { "content-type": MEDIA_TYPES[extname(path)] ?? "text/plain", ...ISOLATION }).end(site[path]);
});
server.on("error", (error) => quit(`${error.message}; choose another port with --port`));
server.listen(Number(port), HOST, () => {
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`The playground is at http://${HOST}:${address.port}/`);
});

// Has the compiler that was just built make the add-on through which Node and Deno load native code.

import { cached, digestOfFiles } from "./cache.mjs";

/** @import { Files } from "./files.mjs" */

/** As `process.arch` names them. */
const TARGETS = ["x64", "arm64"];

/** @param {string} profile @param {Files} component @returns {Promise<Files>} */
export function buildBridges(profile, component) {
  return cached(`${profile} bridges`, digestOfFiles(component), async () => {
    const glue = Buffer.from(component["component/gyre.js"]).toString("base64");
    const { instantiate } = await import(`data:text/javascript;base64,${glue}`);
    const coreModule = (/** @type {string} */ name) =>
      new WebAssembly.Module(Buffer.from(component[`component/${name}`]));
    const { compiler, hosts } = instantiate(coreModule, {});
    const bridges = TARGETS.map((target) => {
      const options = new compiler.Options();
      options.setTarget(target);
      options.setVerification(true);
      return [`native/bridge-${target}.node`, hosts.nodeBridge(options)];
    });
    return Object.fromEntries(bridges);
  });
}

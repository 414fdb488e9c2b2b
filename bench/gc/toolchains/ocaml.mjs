// OCaml and wasm_of_ocaml, from Debian's unstable suite: no release has one that can target WASI.

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { installOnce } from "../../install.mjs";

const INSTALLER = fileURLToPath(new URL("ocaml-from-debian.sh", import.meta.url));

/** @type {import("../programs.mjs").Compiler} */
export async function compileOcaml(sources, scratch) {
  const tools = installOnce("ocaml", (directory) => execFileSync("sh", [INSTALLER, directory], { stdio: [0, 2, 2] }));
  const env = { ...process.env, PATH: `${join(tools, "bin")}:${process.env.PATH}` };
  const run = (/** @type {string} */ tool, /** @type {string[]} */ ...words) =>
    execFileSync(tool, words, { cwd: scratch, env, stdio: ["ignore", 2, 2] });
  return sources.map((source) => {
    const { name, base } = parse(source);
    copyFileSync(source, join(scratch, base));
    run("ocamlc.opt", base, "-o", `${name}.byte`);
    run("wasm_of_ocaml", "--enable", "wasi", "--opt", "2", `${name}.byte`, "-o", `${name}.js`);
    const assets = join(scratch, `${name}.assets`);
    const [module] = readdirSync(assets).filter((file) => file.endsWith(".wasm"));
    return readFileSync(join(assets, module));
  });
}

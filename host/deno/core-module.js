// Deno needs no permission for what a program imports. These files are JavaScript since tsc cannot parse source imports.

import source core from "../component/gyre.core.wasm";

export default core;

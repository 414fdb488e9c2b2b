// Deno needs no permission for what a program imports. These files are JavaScript since tsc cannot parse source imports.

import source core from "../component/gyre.core.wasm";
import source core2 from "../component/gyre.core2.wasm";
import source core3 from "../component/gyre.core3.wasm";

export default { "gyre.core.wasm": core, "gyre.core2.wasm": core2, "gyre.core3.wasm": core3 };

import type { CoreModules } from "../platform.js";

declare const modules: CoreModules;
export default modules;

import source parser from "../component/wasm-tools.core.wasm";

export default parser;

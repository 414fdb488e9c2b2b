declare const parser: WebAssembly.Module;
export default parser;

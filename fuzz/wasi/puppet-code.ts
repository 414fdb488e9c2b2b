// A puppet is a guest that makes whichever call of WASI it reads from its standard input, and writes back what that gave.
//
// A request is a `REQUEST_HEAD_BYTES` head, and then the bytes that its arguments point to. The head has three words of 32
// bits (the whole size, the function's index, and how many bytes from `RESULTS` on the call may write), padding, and 16
// arguments of 64 bits. A reply is its size, padding, the flat result in 64 bits, and the memory from `RESULTS` on.

import { componentEmbed, componentNew, parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { commandWorld, listFunctions, RUN_EXPORT, type WasiFunction } from "./interfaces.js";
import { flatten } from "./values.js";

export const REQUEST: number = 1024;
export const ARGUMENTS_OFFSET: number = 16;
export const REQUEST_HEAD_BYTES: number = ARGUMENTS_OFFSET + 16 * 8;
export const RESULTS: number = 4 << 20;
export const REPLY_HEAD_BYTES: number = 16;
const REPLY = RESULTS - REPLY_HEAD_BYTES;
/** What WASI 0.2 lets a blocking write have. */
const CHUNK_BYTES = 4096;

interface Import {
  key: string;
  moduleName: string;
  name: string;
  parameters: string[];
  results: string[];
}

/** Each letter is a parameter: `i` has 32 bits, and `l` 64. */
// biome-ignore format: a list
export const PREVIEW1_CALLS: Record<string, string> = {
  fd_read: "iiii", fd_write: "iiii", fd_close: "i", fd_pread: "iiili", fd_pwrite: "iiili", fd_readdir: "iiili",
  fd_filestat_get: "ii", fd_filestat_set_size: "il", fd_filestat_set_times: "illi", path_open: "iiiiillii",
  path_create_directory: "iii", path_remove_directory: "iii", path_unlink_file: "iii", path_rename: "iiiiii",
  path_link: "iiiiiii", path_symlink: "iiiii", path_readlink: "iiiiii", path_filestat_get: "iiiii",
  path_filestat_set_times: "iiiilli",
};

/** `word` is the type of an address or a length. */
export function coreTypeOf({ parameters, result }: WasiFunction, word = "i32"): Pick<Import, "parameters" | "results"> {
  const flat = parameters.flatMap((type) => flatten(type, word));
  const results = result ? flatten(result, word) : [];
  return results.length > 1 ? { parameters: [...flat, word], results: [] } : { parameters: flat, results };
}

/** `channel` defines `$read` and `$write`, which take an address and a count and give a count, and the export. */
function moduleText(imports: Import[], channel: string): string {
  const declarations = imports.map(
    ({ key, moduleName, name, parameters, results }) =>
      `(import "${moduleName}" "${name}" (func $${key} (param ${parameters.join(" ")}) (result ${results.join(" ")})))`,
  );
  const thunks = imports.map(({ key, parameters, results: [result] }) => {
    const loads = parameters.map((type, i) => `(${type}.load (i32.const ${REQUEST + ARGUMENTS_OFFSET + 8 * i}))`);
    const widen = result === undefined ? "i64.const 0" : result === "i32" ? "i64.extend_i32_u" : "";
    return `(func $call-${key} (result i64) (call $${key} ${loads.join(" ")}) ${widen})`;
  });
  const transferAll = (name: string): string => `(func $${name}-all (param $at i32) (param $end i32) (result i32)
    (local $count i32)
    (loop $more
      (local.set $count (call $${name} (local.get $at) (i32.sub (local.get $end) (local.get $at))))
      (if (i32.eqz (local.get $count)) (then (return (i32.const 0))))
      (br_if $more (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $count))) (local.get $end))))
    (i32.const 1))`;
  return `(module ${declarations.join("\n")}
    (memory (export "memory") 256)
    (global $top (mut i32) (i32.const 0))
    (table funcref (elem ${imports.map(({ key }) => `$call-${key}`).join(" ")}))
    ${thunks.join("\n")} ${transferAll("read")} ${transferAll("write")} ${channel}
    (func $serve
      (loop $next
        (br_if 1 (i32.eqz (call $read-all (i32.const ${REQUEST}) (i32.const ${REQUEST + 4}))))
        (drop (call $read-all (i32.const ${REQUEST + 4}) (i32.add (i32.const ${REQUEST}) (i32.load (i32.const ${REQUEST})))))
        (global.set $top (i32.add (i32.const ${RESULTS}) (i32.load (i32.const ${REQUEST + 8}))))
        (i64.store (i32.const ${REPLY + 8}) (call_indirect (result i64) (i32.load (i32.const ${REQUEST + 4}))))
        (i32.store (i32.const ${REPLY}) (i32.sub (global.get $top) (i32.const ${REPLY})))
        (br_if $next (call $write-all (i32.const ${REPLY}) (global.get $top))))))`;
}

export function preview1Puppet(): Promise<Uint8Array> {
  const imports = Object.entries(PREVIEW1_CALLS).map(([name, letters]) => ({
    key: name,
    moduleName: "wasi_snapshot_preview1",
    name,
    parameters: Array.from(letters, (letter) => (letter === "l" ? "i64" : "i32")),
    results: ["i32"],
  }));
  const transfer = (name: string, stream: number): string => `(func $${name} (param i32 i32) (result i32)
    (i32.store (i32.const 0) (local.get 0))
    (i32.store (i32.const 4) (local.get 1))
    (i32.store (i32.const 8) (i32.const 0))
    (drop (call $fd_${name} (i32.const ${stream}) (i32.const 0) (i32.const 1) (i32.const 8)))
    (i32.load (i32.const 8)))`;
  return parse(moduleText(imports, `${transfer("read", 0)} ${transfer("write", 1)} (export "_start" (func $serve))`));
}

const PREVIEW2_CHANNEL = `
  (global $input (mut i32) (i32.const 0))
  (global $output (mut i32) (i32.const 0))
  (func (export "cabi_realloc") (param i32 i32) (param $alignment i32) (param $size i32) (result i32) (local $start i32)
    (local.set $start (i32.and
      (i32.sub (i32.add (global.get $top) (local.get $alignment)) (i32.const 1))
      (i32.sub (i32.const 0) (local.get $alignment))))
    (global.set $top (i32.add (local.get $start) (local.get $size)))
    (local.get $start))
  (func $read (param $at i32) (param $count i32) (result i32)
    (global.set $top (local.get $at))
    (call $input-stream.blocking-read (global.get $input) (i64.extend_i32_u (local.get $count)) (i32.const 0))
    (select (i32.const 0) (i32.load (i32.const 8)) (i32.load8_u (i32.const 0))))
  (func $write (param $at i32) (param $count i32) (result i32)
    (if (i32.gt_u (local.get $count) (i32.const ${CHUNK_BYTES})) (then (local.set $count (i32.const ${CHUNK_BYTES}))))
    (call $output-stream.blocking-write-and-flush (global.get $output) (local.get $at) (local.get $count) (i32.const 0))
    (select (i32.const 0) (local.get $count) (i32.load8_u (i32.const 0))))
  (func (export "${RUN_EXPORT}") (result i32)
    (global.set $input (call $stdin.get-stdin))
    (global.set $output (call $stdout.get-stdout))
    (call $serve)
    (i32.const 0))`;

/** A component that imports all of WASI 0.2, or else the given functions. */
export async function preview2Puppet(functions: WasiFunction[] = listFunctions()): Promise<Uint8Array> {
  const imports = functions.map((wasiFunction) => ({ ...wasiFunction, ...coreTypeOf(wasiFunction) }));
  const binary = await parse(moduleText(imports, PREVIEW2_CHANNEL));
  return componentNew(await componentEmbed({ binary, witSource: commandWorld() }));
}

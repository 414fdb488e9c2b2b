import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { buildAndRun, buildExecutable, runOn, TARGETS, temporaryDirectory } from "../support";

// Each call has one argument that reaches past the end of the guest's one page. At 0 is the path "file", at 8 "new", at
// 16 a good vector, at 24 one that is too long and at 32 one that wraps. A number that ends in `n` is an i64.
const END = 65536;
const CALLS: [string, ...(number | bigint)[]][] = [
  ["args_sizes_get", 64, END - 3],
  ["args_get", END - 3, 1024],
  ["args_get", 64, END - 1],
  ["environ_sizes_get", END - 3, 64],
  ["environ_get", 64, END - 3],
  ["clock_res_get", 0, END - 7],
  ["clock_time_get", 0, 0n, END - 7],
  ["random_get", END - 1, 2],
  ["random_get", 2, -1],
  ["fd_fdstat_get", 1, END - 23],
  ["fd_filestat_get", 4, END - 63],
  ["fd_prestat_get", 3, END - 7],
  ["fd_prestat_dir_name", 3, END, 1],
  ["fd_read", 4, 24, 1, 64],
  ["fd_pread", 4, 32, 1, 0n, 64],
  ["fd_write", 4, 16, 2, 64],
  ["fd_write", 4, END - 7, 1, 64],
  ["fd_write", 4, 16, 0x2000_0001, 64],
  ["fd_write", 4, 16, 1, END - 3],
  ["fd_pwrite", 4, 32, 1, 0n, 64],
  ["fd_seek", 4, 0n, 0, END - 7],
  ["fd_tell", 4, END - 7],
  ["fd_readdir", 3, END - 1, 2, 0n, 64],
  ["fd_readdir", 3, 1024, 100, 0n, END - 3],
  ["path_open", 3, 0, END - 1, 2, 0, 2n, 0n, 0, 64],
  ["path_open", 3, 0, 8, 3, 1, 64n, 0n, 0, END - 3],
  ["path_create_directory", 3, 8, -1],
  ["path_remove_directory", 3, END, 1],
  ["path_unlink_file", 3, -1, 2],
  ["path_filestat_get", 3, 0, 0, 4, END - 63],
  ["path_filestat_set_times", 3, 0, END, 1, 0n, 0n, 0],
  ["path_link", 3, 0, 0, 4, 3, END, 1],
  ["path_rename", 3, 0, 4, 3, END, 1],
  ["path_symlink", END, 1, 3, 8, 3],
  ["path_readlink", 3, 0, 4, END - 1, 2, 64],
  ["poll_oneoff", END - 47, 1024, 1, 64],
  ["poll_oneoff", 2048, END - 31, 1, 64],
  ["poll_oneoff", 2048, 1024, 0x1000_0001, 64],
];

const typeOf = (value: number | bigint) => (typeof value === "bigint" ? "i64" : "i32");
const importOf = (id: string, name: string, args: (number | bigint)[]) =>
  `(import "wasi_snapshot_preview1" "${name}" (func $${id} (param ${args.map(typeOf).join(" ")}) (result i32)))`;
const callOf = (id: string, args: (number | bigint)[]) =>
  `(call $${id} ${args.map((value) => `(${typeOf(value)}.const ${value})`).join(" ")})`;

/** Opens the file as descriptor 4, then makes the call that the number of its arguments chooses. */
function callingModule() {
  const open = [3, 0, 0, 4, 0, 66n, 0n, 0, 64];
  const choices = CALLS.map(
    ([, ...args], i) =>
      `(if (i32.eq (i32.load (i32.const 72)) (i32.const ${i + 1})) (then (drop ${callOf(`${i}`, args)})))`,
  );
  return `(module
    ${CALLS.map(([name, ...args], i) => importOf(`${i}`, name, args)).join("\n")}
    ${importOf("open", "path_open", open)}
    ${importOf("count", "args_sizes_get", [72, 76])}
    (memory (export "memory") 1)
    (data (i32.const 0) "file") (data (i32.const 8) "new")
    (data (i32.const 16) "\\08\\00\\00\\00\\03\\00\\00\\00" "\\ff\\ff\\00\\00\\02\\00\\00\\00" "\\ff\\ff\\ff\\ff\\02\\00\\00\\00")
    (func (export "_start")
      (if (i32.or ${callOf("open", open)} ${callOf("count", [72, 76])}) (then unreachable))
      ${choices.join("\n")}))`;
}

describe.for(TARGETS)("guest pointers on %s", (target) => {
  const flags = ["--target", target];

  it("one that reaches out of bounds traps before the call has any effect", async () => {
    const executable = await buildExecutable(callingModule(), [...flags, "--dir", ".", "--env", "A=b"]);
    const cwd = temporaryDirectory({ file: "hello" });
    for (const [i, call] of CALLS.entries()) {
      const { status, stderr } = runOn(target, executable, Array(i).fill("x"), { cwd });
      expect([status, stderr.split("\n")[0]], call.join(" ")).toEqual([134, "wasm trap: out of bounds memory access"]);
    }
    expect(readdirSync(cwd)).toEqual(["file"]);
    expect(readFileSync(join(cwd, "file"), "utf8")).toBe("hello");
  });

  it("memory's last bytes are in bounds, also once it has grown", async () => {
    const module = `(module
      ${importOf("random", "random_get", [0, 0])}
      (memory (export "memory") 1)
      (func (export "_start")
        (if ${callOf("random", [END - 8, 8])} (then unreachable))
        (drop (memory.grow (i32.const 1)))
        (if ${callOf("random", [2 * END - 8, 8])} (then unreachable))
        (if (i64.eqz (i64.load (i32.const ${2 * END - 8}))) (then unreachable))))`;
    expect((await buildAndRun(module, { flags })).status).toBe(0);
  });
});

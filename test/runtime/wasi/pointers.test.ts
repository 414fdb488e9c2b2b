import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fromRoot, readTree } from "../../../scripts/files.mjs";
import { ALL_TARGETS, buildAndRun, buildExecutable, launcherFor, run, temporaryDirectory } from "../../support";
import { waysOn } from "./sandbox";

/** A number that ends in `n` is an i64. */
type Value = number | bigint;

// The guest has one page. At 0 is the path "file", at 8 "new", at 16 a good vector, at 24 one that is too long and at
// 32 one that wraps. Descriptor 4 is the file.
const END = 65536;
const pointer = (good: number, bytes: number) => ({ good, bad: END - bytes + 1 });
const out = (bytes: number) => pointer(1024, bytes);
const [FILE, NEW, VECTORS] = [
  [pointer(0, 4), 4],
  [pointer(8, 3), 3],
  [pointer(16, 8), 1],
];

/** Those of wasi_unstable have its name in front. */
const GOOD_CALLS: Record<string, (Value | ReturnType<typeof pointer>)[]> = {
  args_sizes_get: [out(4), out(4)],
  args_get: [out(8), out(4)],
  environ_sizes_get: [out(4), out(4)],
  environ_get: [out(4), out(4)],
  clock_res_get: [0, out(8)],
  clock_time_get: [0, 0n, out(8)],
  random_get: [out(2), 2],
  fd_fdstat_get: [1, out(24)],
  fd_filestat_get: [4, out(64)],
  fd_prestat_get: [3, out(8)],
  fd_prestat_dir_name: [3, out(2), 2],
  fd_read: [4, ...VECTORS, out(4)],
  fd_pread: [4, ...VECTORS, 0n, out(4)],
  fd_write: [4, ...VECTORS, out(4)],
  fd_pwrite: [4, ...VECTORS, 0n, out(4)],
  fd_seek: [4, 0n, 0, out(8)],
  fd_tell: [4, out(8)],
  fd_readdir: [3, out(100), 100, 0n, out(4)],
  path_open: [3, 0, ...NEW, 1, 64n, 0n, 0, out(4)],
  path_create_directory: [3, ...NEW],
  path_remove_directory: [3, ...NEW],
  path_filestat_get: [3, 0, ...FILE, out(64)],
  path_filestat_set_times: [3, 0, ...FILE, 0n, 0n, 0],
  path_link: [3, 0, ...FILE, 3, ...NEW],
  path_rename: [3, ...FILE, 3, ...NEW],
  path_symlink: [...FILE, 3, ...NEW],
  path_readlink: [3, ...FILE, out(2), 2, out(4)],
  path_unlink_file: [3, ...FILE],
  poll_oneoff: [pointer(2048, 48), out(32), 1, out(4)],
  unstable_fd_seek: [4, 0n, 0, out(8)],
  unstable_fd_filestat_get: [4, out(56)],
  unstable_path_filestat_get: [3, 0, ...FILE, out(56)],
  unstable_poll_oneoff: [pointer(2048, 56), out(32), 1, out(4)],
};

const spoiling = (args, spoiled?): Value[] => args.map((arg, i) => (i === spoiled ? arg.bad : (arg.good ?? arg)));

/** Each pointer in turn one byte too far; then bad vectors, and sums and products that wrap. */
const BAD_CALLS: [string, ...Value[]][] = [
  ...Object.entries(GOOD_CALLS).flatMap(([name, args]) =>
    args.flatMap((arg, i): [string, ...Value[]][] => (typeof arg === "object" ? [[name, ...spoiling(args, i)]] : [])),
  ),
  ["fd_read", 4, 24, 1, 64],
  ["fd_pread", 4, 32, 1, 0n, 64],
  ["fd_write", 4, 16, 2, 64],
  ["fd_write", 4, 16, 0x2000_0001, 64],
  ["fd_pwrite", 4, 32, 1, 0n, 64],
  ["random_get", 2, -1],
  ["path_create_directory", 3, 8, -1],
  ["path_unlink_file", 3, -1, 2],
  ["poll_oneoff", 2048, 1024, 0x1000_0001, 64],
];

const typeOf = (value: Value) => (typeof value === "bigint" ? "i64" : "i32");
const callOf = (id: string, args: Value[]) =>
  `(call $${id} ${args.map((value) => `(${typeOf(value)}.const ${value})`).join(" ")})`;

function importOf(name: string, args: Value[]) {
  const [, isUnstable, field] = /^(unstable_)?(.*)/.exec(name) ?? [];
  const type = `(param ${args.map(typeOf).join(" ")}) (result i32)`;
  return `(import "wasi_${isUnstable ? "unstable" : "snapshot_preview1"}" "${field}" (func $${name} ${type}))`;
}

/** Opens the file, then makes the bad call that the number of its arguments chooses, or else all the good ones. */
function callingModule() {
  const calls = Object.entries(GOOD_CALLS).map(([name, args]) => [name, spoiling(args)] as const);
  const choices = BAD_CALLS.map(
    ([name, ...args], i) =>
      `(if (i32.eq (i32.load (i32.const 72)) (i32.const ${i + 2})) (then (drop ${callOf(name, args)})))`,
  );
  return `(module
    ${calls.map(([name, args]) => importOf(name, args)).join("\n")}
    (memory (export "memory") 1)
    (data (i32.const 0) "file") (data (i32.const 8) "new")
    (data (i32.const 16) "\\08\\00\\00\\00\\03\\00\\00\\00" "\\ff\\ff\\00\\00\\02\\00\\00\\00" "\\ff\\ff\\ff\\ff\\02\\00\\00\\00")
    (func (export "_start")
      (if ${callOf("path_open", [3, 0, 0, 4, 0, 66n, 0n, 0, 64])} (then unreachable))
      (drop ${callOf("args_sizes_get", [72, 76])})
      ${choices.join("\n")}
      ${calls.map(([name, args]) => `(drop ${callOf(name, args)})`).join("\n")}))`;
}

it("the calls above have every pointer that the runtime uses", () => {
  const source = Object.values(readTree(fromRoot("assembly/runtime/wasi"))).join("\n");
  const declared = [...source.matchAll(/function wasi_(\w+)\(([^)]*)\)/g)].flatMap(([, name, list]) => {
    const parameters = list.split(",").slice(1);
    return parameters.flatMap((text, i) => (/^\s*[a-z]\w*: Pointer/.test(text) ? [`${name} ${i}`] : []));
  });
  const tested = Object.entries(GOOD_CALLS).flatMap(([name, args]) =>
    args.flatMap((arg, i) => (typeof arg === "object" ? [`${name} ${i}`] : [])),
  );
  expect(tested.sort()).toEqual(declared.sort());
});

describe.for(ALL_TARGETS)("guest pointers on %s", (target) => {
  const flags = ["--target", target];

  it("one that reaches out of bounds traps before the call has any effect", async () => {
    const executable = await buildExecutable(callingModule(), [...flags, "--dir", ".", "--env", "A=b"]);
    for (const { way, through } of waysOn(target)) {
      const cwd = temporaryDirectory({ file: "hello" });
      const [command, ...rest] = [...through, ...launcherFor(target), executable];
      for (const [i, call] of BAD_CALLS.entries()) {
        const { status, stderr } = run(command, [...rest, ...Array(i + 1).fill("x")], { cwd });
        const ending = [status, stderr.split("\n")[0]];
        expect(ending, `${call.join(" ")}, ${way}`).toEqual([134, "wasm trap: out of bounds memory access"]);
      }
      expect(readdirSync(cwd)).toEqual(["file"]);
      expect(readFileSync(join(cwd, "file"), "utf8")).toBe("hello");
      expect(run(command, rest, { cwd })).toMatchObject({ status: 0, stderr: "" });
    }
  });

  it("memory's last bytes are in bounds, also once it has grown", async () => {
    const module = `(module
      ${importOf("random_get", [0, 0])}
      (memory (export "memory") 1)
      (func (export "_start")
        (if ${callOf("random_get", [END - 8, 8])} (then unreachable))
        (drop (memory.grow (i32.const 1)))
        (if ${callOf("random_get", [2 * END - 8, 8])} (then unreachable))
        (if (i64.eqz (i64.load (i32.const ${2 * END - 8}))) (then unreachable))))`;
    expect((await buildAndRun(module, { flags })).status).toBe(0);
  });
});

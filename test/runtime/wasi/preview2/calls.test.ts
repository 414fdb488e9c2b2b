// WASI 0.2's files, and the table of its calls.

import { mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { print } from "@bytecodealliance/jco-transpile/wasm-tools";
import { describe, expect, it } from "vitest";
import { listFunctions } from "../../../../fuzz/wasi/interfaces";
import { coreTypeOf } from "../../../../fuzz/wasi/puppet-code";
import { compileAssemblyScript } from "../../../../scripts/assemblyscript.mjs";
import { HOST, run, WINDOWS } from "../../../support";
import { describeOutside, sandbox, shell, TARGETS_WITH_LINKS, timeStepOn, waysOn, whileSwapping } from "../sandbox";
import { FOLLOW, startGuest, TRAPPED } from "./guest";

const BOX = { directories: [{ host: "box", guest: "/" }] };
const READ_ONLY = { directories: [{ host: "box", guest: "/", readOnly: true }, { host: "outside" }] };
const TIMES = ["now", { timestamp: { seconds: 1234567890n, nanoseconds: 123456789 } }];
const text = (bytes) => bytes.toString();

it("each row of the table has a function in the runtime that takes its flat parameters", async () => {
  const module = await print(await compileAssemblyScript("assembly/runtime/index.ts", ["--target", "runtime"]));
  const exported = new Map(
    Array.from(module.matchAll(/\(export "(wasi2_\w+)" \(func (\S+)\)\)/g), ([, name, id]) => [name, id]),
  );
  const heads = new Map(Array.from(module.matchAll(/^ {2}\(func (\S+) (.*)/gm), ([, id, head]) => [id, head]));
  const functions = listFunctions();
  for (const row of functions) {
    const { parameters, results } = coreTypeOf(row, "i64");
    const [found, foundResult = ""] = heads.get(exported.get(row.runtimeName)).split("(result");
    const types = [found, foundResult].map((part) => part.match(/\bi(32|64)\b/g) ?? []);
    expect(types, row.key).toEqual([["i64", ...parameters], results]);
  }
  expect(new Set(functions.map((row) => row.runtimeName))).toEqual(new Set(exported.keys()));
});

describe.for(TARGETS_WITH_LINKS)("on %s", (target) => {
  const isWindows = target === WINDOWS;

  async function inBox(options = BOX, launch = {}) {
    const cwd = sandbox();
    const guest = await startGuest(target, options, { cwd, usesNtfsModel: isWindows, ...launch });
    const [box, other] = await guest.directories();
    const open = (path, flags = ["read"], opening = []) =>
      guest.ok("descriptor.open-at", box, FOLLOW, path, opening, flags);
    return { cwd, guest, box, other, open };
  }

  describe.for(waysOn(target))("$way", ({ through }) => {
    it("no call's path leads out of a grant", async () => {
      const { cwd, guest, box, open } = await inBox(BOX, { through });
      const before = describeOutside(cwd);
      const calls = (path) => [
        ["open-at", FOLLOW, path, [], ["read"]],
        ["open-at", FOLLOW, path, ["create", "truncate"], ["write"]],
        ["stat-at", FOLLOW, path],
        ["metadata-hash-at", FOLLOW, path],
        ["set-times-at", FOLLOW, path, ...TIMES],
      ];
      const entryCalls = (path) => [
        ...["create-directory-at", "remove-directory-at", "unlink-file-at", "readlink-at"].map((name) => [name, path]),
        ["symlink-at", "file", path],
        ["rename-at", path, box, "taken"],
        ["rename-at", "file", box, path],
        ["link-at", [], path, box, "taken"],
        ["link-at", [], "file", box, path],
      ];
      const ways = [
        "../outside",
        "dir/../../outside",
        "to-outside",
        "to-parent/outside",
        "to-absolute",
        `${cwd}/outside`,
      ];
      const paths = [...ways.map((way) => `${way}/secret`), "../box/file", "/file", ".."];
      const all = [
        ...[...paths, "to-secret", "to-new"].flatMap(calls),
        ...paths.flatMap(entryCalls),
        ["readlink-at", "to-absolute"],
        ["symlink-at", "/file", "absolute"],
      ];
      for (const [name, ...args] of all) {
        expect(await guest.outcome(`descriptor.${name}`, box, ...args), `${name} ${args}`).toBe("not-permitted");
      }
      expect(await guest.outcome("descriptor.stat-at", await open("dir"), [], "../file")).toBe("not-permitted");
      expect(await guest.outcome("descriptor.link-at", box, FOLLOW, "to-secret", box, "taken")).toBe("invalid");
      expect(await guest.outcome("descriptor.stat-at", box, FOLLOW, "to-dir/../to-file")).toBe("ok");
      expect(describeOutside(cwd)).toEqual(before);
    });

    it("a read-only grant refuses each kind of write", async () => {
      const { cwd, guest, box, other, open } = await inBox(READ_ONLY, { through });
      const describeBox = () => run("find", ["box", "-printf", "%p %s %n %C@\n"], { cwd }).stdout;
      const before = describeBox();
      const [file, dir] = [await open("file"), await open("dir")];
      for (const [expected, name, ...args] of [
        ["read-only", "open-at", box, [], "file", [], ["write"]],
        ["read-only", "open-at", box, [], "file", ["truncate"], ["read"]],
        ["read-only", "open-at", dir, [], "new", ["create"], []],
        ["read-only", "open-at", box, [], "dir", ["directory"], ["mutate-directory"]],
        ["read-only", "create-directory-at", dir, "new"],
        ["read-only", "remove-directory-at", box, "dir"],
        ["read-only", "unlink-file-at", dir, "inner"],
        ["read-only", "symlink-at", box, "file", "new"],
        ["read-only", "rename-at", box, "file", other, "new"],
        ["read-only", "rename-at", other, "secret", box, "new"],
        ["read-only", "link-at", box, [], "file", other, "new"],
        ["read-only", "link-at", other, [], "secret", box, "new"],
        ["read-only", "set-times-at", box, [], "file", ...TIMES],
        ["read-only", "set-times", file, ...TIMES],
        ["read-only", "set-times", box, ...TIMES],
        ["invalid", "set-size", file, 0],
        ["bad-descriptor", "write", file, "x", 0],
        ["bad-descriptor", "write-via-stream", file, 0],
        ["bad-descriptor", "append-via-stream", file],
      ]) {
        expect(await guest.outcome(`descriptor.${name}`, ...args), `${name} ${args}`).toBe(expected);
      }
      expect(await guest.ok("descriptor.get-flags", dir)).toEqual(["read"]);
      expect(await guest.ok("descriptor.get-flags", other)).toEqual(["read", "mutate-directory"]);
      expect(describeBox()).toBe(before);
    });

    it("a link that is swapped in does not lead out", async () => {
      const { cwd, guest, box } = await inBox(BOX, { through });
      const seen = new Set();
      await whileSwapping(cwd, async () => {
        for (let round = 0; round < 5 || seen.size < 3; round++) {
          const calls = Array.from({ length: 100 }, () =>
            guest.call("descriptor.stat-at", box, FOLLOW, "swapped/secret"),
          );
          for (const { ok, err } of await Promise.all(calls))
            if (err !== "not-directory") seen.add(err ?? `${ok.size} bytes`);
        }
      });
      expect([...seen].sort()).toEqual(["0 bytes", "no-entry", "not-permitted"]);
    });
  });

  it("streams keep their own positions, and appending follows other writers", async () => {
    const { cwd, guest, open } = await inBox();
    const file = await open("file", ["read", "write"]);
    const [writer, appender] = [
      await guest.ok("descriptor.write-via-stream", file, 1),
      await guest.ok("descriptor.append-via-stream", file),
    ];
    const reader = await guest.ok("descriptor.read-via-stream", file, 0);
    await guest.ok("output-stream.blocking-write-and-flush", appender, "!");
    await guest.ok("output-stream.write", writer, "E");
    writeFileSync(join(cwd, "box/file"), "?", { flag: "a" });
    await guest.ok("output-stream.write-zeroes", appender, 2);
    await guest.ok("output-stream.write", writer, "L");
    expect(await guest.ok("descriptor.write", file, "O", 4)).toBe(1n);
    expect((await guest.ok("descriptor.read", file, 3, 2)).map(text)).toEqual(["LlO", "false"]);
    expect((await guest.ok("descriptor.read", file, 3, 9)).map(text)).toEqual(["", "true"]);
    await guest.call("descriptor.drop", file);
    expect(text(await guest.ok("input-stream.read", reader, 0))).toBe("");
    expect(await guest.ok("input-stream.skip", reader, 1)).toBe(1n);
    expect(await guest.ok("output-stream.splice", appender, reader, 2)).toBe(2n);
    expect(text(await guest.ok("input-stream.blocking-read", reader, 2n ** 64n - 1n))).toBe("lO!?\0\0EL");
    expect(await guest.outcome("input-stream.read", reader, 1)).toBe("closed");
  });

  it("large transfers arrive whole", async () => {
    const { cwd, guest, open } = await inBox();
    const bytes = Buffer.alloc(3_000_000, "0123456");
    const file = await open("large", ["read", "write"], ["create", "exclusive"]);
    await guest.ok(
      "output-stream.blocking-write-and-flush",
      await guest.ok("descriptor.write-via-stream", file, 0),
      bytes,
    );
    expect(readFileSync(join(cwd, "box/large")).equals(bytes)).toBe(true);
    const [read] = await guest.ok("descriptor.read", file, bytes.length, 7);
    expect(read.equals(bytes.subarray(0, 1 << 20))).toBe(true);
  });

  // Windows keeps its named pipes in no directory.
  it.skipIf(isWindows)("a named pipe is read as it is filled", async () => {
    const { cwd, guest, open } = await inBox();
    run("mkfifo", ["box/pipe"], { cwd });
    const pipe = await open("pipe", ["read", "write"]);
    const reader = await guest.ok("descriptor.read-via-stream", pipe, 0);
    expect(text(await guest.ok("input-stream.read", reader, 9))).toBe("");
    expect(await guest.isReady("input-stream", reader)).toBe(false);
    await guest.ok("output-stream.write", await guest.ok("descriptor.write-via-stream", pipe, 0), "piped");
    expect(text(await guest.ok("input-stream.blocking-read", reader, 9))).toBe("piped");
  });

  it("listings do not disturb each other, and go on behind a name that is no UTF-8", async () => {
    const { cwd, guest, open } = await inBox();
    const names = Array.from({ length: 80 }, (_, i) => `${i}`.padEnd(200, "é").slice(0, 120));
    for (const name of names) writeFileSync(join(cwd, "box/dir", name), "");
    mkdirSync(Buffer.concat([Buffer.from(`${cwd}/box/dir/`), Buffer.of(0xff)]));
    const dir = await open("dir");
    const streams = [
      await guest.ok("descriptor.read-directory", dir),
      await guest.ok("descriptor.read-directory", dir),
    ];
    const found = [[], []];
    for (let i = 0; i < 2 * (names.length + 3); i++) {
      const { ok, err } = await guest.call("directory-entry-stream.read-directory-entry", streams[i % 2]);
      found[i % 2].push(err ?? (ok ? `${ok.type} ${ok.name}` : "the end"));
    }
    const expected = [
      ...[...names, "inner"].map((name) => `regular-file ${name}`),
      // There, a name is UTF-16.
      isWindows ? "directory \ufffd" : "illegal-byte-sequence",
      "the end",
    ].sort();
    expect(found.map((list) => list.sort())).toEqual([expected, expected]);
  });

  it("attributes are the file's own", async () => {
    const { cwd, guest, box, open } = await inBox();
    const [file, same, dir] = [
      await open("file", ["write", "data-integrity-sync"]),
      await open("to-file"),
      await open("dir", []),
    ];
    const hash = await guest.ok("descriptor.metadata-hash", file);
    await guest.ok("descriptor.set-size", file, 77);
    await guest.ok("descriptor.set-times", file, ...TIMES);
    for (const name of ["sync", "sync-data"]) await guest.ok(`descriptor.${name}`, file);
    await guest.ok("descriptor.advise", same, 0, 9, "no-reuse");
    const nanoseconds = 123456789 - (123456789 % timeStepOn(target));
    expect(statSync(join(cwd, "box/file"), { bigint: true }).mtimeNs).toBe(1234567890000000000n + BigInt(nanoseconds));
    expect(await guest.ok("descriptor.stat", same)).toMatchObject({
      type: "regular-file",
      "link-count": 1n,
      size: 77n,
      "data-modification-timestamp": { ...TIMES[1].timestamp, nanoseconds },
    });
    expect((await guest.ok("descriptor.stat-at", box, [], "to-file")).type).toBe("symbolic-link");
    expect(await guest.ok("descriptor.get-type", dir)).toBe("directory");
    expect(await guest.ok("descriptor.get-flags", file)).toEqual(["write", "data-integrity-sync"]);
    expect(await guest.ok("descriptor.metadata-hash-at", box, FOLLOW, "to-file")).toEqual(hash);
    expect((await guest.ok("descriptor.metadata-hash", dir)).lower).not.toBe(hash.lower);
    expect(await guest.call("descriptor.is-same-object", file, same)).toBe(true);
    expect(await guest.call("descriptor.is-same-object", file, dir)).toBe(false);
    const tooLate = { timestamp: { seconds: 2n ** 63n, nanoseconds: 0 } };
    expect(await guest.outcome("descriptor.set-times", file, "no-change", tooLate)).toBe("overflow");
  });

  // Windows has no limit on a file's size that a test could set.
  it.skipIf(isWindows)("a failed write tells why, and closes its stream", async () => {
    const { guest, open } = await inBox(BOX, { through: shell('ulimit -f 1; exec "$@"') });
    const stream = await guest.ok("descriptor.write-via-stream", await open("file", ["write"]), 0);
    const error = (await guest.outcome("output-stream.blocking-write-zeroes-and-flush", stream, 4096))[
      "last-operation-failed"
    ];
    expect(await guest.call("types.filesystem-error-code", error)).toBe("file-too-large");
    expect(await guest.call("error.to-debug-string", error)).toBe("EFBIG");
    expect(await guest.outcome("output-stream.check-write", stream)).toBe("closed");
  });

  it("a file is closed with its last stream, and a grant never", async () => {
    const { guest, box } = await inBox(BOX, { through: shell('ulimit -n 32; exec "$@"') });
    await guest.call("descriptor.drop", box);
    const [again] = await guest.directories();
    const open = () => guest.call("descriptor.open-at", again, [], "file", [], ["read"]);
    const streams = [];
    for (let { ok } = await open(); ok; { ok } = await open()) {
      streams.push(await guest.ok("descriptor.read-via-stream", ok, 0));
      await guest.call("descriptor.drop", ok);
    }
    expect(streams.length).toBeGreaterThan(10);
    await guest.call("input-stream.drop", streams[0]);
    expect([await open(), await open()]).toEqual([{ ok: expect.any(Number) }, { err: "io" }]);
  });

  it("a write past its permit traps, and writes nothing", async () => {
    const { cwd, guest, open } = await inBox();
    const stream = await guest.ok("descriptor.append-via-stream", await open("file", ["write"]));
    const permit = await guest.ok("output-stream.check-write", stream);
    expect((await guest.endingOf("output-stream.write-zeroes", stream, permit + 1n)).status).toBe(TRAPPED);
    expect(readFileSync(join(cwd, "box/file"), "utf8")).toBe("hello");
  });
});

it.for([
  [".", ".", "$"],
  ["/", "/", "$"],
  ["box", "box", "$"],
  [".", "/", "/"],
  ["box", "/data", "/data"],
  [".", ".", "/chosen", { PWD: "/chosen" }],
])("with %s granted as %s, the initial working directory is %s", async ([host, name, expected, env = {}]) => {
  const cwd = realpathSync(sandbox());
  const guest = await startGuest(HOST, { directories: [{ host, guest: name }], env }, { cwd });
  expect(await guest.call("environment.initial-cwd")).toBe(expected.replace("$", cwd));
});

it("a guest that knows its working directory may spell paths with it, and is stopped if that is ambiguous", async () => {
  const cwd = realpathSync(sandbox());
  const guest = await startGuest(HOST, { directories: [{ host: ".", guest: "." }], env: {} }, { cwd });
  const [home] = await guest.directories();
  // A C library drops the slash in front.
  const path = `${await guest.call("environment.initial-cwd")}/box/file`.slice(1);
  expect((await guest.ok("descriptor.stat-at", home, [], path)).size).toBe(5n);
  mkdirSync(join(cwd, cwd), { recursive: true });
  const ending = { status: 71, stderr: expect.stringContaining("spells /x and x alike") };
  expect(await guest.endingOf("descriptor.stat-at", home, [], path)).toEqual(ending);
});

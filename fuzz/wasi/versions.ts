// A step as calls of each version of WASI. Both give its outcome in the same words.

import type { Puppet } from "./puppet.js";
import { RESULTS } from "./puppet-code.js";
import type { Step } from "./steps.js";
import type { Place, Value } from "./values.js";

/** An error by 0.2's name for it, a new descriptor, or what the call has told. */
export type Outcome = { error: string } | { opened: number } | { told: string };

export interface Version {
  preopens(puppet: Puppet): Promise<number[]>;
  /** The step's `subject` and `other` are descriptors by now. */
  perform(puppet: Puppet, step: Step): Promise<Outcome>;
}

const DONE: Outcome = { told: "" };
const ROOM = 8192;
const TEXT = Buffer.from("written");
const NANOSECONDS = 1_000_000_000n;
/** Later times are the clock's, and differ from run to run. */
const RECENT_SECONDS = 1_000_000_000n;

function describeStatus(type: string, links: bigint, size: bigint, seconds: bigint): Outcome {
  // A link's size may be that of the world's path, and a directory's is up to the file system.
  const shape = type === "regular-file" ? ` ${links} ${size}` : "";
  return { told: `${type}${shape} ${seconds < RECENT_SECONDS ? seconds : "recent"}` };
}

// biome-ignore format: a list
const ERRORS: Record<number, string> = {
  2: "access", 8: "bad-descriptor", 10: "busy", 20: "exist", 28: "invalid", 31: "is-directory", 32: "loop",
  37: "name-too-long", 44: "no-entry", 54: "not-directory", 55: "not-empty", 63: "not-permitted", 69: "read-only",
};
const FILE_TYPES: Record<number, string> = { 3: "directory", 4: "regular-file", 7: "symbolic-link" };
const [RIGHT_TO_READ, RIGHT_TO_WRITE, SETS_MODIFICATION_TIME] = [1 << 1, 1 << 6, 1 << 2];

function readEntries(out: Buffer): Outcome {
  const entries: string[] = [];
  for (let at = 8; at < 8 + out.readUInt32LE(0); at += 24 + out.readUInt32LE(at + 16)) {
    const name = out.toString("utf8", at + 24, at + 24 + out.readUInt32LE(at + 16));
    if (name !== "." && name !== "..") entries.push(`${name} ${FILE_TYPES[out.readUInt8(at + 20)]}`);
  }
  return { told: entries.sort().join() };
}

export const preview1: Version = {
  preopens: async () => [3, 4],
  async perform(puppet, { call, subject, other, path, otherPath, follows, openFlags, writes, amount }) {
    /** A string stands for its address and length, and a list for an `iovec` and a count of 1. */
    async function make(
      name: string,
      args: (number | bigint | string | Buffer | number[])[],
      read = (_out: Buffer) => DONE,
    ): Promise<Outcome> {
      const lower = (place: Place, arg: (typeof args)[number]): (number | bigint)[] => {
        if (typeof arg === "string") return [place(Buffer.from(arg)), Buffer.byteLength(arg)];
        if (Buffer.isBuffer(arg)) return lower(place, [place(arg), arg.length]);
        return Array.isArray(arg) ? [place(new Uint8Array(Uint32Array.from(arg).buffer)), 1] : [arg];
      };
      const [errno, out] = await puppet.callPreview1(name, ROOM + 8, (place) =>
        args.flatMap((arg) => lower(place, arg)),
      );
      return errno === 0 ? read(out) : { error: ERRORS[errno] ?? `errno ${errno}` };
    }
    const text = (out: Buffer): Outcome => ({ told: out.toString("latin1", 8, 8 + out.readUInt32LE(0)) });
    const status = (out: Buffer): Outcome =>
      describeStatus(
        FILE_TYPES[out.readUInt8(16)] ?? "",
        out.readBigUInt64LE(24),
        out.readBigUInt64LE(32),
        out.readBigUInt64LE(48) / NANOSECONDS,
      );
    const lookup = Number(follows);
    const times = [0, BigInt(amount) * NANOSECONDS, SETS_MODIFICATION_TIME];
    switch (call) {
      case "open": {
        const rights = RIGHT_TO_READ | (writes ? RIGHT_TO_WRITE : 0);
        return make("path_open", [subject, lookup, path, openFlags, rights, 0, 0, RESULTS], (out) => ({
          opened: out.readUInt32LE(0),
        }));
      }
      case "stat-at":
        return make("path_filestat_get", [subject, lookup, path, RESULTS], status);
      case "touch-at":
        return make("path_filestat_set_times", [subject, lookup, path, ...times]);
      case "make-directory":
        return make("path_create_directory", [subject, path]);
      case "remove-directory":
        return make("path_remove_directory", [subject, path]);
      case "unlink":
        return make("path_unlink_file", [subject, path]);
      case "rename":
        return make("path_rename", [subject, path, other, otherPath]);
      case "link":
        return make("path_link", [subject, Number(writes), path, other, otherPath]);
      case "symlink":
        return make("path_symlink", [otherPath, subject, path]);
      case "readlink":
        return make("path_readlink", [subject, path, RESULTS + 8, ROOM, RESULTS], text);
      case "close":
        return make("fd_close", [subject]);
      case "read":
        return make("fd_pread", [subject, [RESULTS + 8, ROOM], 0, RESULTS], text);
      case "write":
        return make("fd_pwrite", [subject, TEXT, amount, RESULTS]);
      case "resize":
        return make("fd_filestat_set_size", [subject, amount]);
      case "touch":
        return make("fd_filestat_set_times", [subject, ...times]);
      case "stat":
        return make("fd_filestat_get", [subject, RESULTS], status);
      case "list": {
        const outcome = await make("fd_readdir", [subject, RESULTS + 8, ROOM, 0, RESULTS], readEntries);
        // The one error that the versions name differently.
        return "error" in outcome && outcome.error === "bad-descriptor" ? { error: "not-directory" } : outcome;
      }
    }
  },
};

const OPEN_FLAGS = ["create", "directory", "exclusive", "truncate"];
type Stat = { type: string; "link-count": bigint; size: bigint; "data-modification-timestamp": { seconds: bigint } };

async function listEntries(puppet: Puppet, stream: number): Promise<Outcome> {
  const entries: string[] = [];
  while (true) {
    const { ok, err } = (await puppet.call("directory-entry-stream.read-directory-entry", stream)) as {
      ok?: { name: string; type: string } | null;
      err?: string;
    };
    if (ok) entries.push(`${ok.name} ${ok.type}`);
    if (ok) continue;
    await puppet.call("directory-entry-stream.drop", stream);
    return err ? { error: err } : { told: entries.sort().join() };
  }
}

export const preview2: Version = {
  preopens: async (puppet) =>
    ((await puppet.call("preopens.get-directories")) as number[][]).map(([handle = 0]) => handle),
  async perform(puppet, { call, subject, other, path, otherPath, follows, openFlags, writes, amount }) {
    async function make<T>(
      name: string,
      args: Value[],
      read: (value: T) => Outcome | Promise<Outcome> = () => DONE,
    ): Promise<Outcome> {
      const result = (await puppet.call(`descriptor.${name}`, subject, ...args)) as { ok?: T; err?: string } | null;
      return result?.err ? { error: result.err } : read(result?.ok as T);
    }
    const status = (stat: Stat): Outcome =>
      describeStatus(stat.type, stat["link-count"], stat.size, stat["data-modification-timestamp"].seconds);
    const lookup = follows ? ["symlink-follow"] : [];
    const times = ["no-change", { timestamp: { seconds: amount, nanoseconds: 0 } }];
    switch (call) {
      case "open": {
        const opening = OPEN_FLAGS.filter((_, i) => (openFlags >> i) & 1);
        return make("open-at", [lookup, path, opening, writes ? ["read", "write"] : ["read"]], (opened: number) => ({
          opened,
        }));
      }
      case "stat-at":
        return make("stat-at", [lookup, path], status);
      case "touch-at":
        return make("set-times-at", [lookup, path, ...times]);
      case "make-directory":
        return make("create-directory-at", [path]);
      case "remove-directory":
        return make("remove-directory-at", [path]);
      case "unlink":
        return make("unlink-file-at", [path]);
      case "rename":
        return make("rename-at", [path, other, otherPath]);
      case "link":
        return make("link-at", [writes ? ["symlink-follow"] : [], path, other, otherPath]);
      case "symlink":
        return make("symlink-at", [otherPath, path]);
      case "readlink":
        return make("readlink-at", [path], (told: string) => ({ told }));
      case "close":
        return make("drop", []);
      case "read":
        return make("read", [ROOM, 0], ([bytes]: [Buffer]) => ({ told: bytes.toString("latin1") }));
      case "write":
        return make("write", [TEXT, amount]);
      case "resize":
        return make("set-size", [amount]);
      case "touch":
        return make("set-times", times);
      case "stat":
        return make("stat", [], status);
      case "list":
        return make("read-directory", [], (stream: number) => listEntries(puppet, stream));
    }
  },
};

// WASI 0.2's arguments, variables, clocks, polling, random bytes and exit.

import { describe, expect, it } from "vitest";
import { PIPED_TARGETS, WINDOWS } from "../../../support";
import { shell } from "../sandbox";
import { startGuest, TRAPPED } from "./guest";

describe.for(PIPED_TARGETS)("on %s", (target) => {
  it("gets its arguments and its granted variables", async () => {
    const launch = { args: ["", "😀", 'a "b\\'], env: { ...process.env, LC_ALL: "C.UTF-8", B: "b=ü", HIDDEN: "1" } };
    const guest = await startGuest(target, { env: { A: "é", B: null } }, launch);
    expect((await guest.call("environment.get-arguments")).slice(1)).toEqual(launch.args);
    expect(await guest.call("environment.get-environment")).toEqual([
      ["A", "é"],
      ["B", "b=ü"],
    ]);
    expect(await guest.call("environment.initial-cwd")).toBe(null);
    expect(await guest.call("preopens.get-directories")).toEqual([]);
  });

  // Those of Windows are no bytes.
  it.skipIf(target === WINDOWS)("gets them as UTF-8, whatever their bytes", async () => {
    const through = shell(`B=$(printf 'b=\\xff\\xe2\\x82') exec "$@" $(printf 'x\\xed\\xa0\\x80')`);
    const guest = await startGuest(target, { env: { A: "é", B: null } }, { through });
    expect((await guest.call("environment.get-arguments")).slice(1)).toEqual(["x\ufffd\ufffd\ufffd"]);
    expect(await guest.call("environment.get-environment")).toContainEqual(["B", "b=\ufffd\ufffd\ufffd"]);
  });

  it("poll gives all that are ready, and waits for the first", async () => {
    const guest = await startGuest(target);
    const input = await guest.call("input-stream.subscribe", await guest.call("stdin.get-stdin"));
    const output = await guest.call("output-stream.subscribe", await guest.call("stderr.get-stderr"));
    const never = await guest.call("monotonic-clock.subscribe-duration", 2n ** 64n - 1n);
    const deadline = (await guest.call("monotonic-clock.now")) + 20_000_000n;
    const soon = await guest.call("monotonic-clock.subscribe-instant", deadline);
    // More than the system takes in one wait, were each a request of its own.
    expect(await guest.call("poll.poll", [never, soon, ...Array(70_000).fill(input)])).toEqual([1]);
    expect(await guest.call("monotonic-clock.now")).toBeGreaterThanOrEqual(deadline);
    expect(await guest.call("poll.poll", [output, input, never, soon, output])).toEqual([0, 3, 4]);
    expect(await guest.call("pollable.ready", never)).toBe(false);
  });

  it("has clocks, random bytes and standard streams", async () => {
    const guest = await startGuest(target);
    const before = Math.floor(Date.now() / 1000);
    const { seconds } = await guest.call("wall-clock.now");
    expect(seconds >= before && seconds <= Date.now() / 1000).toBe(true);
    expect((await guest.call("wall-clock.resolution")).nanoseconds).toBeGreaterThan(0);
    expect(await guest.call("monotonic-clock.resolution")).toBeGreaterThan(0n);
    expect(new Set(await guest.call("random.get-random-bytes", 100_000)).size).toBe(256);
    const words = [await guest.call("random.get-random-u64"), ...(await guest.call("insecure-seed.insecure-seed"))];
    expect(new Set(words).size).toBe(3);
    expect(String(await guest.ok("input-stream.read", await guest.call("stdin.get-stdin"), 9))).toBe("");
    expect(await guest.call("terminal-stdout.get-terminal-stdout")).toBe(null);
    await guest.ok("output-stream.write", await guest.call("stderr.get-stderr"), "unflushed");
    expect(await guest.finish()).toEqual({ status: 0, stderr: "unflushed" });
  });

  it.for([
    ["exit.exit", ["ok"], 0, ""],
    ["exit.exit", ["err"], 1, ""],
    ["exit.exit-with-code", [42], 42, ""],
    ["poll.poll", [[]], TRAPPED, "error: poll was given no pollable"],
    ["random.get-random-bytes", [2n ** 40n], TRAPPED, "error: a call of WASI may give at most 64 MiB"],
  ])("%s of %s ends the guest with %i", async ([key, args, status, message]) => {
    const guest = await startGuest(target);
    expect(await guest.endingOf(key, ...args)).toEqual({ status, stderr: expect.stringMatching(`^${message || "$"}`) });
  });

  it("lookups that the guest keeps count towards the limit on memory, with the network closed too", async () => {
    const guest = await startGuest(target, { maxMemoryBytes: 32 << 20 });
    const network = await guest.call("instance-network.instance-network");
    const lookUp = () => guest.ok("ip-name-lookup.resolve-addresses", network, "127.0.0.1");
    for (let i = 0; i < 300; i++) await guest.call("resolve-address-stream.drop", await lookUp());
    const hoard = async () => {
      for (let i = 0; i < 300; i++) await lookUp();
    };
    await expect(hoard()).rejects.toThrow("the guest ended");
    expect(await guest.ended).toEqual({ status: TRAPPED, stderr: expect.stringContaining("--max-memory") });
  });
});

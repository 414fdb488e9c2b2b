// Sockets and the network's grant. Even a call that must be refused names only the loopback.

import { once } from "node:events";
import { describe, expect, it } from "vitest";
import { demand, importBuilt, PIPED_TARGETS, run, WINDOWS } from "../../../support";
import { TRAPPED } from "./guest";
import { Sockets, tcpServer, udpPeer, v4, v6 } from "./sockets";

const OPEN = { inheritNetwork: true };
const MAPPED_LOOPBACK = [0xffff, 0x7f00, 1];
const KEEP_ALIVE_TIMES = [
  ["keep-alive-idle-time", 1n, 1_000_000_000n],
  ["keep-alive-interval", 2n ** 64n - 1n, 32_767_000_000_000n],
  ["keep-alive-count", 1000, 127],
];
const hasV6 = demand(run("grep", ["-q", " lo$", "/proc/net/if_inet6"]).status === 0, "IPv6 on the loopback");

describe.for(PIPED_TARGETS)("on %s", (target) => {
  // Wine 8 has no options for the times of keep-alive, shows a reader a reset as the stream's end, and ends no wait when a
  // datagram meets a closed port.
  const isWine = target === WINDOWS;

  describe.for([
    ["IPv4", v4(1)],
    ["IPv6", v6([1])],
  ])("over %s", ([family, local]) => {
    const test = it.skipIf(family === "IPv6" && !hasV6);

    test("TCP connects, transfers and shuts down", async () => {
      const sockets = await Sockets.start(target, OPEN);
      const { guest } = sockets;
      const listener = await sockets.listening(local);
      expect(await guest.outcome("tcp-socket.accept", listener.socket)).toBe("would-block");
      expect(await guest.isReady("tcp-socket", listener.socket)).toBe(false);
      const client = await sockets.connected(listener.address);
      await guest.block("tcp-socket", listener.socket);
      const [accepted, input, output] = await guest.ok("tcp-socket.accept", listener.socket);
      expect(await guest.ok("tcp-socket.remote-address", accepted)).toEqual(
        await guest.ok("tcp-socket.local-address", client.socket),
      );
      expect(await guest.call("tcp-socket.address-family", accepted)).toBe(family.toLowerCase());
      expect(await guest.ok("input-stream.read", input, 9)).toHaveLength(0);
      expect(await guest.isReady("input-stream", input)).toBe(false);

      await guest.ok("output-stream.write", client.output, "ping");
      for (let i = 0; i < 2; i++) await guest.ok("tcp-socket.shutdown", client.socket, "send");
      expect(await guest.outcome("output-stream.check-write", client.output)).toBe("closed");
      expect(await guest.ok("output-stream.blocking-splice", output, input, 9)).toBe(4n);
      expect(await guest.outcome("input-stream.blocking-read", input, 9)).toBe("closed");
      expect(`${await guest.ok("input-stream.blocking-read", client.input, 2)}`).toBe("pi");
      await guest.ok("tcp-socket.shutdown", client.socket, "receive");
      expect(await guest.outcome("input-stream.read", client.input, 9)).toBe("closed");
    });

    test("UDP sends to any address, or to its peer alone", async () => {
      const sockets = await Sockets.start(target, OPEN);
      const { guest } = sockets;
      const [one, two, three] = [
        await sockets.bound("udp", local),
        await sockets.bound("udp", local),
        await sockets.bound("udp", local),
      ];
      const streams = (end, peer = null) => guest.ok("udp-socket.stream", end.socket, peer);
      const [[firstIn], [twoIn, twoOut], [, threeOut]] = [await streams(one), await streams(two), await streams(three)];
      expect(await guest.ok("incoming-datagram-stream.receive", firstIn, 9)).toEqual([]);
      expect(await sockets.send(twoOut, ["a", one.address], ["", one.address], ["c", null])).toBe(2);
      expect(await sockets.receive(firstIn, 2)).toEqual([
        ["a", two.address],
        ["", two.address],
      ]);
      expect(await sockets.send(twoOut, ["c", null])).toBe("invalid-argument");
      expect(await sockets.send(twoOut, [Buffer.alloc(70_000), one.address])).toBe("datagram-too-large");

      await sockets.send(threeOut, ["early", one.address]);
      const [oneIn, oneOut] = await streams(one, two.address);
      expect(await guest.outcome("incoming-datagram-stream.receive", firstIn, 9)).toBe("invalid-state");
      expect(await guest.ok("udp-socket.remote-address", one.socket)).toEqual(two.address);
      expect(await sockets.send(oneOut, ["d", three.address])).toBe("invalid-argument");
      expect(await sockets.send(oneOut, ["e", null])).toBe(1);
      expect(await sockets.receive(twoIn, 1)).toEqual([["e", one.address]]);
      await sockets.send(twoOut, ["f", one.address]);
      expect(await sockets.receive(oneIn, 1)).toEqual([["f", two.address]]);

      const [, lastOut] = await streams(one);
      expect(await guest.ok("udp-socket.local-address", one.socket)).toEqual(one.address);
      const unpermitted = [{ data: "", "remote-address": two.address }];
      expect((await guest.endingOf("outgoing-datagram-stream.send", lastOut, unpermitted)).status).toBe(TRAPPED);
    });

    test("options keep their values, within the system's bounds", async () => {
      const sockets = await Sockets.start(target, OPEN);
      const socket = await sockets.create("tcp", family.toLowerCase());
      for (const [name, value, expected = value] of [
        ["keep-alive-enabled", true],
        ...(isWine ? [] : KEEP_ALIVE_TIMES),
        ["hop-limit", 42],
        ["receive-buffer-size", 65536n],
        ["send-buffer-size", 32768n],
      ]) {
        await sockets.guest.ok(`tcp-socket.set-${name}`, socket, value);
        expect(await sockets.guest.ok(`tcp-socket.${name}`, socket), name).toBe(expected);
        expect(await sockets.guest.outcome(`tcp-socket.set-${name}`, socket, 0)).toBe(
          value === true ? "ok" : "invalid-argument",
        );
      }
    });
  });

  it("a TCP socket takes each call only in its states", async () => {
    const sockets = await Sockets.start(target, OPEN);
    const { guest, network } = sockets;
    const [socket, other] = [await sockets.create("tcp"), await sockets.create("tcp")];
    const unheard = (await sockets.bound("tcp", v4(1))).address;
    const expectAll = async (handle, rows) => {
      for (const [expected, name, ...args] of rows)
        expect(await guest.outcome(`tcp-socket.${name}`, handle, ...args), name).toBe(expected);
    };
    await expectAll(socket, [
      ...["start-listen", "accept", "local-address", "remote-address"].map((name) => ["invalid-state", name]),
      ...["finish-bind", "finish-listen", "finish-connect"].map((name) => ["not-in-progress", name]),
      ["invalid-state", "shutdown", "both"],
      ["invalid-argument", "start-bind", network, v6([1])],
      ["invalid-argument", "start-connect", network, v4(1, 0)],
      ["invalid-argument", "start-connect", network, { ipv4: { port: 9, address: [0, 0, 0, 0] } }],
      ["address-in-use", "start-bind", network, (await sockets.listening(v4(1))).address],
      ["ok", "start-bind", network, v4(1)],
      ["concurrency-conflict", "start-listen"],
      ["ok", "finish-bind"],
      ["invalid-state", "start-bind", network, v4(1)],
      ["ok", "start-listen"],
      ["ok", "finish-listen"],
      ["ok", "set-listen-backlog-size", 2n ** 63n],
      ["invalid-state", "start-connect", network, unheard],
    ]);
    expect(await guest.call("tcp-socket.is-listening", socket)).toBe(true);
    await guest.ok("tcp-socket.start-connect", other, network, unheard);
    await guest.block("tcp-socket", other);
    await expectAll(other, [
      ["connection-refused", "finish-connect"],
      ["invalid-state", "start-connect", network, unheard],
    ]);
  });

  it.for(["reads", "exits"])("what a full socket did not take is sent while the guest %s", async (then) => {
    const sockets = await Sockets.start(target, OPEN);
    const { guest } = sockets;
    const { server, port } = await tcpServer();
    const [[peer], { socket, input, output }] = await Promise.all([
      once(server, "connection"),
      sockets.connected(v4(1, port)),
    ]);
    await guest.ok("tcp-socket.set-send-buffer-size", socket, 4096);
    const written = [];
    const check = () => guest.ok("output-stream.check-write", output);
    for (let permit = await check(); permit > 0; permit = await check()) {
      written.push(Buffer.alloc(Number(permit), `${written.length} is one of many parts`));
      await guest.ok("output-stream.write", output, written.at(-1));
    }
    await guest.ok("tcp-socket.shutdown", socket, "send");
    const waiting = then === "exits" ? guest.finish() : guest.ok("input-stream.blocking-read", input, 9);
    const received = [];
    await once(
      peer.on("data", (bytes) => received.push(bytes)),
      "end",
    );
    expect(Buffer.concat(received).equals(Buffer.concat(written))).toBe(true);
    peer.end("done");
    expect(await waiting).toEqual(then === "exits" ? { status: 0, stderr: "" } : Buffer.from("done"));
  });

  it("a peer that has gone closes the stream, and raises no signal", async () => {
    const sockets = await Sockets.start(target, OPEN);
    const { guest } = sockets;
    const { port } = await tcpServer((peer) => peer.once("data", () => peer.resetAndDestroy()));
    const { input, output } = await sockets.connected(v4(1, port));
    await guest.ok("output-stream.write", output, "x");
    const error = (await guest.outcome("input-stream.blocking-read", input, 9))["last-operation-failed"];
    if (!isWine) {
      expect(await guest.call("error.to-debug-string", error)).toBe("ECONNRESET");
      expect(await guest.call("types.filesystem-error-code", error)).toBe(null);
    }
    expect(await guest.outcome("output-stream.write", output, "x")).toBe("closed");
  });

  it("a datagram to a closed port is reported only to a socket that has a peer", async () => {
    const sockets = await Sockets.start(target, OPEN);
    const { guest } = sockets;
    const [own, gone] = [await sockets.bound("udp", v4(1)), await sockets.bound("udp", v4(1))];
    await guest.call("udp-socket.drop", gone.socket);
    const [input, output] = await guest.ok("udp-socket.stream", own.socket, null);
    expect(await sockets.send(output, ["lost", gone.address], ["kept", own.address])).toBe(2);
    expect(await sockets.receive(input, 1)).toEqual([["kept", own.address]]);
    if (isWine) return;
    const [peerInput, peerOutput] = await guest.ok("udp-socket.stream", own.socket, gone.address);
    await sockets.send(peerOutput, ["lost", null]);
    await guest.block("incoming-datagram-stream", peerInput);
    expect(await guest.outcome("incoming-datagram-stream.receive", peerInput, 9)).toBe("connection-refused");
  });

  it("a port is not shared, and is free again while its last connection lingers", async () => {
    const sockets = await Sockets.start(target, OPEN);
    const { guest } = sockets;
    expect(await sockets.attempt("udp", "bind", (await sockets.bound("udp", v4(1))).address)).toBe("address-in-use");
    const listener = await sockets.listening(v4(1));
    const client = await sockets.connected(listener.address);
    await guest.block("tcp-socket", listener.socket);
    const [accepted, input, output] = await guest.ok("tcp-socket.accept", listener.socket);
    await guest.call("input-stream.drop", input);
    await guest.call("output-stream.drop", output);
    for (const socket of [accepted, listener.socket]) await guest.call("tcp-socket.drop", socket);
    expect(await guest.outcome("input-stream.blocking-read", client.input, 9)).toBe("closed");
    expect((await sockets.listening(listener.address)).address).toEqual(listener.address);
  });

  it("one poll watches many sockets, the standard input and a clock", async () => {
    const sockets = await Sockets.start(target, OPEN);
    const { guest } = sockets;
    const peer = await udpPeer();
    const ends = await Promise.all(Array.from({ length: 300 }, () => sockets.bound("udp", v4(1))));
    const subscribe = async ({ socket }) =>
      guest.call("incoming-datagram-stream.subscribe", (await guest.ok("udp-socket.stream", socket, null))[0]);
    const pollables = await Promise.all(ends.map(subscribe));
    pollables.push(await guest.call("input-stream.subscribe", await guest.call("stdin.get-stdin")));
    const soon = await guest.call("monotonic-clock.subscribe-duration", 20_000_000n);
    expect(await guest.call("poll.poll", [...pollables, soon])).toEqual([301]);
    const waiting = guest.call("poll.poll", pollables);
    await peer.send("x", ends[280].address.ipv4.port);
    expect(await waiting).toEqual([280]);
    await peer.send("x", ends[3].address.ipv4.port);
    await guest.call("pollable.block", pollables[3]);
    expect(await guest.call("poll.poll", pollables)).toEqual([3, 280]);
    // The next request is what arrives on the standard input.
    const quiet = guest.call("poll.poll", [pollables[0], pollables[300]]);
    await guest.call("monotonic-clock.now");
    expect(await quiet).toEqual([1]);
  });

  it("the network is closed by default", async () => {
    const sockets = await Sockets.start(target);
    for (const [protocol, operation] of [
      ["tcp", "bind"],
      ["tcp", "connect"],
      ["udp", "bind"],
    ]) {
      for (const address of [v4(1), v4(1, 9), v6([1], 9)])
        expect(await sockets.attempt(protocol, operation, address)).toBe("access-denied");
    }
  });

  it("an address outside the grant is denied, however it is spelled", async () => {
    const sockets = await Sockets.start(target, { networks: ["127.0.0.4/30", "[::2]:9"] });
    const { guest } = sockets;
    const { socket } = await sockets.bound("udp", v4(5));
    const [, output] = await guest.ok("udp-socket.stream", socket, null);
    const unspecified = [{ ipv4: { port: 9, address: [0, 0, 0, 0] } }, v6([], 9), v6([0xffff, 0, 0], 9)];
    const likeV4 = [v6(MAPPED_LOOPBACK, 9), v6([0x7f00, 5], 9)];
    for (const address of [v4(1, 9), v4(3, 9), v4(8, 9), v6([1], 9), v6([2], 10), ...unspecified, ...likeV4]) {
      const outcomes = [
        await sockets.attempt("tcp", "bind", address),
        await sockets.attempt("tcp", "connect", address),
        await sockets.attempt("udp", "bind", address),
        await guest.outcome("udp-socket.stream", socket, address),
        await sockets.send(output, ["x", address]),
      ];
      expect(outcomes, JSON.stringify(address)).toEqual(Array(5).fill("access-denied"));
    }
    for (const last of [4, 7]) expect(await sockets.attempt("tcp", "bind", v4(last))).toBe("ok");
    expect(await sockets.attempt("tcp", "connect", v6([0xffff, 0x7f00, 5], 9))).toBe("invalid-argument");
  });

  it("a grant with a port lets a client talk to that port, and hear nobody else", async () => {
    const [granted, stranger] = [await udpPeer(), await udpPeer()];
    const sockets = await Sockets.start(target, { networks: [`127.0.0.1:${granted.port}`] });
    expect(await sockets.attempt("tcp", "bind", v4(1))).toBe("access-denied");
    expect(await sockets.attempt("udp", "bind", v4(2))).toBe("access-denied");
    const { socket, address } = await sockets.bound("udp", v4(1));
    const [input, output] = await sockets.guest.ok("udp-socket.stream", socket, null);
    expect(await sockets.send(output, ["x", v4(1, stranger.port)])).toBe("access-denied");
    expect(await sockets.send(output, ["x", v4(1, granted.port)])).toBe(1);
    await stranger.send("unasked", address.ipv4.port);
    await granted.send("answer", address.ipv4.port);
    expect(await sockets.receive(input, 1)).toEqual([["answer", v4(1, granted.port)]]);
  });
});

it.for([
  ...[
    "",
    "localhost",
    "127.1",
    "127.0.0.01",
    "1.2.3.4.5",
    "1.2.3.-4",
    "[1.2.3.4]",
    ":::",
    "1::2::3",
    "12345::",
    "::1%lo",
    "[::1",
    "[::1]80",
  ].map((text) => [text, "give an address in numbers"]),
  ...["1.2.3.4/33", "1.2.3.4/", "1.2.3.4/-1"].map((text) => [text, "the bits behind the slash must be from 0 to 32"]),
  ["::/129", "the bits behind the slash must be from 0 to 128"],
  ...["1.2.3.4:0", "1.2.3.4:", "[::1]:65536", "1.2.3.4/8:http"].map((text) => [
    text,
    "the port must be from 1 to 65535",
  ]),
])("the grant %j is refused", async ([text, problem]) => {
  const compiling = (await importBuilt()).compile("(module)", { networks: [text] });
  await expect(compiling).rejects.toThrow(`cannot grant the network "${text}": ${problem}`);
});

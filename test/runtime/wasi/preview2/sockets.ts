// Sockets for the tests, in a guest and beside it. All are on the loopback.

import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";
import { type Guest, startGuest } from "./guest";

export const v4 = (last: number, port = 0) => ({ ipv4: { port, address: [127, 0, 0, last] } });
export const v6 = (address: number[], port = 0) => ({
  ipv6: { port, "flow-info": 0, address: [...Array(8 - address.length).fill(0), ...address], "scope-id": 0 },
});
export const familyOf = (address) => Object.keys(address)[0];

export async function tcpServer(onConnection = () => {}) {
  const server = createServer({ allowHalfOpen: true }, onConnection).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { server, port: server.address().port };
}

export async function udpPeer(address = "127.0.0.1") {
  const socket = createSocket("udp4").bind(0, address);
  onTestFinished(() => void socket.close());
  await once(socket, "listening");
  const send = (text, port) => new Promise((resolve) => socket.send(text, port, "127.0.0.1", resolve));
  return { socket, port: socket.address().port, send };
}

export class Sockets {
  private constructor(
    readonly guest: Guest,
    readonly network: number,
  ) {}

  static async start(...args: Parameters<typeof startGuest>) {
    const guest = await startGuest(...args);
    return new Sockets(guest, await guest.call("instance-network.instance-network"));
  }

  create(protocol: string, family = "ipv4") {
    return this.guest.ok(`${protocol}-create-socket.create-${protocol}-socket`, family);
  }

  /** How `start-bind` or `start-connect` ends on a new socket. */
  async attempt(protocol: string, operation: string, address) {
    const socket = await this.create(protocol, familyOf(address));
    return this.guest.outcome(`${protocol}-socket.start-${operation}`, socket, this.network, address);
  }

  async bound(protocol: string, address) {
    const socket = await this.create(protocol, familyOf(address));
    await this.guest.ok(`${protocol}-socket.start-bind`, socket, this.network, address);
    await this.guest.ok(`${protocol}-socket.finish-bind`, socket);
    return { socket, address: await this.guest.ok(`${protocol}-socket.local-address`, socket) };
  }

  async listening(local) {
    const { socket, address } = await this.bound("tcp", local);
    await this.guest.ok("tcp-socket.start-listen", socket);
    await this.guest.ok("tcp-socket.finish-listen", socket);
    return { socket, address };
  }

  async connected(address) {
    const socket = await this.create("tcp", familyOf(address));
    await this.guest.ok("tcp-socket.start-connect", socket, this.network, address);
    await this.guest.block("tcp-socket", socket);
    const [input, output] = await this.guest.ok("tcp-socket.finish-connect", socket);
    return { socket, input, output };
  }

  /** Gives the number that were sent, or the error. */
  async send(stream: number, ...datagrams: [string | Buffer, object | null][]) {
    await this.guest.ok("outgoing-datagram-stream.check-send", stream);
    const list = datagrams.map(([data, address]) => ({ data, "remote-address": address }));
    const { ok, err } = await this.guest.call("outgoing-datagram-stream.send", stream, list);
    return err ?? Number(ok);
  }

  /** Waits for so many, and gives the text and source of each. */
  async receive(stream: number, count: number) {
    const all = [];
    while (all.length < count) {
      await this.guest.block("incoming-datagram-stream", stream);
      all.push(...(await this.guest.ok("incoming-datagram-stream.receive", stream, 2n ** 64n - 1n)));
    }
    return all.map((datagram) => [datagram.data.toString(), datagram["remote-address"]]);
  }

  /** Gives the addresses, or the error. */
  async resolve(name: string) {
    const started = await this.guest.call("ip-name-lookup.resolve-addresses", this.network, name);
    if (started.err) return started.err;
    await this.guest.block("resolve-address-stream", started.ok);
    for (const addresses = []; ; ) {
      const { ok, err } = await this.guest.call("resolve-address-stream.resolve-next-address", started.ok);
      if (!ok) return err ?? addresses;
      addresses.push(ok.ipv4?.join(".") ?? ok.ipv6.map((segment) => segment.toString(16)).join(":"));
    }
  }
}

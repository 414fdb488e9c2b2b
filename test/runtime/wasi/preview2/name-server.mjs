// Usage: node name-server.mjs COMMAND...
// Runs a command beside a name server on 127.0.0.53, and prints each name whose IPv4 addresses are asked for.
// 127.0.0.54 never answers. Both belong in a network namespace of their own.

import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

const [A, CNAME, AAAA] = [1, 5, 28];
const [TRUNCATED, SERVER_FAILURE, NO_SUCH_NAME, REFUSED] = [0x200, 2, 3, 5];
const number = (value) => [value >> 8, value & 0xff];
const record = (type, data) => [0xc0, 12, ...number(type), 0, 1, 0, 0, 0, 60, ...number(data.length), ...data];
const v4 = (last) => record(A, [127, 1, 0, last]);

/** The messages to send back. */
function replyTo(query, isOverTcp) {
  const labels = [];
  for (let at = 12; query[at] !== 0; at += query[at] + 1)
    labels.push(query.toString("latin1", at + 1, at + 1 + query[at]));
  const name = labels.join(".");
  const isV4 = query.readUInt16BE(query.length - 4) === A;
  if (isV4) console.error(name);
  const reply = (flags, records = []) =>
    Buffer.from([
      query[0],
      query[1],
      ...number(0x8180 | flags),
      0,
      1,
      ...number(records.length),
      0,
      0,
      0,
      0,
      ...query.subarray(12),
      ...records.flat(),
    ]);
  const onlyV4 = (...records) => reply(0, isV4 ? records : []);
  const spoil = (message, at) => message.fill(message[at] ^ 1, at, at + 1);
  switch (name) {
    case "both.test":
      return [reply(0, [isV4 ? v4(1) : record(AAAA, [0xfd, ...Array(14).fill(0), 7])])];
    case "alias.test":
      return [onlyV4(record(CNAME, [1, 0x62, 0xc0, 12]), v4(2), v4(3), v4(2))];
    case "short.second.test":
    case "xn--bcher-kva.xn--r8jz45g.test":
      return [onlyV4(v4(4))];
    case "many.test":
      return [isOverTcp ? onlyV4(...Array.from({ length: 100 }, (_, i) => v4(i))) : reply(TRUNCATED)];
    case "forged.test":
      return [spoil(onlyV4(v4(66)), 0), spoil(onlyV4(v4(66)), 13), Buffer.alloc(3), onlyV4(v4(5))];
    case "cut.test":
      return [reply(0, [v4(66), v4(66)]).subarray(0, -1)];
    case "failing.test":
      return [reply(SERVER_FAILURE)];
    case "refused.test":
      return [reply(REFUSED)];
    default:
      return [reply(NO_SUCH_NAME)];
  }
}

const udp = createSocket("udp4", (query, { port, address }) => {
  for (const message of replyTo(query, false)) udp.send(message, port, address);
}).bind(53, "127.0.0.53");
const silent = createSocket("udp4").bind(53, "127.0.0.54");
const tcp = createServer((connection) => {
  let unread = Buffer.alloc(0);
  connection.on("error", () => {});
  connection.on("data", (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    while (unread.length >= 2 && unread.length >= 2 + unread.readUInt16BE(0)) {
      const end = 2 + unread.readUInt16BE(0);
      const [message] = replyTo(unread.subarray(2, end), true);
      connection.write(Buffer.from([...number(message.length), ...message]));
      unread = unread.subarray(end);
    }
  });
}).listen(53, "127.0.0.53");
await Promise.all([udp, silent, tcp].map((socket) => once(socket, "listening")));
const [status] = await once(spawn(process.argv[2], process.argv.slice(3), { stdio: "inherit" }), "exit");
process.exit(status ?? 1);

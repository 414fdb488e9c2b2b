// With the argument `serve`, an echo server for many clients at once. Else files, directories, streams and clocks.

import { getArguments, getEnvironment } from "wasi:cli/environment@0.2.4";
import { getStderr } from "wasi:cli/stderr@0.2.4";
import { getStdin } from "wasi:cli/stdin@0.2.4";
import { getStdout } from "wasi:cli/stdout@0.2.4";
import { now, subscribeDuration } from "wasi:clocks/monotonic-clock@0.2.4";
import { getDirectories } from "wasi:filesystem/preopens@0.2.4";
import { poll } from "wasi:io/poll@0.2.4";
import { instanceNetwork } from "wasi:sockets/instance-network@0.2.4";
import { createTcpSocket } from "wasi:sockets/tcp-create-socket@0.2.4";

// The bindings use this class but do not define it, since it has no methods. They have a global object of their own.
instanceNetwork.constructor("globalThis.import_network_0_2_4$Network = class {}")();

const FOLLOW = { symlinkFollow: true };

/** @param {string} text */
const encode = (text) => new TextEncoder().encode(text);
/** @param {{ [name: symbol]: () => void }[]} resources */
function drop(...resources) {
  for (const resource of resources) resource[Symbol.dispose ?? Symbol.for("dispose")]();
}

/** @param {{ blockingWriteAndFlush(bytes: Uint8Array): void }} stream @param {Uint8Array} bytes */
function write(stream, bytes) {
  for (let at = 0; at < bytes.length; at += 4096) stream.blockingWriteAndFlush(bytes.slice(at, at + 4096));
}

/** @param {unknown[]} values */
const print = (...values) => write(getStdout(), encode(`${JSON.stringify(values)}\n`));

/** What a call gives, or else its error. @template T @param {() => T} act @returns {T | string} */
function attempt(act) {
  try {
    return act();
  } catch (error) {
    if (error.payload === undefined) throw error;
    return error.payload.tag ?? error.payload;
  }
}

function tour() {
  print(getArguments().slice(1), getEnvironment());
  const { "/data": data, "/shelf": shelf } = Object.fromEntries(getDirectories().map((pair) => pair.reverse()));
  data.createDirectoryAt("a");
  const file = data.openAt({}, "a/cöpy", { create: true }, { read: true, write: true });
  const [input, output] = [getStdin(), file.writeViaStream(0n)];
  while (attempt(() => output.blockingSplice(input, 50_000n)) !== "closed");
  output.blockingFlush();
  write(file.appendViaStream(), encode(" and appended"));
  file.setTimes({ tag: "no-change" }, { tag: "timestamp", val: { seconds: 1_234_567_890n, nanoseconds: 42 } });
  data.symlinkAt("cöpy", "a/link");
  const { type, size, dataModificationTimestamp: time } = data.statAt(FOLLOW, "a/link");
  print(type, `${size} ${time.seconds} ${time.nanoseconds}`, data.readlinkAt("a/link"));
  print(new TextDecoder().decode(file.read(99n, size - 20n)[0]));
  const listing = data.openAt({}, "a", { directory: true }, { read: true }).readDirectory();
  print([0, 1, 2].map(() => JSON.stringify(listing.readDirectoryEntry())).sort());
  print(...["none", "a/link/x", "../shelf", "/data"].map((path) => attempt(() => data.statAt(FOLLOW, path))));
  print(
    attempt(() => data.removeDirectoryAt("a")),
    shelf.statAt({}, "book").type,
  );

  const start = now();
  print([...poll([subscribeDuration(10n ** 12n), subscribeDuration(30_000_000n)])], now() - start >= 30_000_000n);
  print(Date.now() > 1.7e12, new Set(crypto.getRandomValues(new Uint8Array(60_000))).size);
  console.error("to standard error");
  const [stdout, copy] = [getStdout(), file.readViaStream(0n)];
  while (attempt(() => stdout.blockingSplice(copy, 50_000n)) !== "closed");
  stdout.blockingFlush();
}

/** @param {number} clientCount */
function serve(clientCount) {
  const listener = createTcpSocket("ipv4");
  listener.setListenBacklogSize(BigInt(clientCount));
  listener.startBind(instanceNetwork(), { tag: "ipv4", val: { port: 0, address: [127, 0, 0, 1] } });
  listener.finishBind();
  listener.startListen();
  listener.finishListen();
  write(getStderr(), encode(`${listener.localAddress().val.port}\n`));
  const arrival = listener.subscribe();
  let clients = [];
  let total = 0;
  for (let finished = 0; finished < clientCount; ) {
    const waiting = [...clients];
    for (const index of poll([...waiting.map(({ ready }) => ready), arrival])) {
      const client = waiting[index];
      if (!client) {
        const [socket, input, output] = listener.accept();
        clients.push({ ready: input.subscribe(), input, output, socket });
        continue;
      }
      const bytes = attempt(() => client.input.read(65536n));
      if (bytes === "closed") {
        drop(...Object.values(client));
        clients = clients.filter((other) => other !== client);
        finished++;
        continue;
      }
      write(client.output, encode(new TextDecoder().decode(bytes).toUpperCase()));
      total += bytes.length;
    }
  }
  print(total, clientCount);
}

export const run = {
  run() {
    const [, mode, count] = getArguments();
    if (mode === "serve") serve(Number(count));
    else tour();
  },
};

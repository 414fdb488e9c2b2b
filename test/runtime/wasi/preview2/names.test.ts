// Name lookup, and grants of addresses beyond the loopback. All of it happens in a network that leads nowhere.

import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { chooseForRun, demand, HAS_STARTER, HOST, run, TARGETS, temporaryDirectory, WINDOWS } from "../../../support";
import { shell } from "../sandbox";
import { Sockets, v6 } from "./sockets";

const OPEN = { inheritNetwork: true };
/** Each test under Wine starts a session of its own, which takes seconds. */
const SWEPT = HAS_STARTER ? [WINDOWS] : [];
const EACH_TARGET = chooseForRun([...TARGETS, ...SWEPT], TARGETS, SWEPT);
const EACH_SYSTEM = chooseForRun([HOST, ...SWEPT], [HOST], SWEPT);
/** With one for processes, Wine's server ends with the guest. */
const NAMESPACES = ["unshare", "--map-root-user", "--net", "--mount", "--uts", "--pid", "--kill-child"];
const hasNamespaces = demand(
  run("sh", ["-c", `${NAMESPACES.join(" ")} ip link set lo up`]).status === 0,
  "a network namespace, by unshare and ip,",
);

/**
 * Wine's server makes the sockets, so the namespace needs a server of its own, and so a prefix. This one shares the files of
 * the usual one. Gives the variables that choose it.
 */
function borrowPrefix(directory: string) {
  const [usual, prefix] = [process.env.WINEPREFIX, join(directory, "prefix")];
  mkdirSync(prefix);
  for (const name of ["system.reg", "user.reg", "userdef.reg", ".update-timestamp", "dosdevices"])
    cpSync(join(usual, name), join(prefix, name), { recursive: true, verbatimSymlinks: true });
  symlinkSync(join(usual, "drive_c"), join(prefix, "drive_c"));
  return { WINEPREFIX: prefix, TMPDIR: directory };
}

describe.skipIf(!hasNamespaces)("in a network of its own", () => {
  const SERVER = fileURLToPath(new URL("name-server.mjs", import.meta.url));
  const HOSTS = `# 127.2.0.9 listed\nfd00::1\tListed\n127.2.0.1 ${"x".repeat(40_000)} listed # comment\nbad listed\n127.2.0.2 last`;
  const SETTINGS = "nameserver 127.0.0.53\nsearch first.test second.test\noptions attempts:1";

  function start(target, options, settings = SETTINGS) {
    const isWindows = target === WINDOWS;
    const hosts = isWindows ? `\ufeff127.2.0.3 first\n${HOSTS}`.replaceAll("\n", "\r\n") : `127.2.0.3 first\n${HOSTS}`;
    const cwd = temporaryDirectory({ hosts, "resolv.conf": settings });
    const hostsPath = isWindows ? '"$WINEPREFIX/drive_c/windows/system32/drivers/etc/hosts"' : "/etc/hosts";
    // Wine looks up the machine's own name, and makes a search domain of its end.
    const naming = isWindows ? "hostname localhost && " : "";
    const setUp = `${naming}ip link set lo up && mount --bind hosts ${hostsPath} && mount --bind resolv.conf /etc/resolv.conf && exec "$@"`;
    const through = [...NAMESPACES, ...shell(setUp), process.execPath, SERVER];
    return Sockets.start(target, options, {
      cwd,
      through,
      env: { ...process.env, ...(isWindows && borrowPrefix(cwd)) },
    });
  }
  const namesAsked = async ({ guest }) => (await guest.finish()).stderr.split("\n").slice(0, -1);

  it.for(EACH_TARGET)("on %s, names come from their own text, the hosts file and the name server", async (target) => {
    // Windows has one search domain for each adapter, and no setting for the attempts.
    const isWindows = target === WINDOWS;
    const sockets = await start(target, OPEN, isWindows ? SETTINGS.replace("first.test ", "") : SETTINGS);
    const searched = (name) =>
      (isWindows ? ["second"] : ["first", "second"]).map((domain) => `${name}.${domain}.test`).join(" ");
    const attempted = (name) => (isWindows ? `${name} ${name}` : name);
    const invalid = [
      "",
      ".",
      "a..b",
      "a b",
      "a\0b",
      "127.1",
      "01.2.3.4",
      "1.2.3.256",
      "1::2::3",
      ":1::",
      "1:2:3:4:5:6:7",
      "1:2:3:4::5:6:7:8",
      "127.0.0.1:80",
      "x".repeat(64),
      `${"x.".repeat(126)}xx`,
    ];
    const rows = [
      ["10.0.0.255", ["10.0.0.255"]],
      ["[1:A::2]", ["1:a:0:0:0:0:0:2"]],
      ["1:2:3:4:5:6:7::", ["1:2:3:4:5:6:7:0"]],
      ["::ffff:1.2.3.4", ["1.2.3.4"]],
      ...invalid.map((name) => [name, "invalid-argument"]),
      ["LISTED", ["127.2.0.1", "fd00:0:0:0:0:0:0:1"]],
      ["first", ["127.2.0.3"]],
      ["last.", ["127.2.0.2"]],
      ["localhost", ["127.0.0.1", "0:0:0:0:0:0:0:1"]],
      ["app.localhost", ["127.0.0.1", "0:0:0:0:0:0:0:1"]],
      ["Both.test", ["127.1.0.1", "fd00:0:0:0:0:0:0:7"], "both.test"],
      ["alias.test", ["127.1.0.2", "127.1.0.3"], "alias.test"],
      ["short", ["127.1.0.4"], searched("short")],
      ["Bücher.例え.test", ["127.1.0.4"], "xn--bcher-kva.xn--r8jz45g.test"],
      ["many.test", Array.from({ length: 64 }, (_, i) => `127.1.0.${i}`), "many.test many.test"],
      ["forged.test", ["127.1.0.5"], "forged.test"],
      ["cut.test", "permanent-resolver-failure", attempted("cut.test")],
      ["refused.test", "permanent-resolver-failure", attempted("refused.test")],
      ["failing.test", "temporary-resolver-failure", attempted("failing.test")],
      ["comment.", "name-unresolvable", "comment"],
      ["no.test", "name-unresolvable", `no.test ${searched("no.test")}`],
    ];
    for (const [name, expected] of rows) expect(await sockets.resolve(name), name).toEqual(expected);
    expect(await namesAsked(sockets)).toEqual(rows.flatMap(([, , asked]) => asked?.split(" ") ?? []));
  });

  it.for(EACH_SYSTEM)(
    "on %s, a lookup does not block, and goes on from a server that is silent or absent",
    async (target) => {
      const servers = [54, 55, 53].map((last) => `nameserver 127.0.0.${last}\n`).join("");
      const sockets = await start(target, OPEN, `${servers}options timeout:1`);
      const stream = await sockets.guest.ok("ip-name-lookup.resolve-addresses", sockets.network, "both.test");
      expect(await sockets.guest.outcome("resolve-address-stream.resolve-next-address", stream)).toBe("would-block");
      expect(await sockets.resolve("alias.test")).toEqual(["127.1.0.2", "127.1.0.3"]);
    },
  );

  const GRANTS = [
    [[], "access-denied", "access-denied"],
    [["127.0.0.1", "127.0.0.53:54", "::/0"], ["127.2.0.2"], "access-denied"],
    [["127.0.0.53:53"], ["127.2.0.2"], ["127.1.0.2", "127.1.0.3"]],
  ];
  it.for(EACH_SYSTEM.flatMap((target) => GRANTS.map((row) => [target, ...row])))(
    "on %s with the networks %j, only a granted name server is asked",
    async ([target, networks, listed, served]) => {
      const sockets = await start(target, { networks });
      expect([await sockets.resolve("last"), await sockets.resolve("alias.test")]).toEqual([listed, served]);
      expect(await namesAsked(sockets)).toEqual(Array.isArray(served) ? ["alias.test"] : []);
    },
  );

  it.for(EACH_SYSTEM)("on %s, each spelling of a grant covers its own addresses", async (target) => {
    const networks = ["fd00::/9:80", "[FE00:0:0:0:8000::]/65", "::ffff:10.0.0.0/104", "1:2:3:4:5:6:7:8", "0.0.0.0:81"];
    const sockets = await start(target, { networks });
    const six = (text, port) =>
      v6(
        text.split(":").map((segment) => Number.parseInt(segment, 16)),
        port,
      );
    const four = (text, port) => ({ ipv4: { port, address: text.split(".").map(Number) } });
    for (const [inside, outside] of [
      [six("fd7f:1:0:0:0:0:0:1", 80), six("fd80:0:0:0:0:0:0:1", 80)],
      [six("fd00:0:0:0:0:0:0:1", 80), six("fd00:0:0:0:0:0:0:1", 81)],
      [six("fe00:0:0:0:ffff:0:0:0", 1), six("fe00:0:0:0:7fff:0:0:0", 1)],
      [six("1:2:3:4:5:6:7:8", 1), six("1:2:3:4:5:6:7:9", 1)],
      [four("10.255.0.1", 1), four("11.0.0.1", 1)],
      [four("0.0.0.0", 81), four("127.0.0.1", 81)],
    ]) {
      expect(await sockets.attempt("tcp", "bind", inside), JSON.stringify(inside)).toMatch(
        /^(ok|address-not-bindable)$/,
      );
      expect(await sockets.attempt("tcp", "bind", outside), JSON.stringify(outside)).toBe("access-denied");
    }
    expect(await sockets.attempt("udp", "bind", four("0.0.0.0", 0))).toBe("ok");
    expect(await sockets.attempt("tcp", "bind", four("0.0.0.0", 0))).toBe("access-denied");
  });
});

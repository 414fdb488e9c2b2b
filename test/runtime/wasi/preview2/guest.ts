// Tests make WASI 0.2's calls themselves, through a component that does as it is told: see fuzz/wasi/puppet-code.ts.

import { chmodSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { Puppet } from "../../../../fuzz/wasi/puppet";
import { preview2Puppet } from "../../../../fuzz/wasi/puppet-code";
import { environmentOn, importBuilt, pipedLauncherFor, temporaryFile } from "../../../support";
import { putOnNtfsModel } from "../windows/ntfs-model";

export const FOLLOW = ["symlink-follow"];
export const TRAPPED = 134;

let component: Promise<Uint8Array>;
const builds = new Map<string, Promise<Uint8Array>>();

async function build(options) {
  component ??= preview2Puppet();
  return (await importBuilt()).compile(await component, options);
}

export class Guest extends Puppet {
  /** For a call that must succeed: gives what its `ok` holds. */
  async ok(key: string, ...args) {
    const result = await this.call(key, ...args);
    if (result !== "ok") expect(result, key).toHaveProperty("ok");
    return result.ok;
  }

  /** For one that may not: gives its error, or else "ok". */
  async outcome(key: string, ...args) {
    return (await this.call(key, ...args)).err ?? "ok";
  }

  async directories(): Promise<number[]> {
    return (await this.call("preopens.get-directories")).map(([handle]) => handle);
  }

  async isReady(type: string, handle: number) {
    return this.call("pollable.ready", await this.call(`${type}.subscribe`, handle));
  }

  async block(type: string, handle: number) {
    const pollable = await this.call(`${type}.subscribe`, handle);
    await this.call("pollable.block", pollable);
    await this.call("pollable.drop", pollable);
  }

  /** Of a call that ends the guest. */
  async endingOf(key: string, ...args) {
    await expect(this.call(key, ...args)).rejects.toThrow("the guest ended");
    return this.ended;
  }
}

/** `options` are the compiler's. The guest runs behind the command `through`, until the test ends. */
export async function startGuest(
  target: string,
  options = {},
  { through = [], args = [], usesNtfsModel = false, ...launch } = {},
) {
  const key = JSON.stringify([target, options]);
  if (!builds.has(key)) builds.set(key, build({ target, ...options }));
  const path = temporaryFile("puppet.exe", await builds.get(key));
  chmodSync(path, 0o755);
  if (usesNtfsModel) putOnNtfsModel(path);
  const guest = new Guest([...through, ...pipedLauncherFor(target), path, ...args], {
    ...launch,
    env: environmentOn(target, launch.env),
  });
  onTestFinished(() => guest.kill());
  return guest;
}

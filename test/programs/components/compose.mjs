// Plugs one component into another, as `wac plug` would. Both may import WASI, each at its own version.

import { componentEmbed, componentNew } from "@bytecodealliance/jco-transpile/wasm-tools";

// From the component model's Binary.md.
const PREAMBLE_BYTES = 8;
const SECTION = { coreModule: 1, component: 4, instance: 5, alias: 6, import: 10, export: 11 };
const INSTANCE_SORT = 5;

/** @param {number} value @returns {number[]} */
const leb = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7)]);
/** @param {string} text */
const nameOf = (text) => [...leb(text.length), ...Buffer.from(text)];
/** @param {number[][]} items */
const vector = (items) => [...leb(items.length), ...items.flat()];
/** @param {number} id @param {ArrayLike<number>} body */
const section = (id, body) => Buffer.concat([Buffer.of(id, ...leb(body.length)), Uint8Array.from(body)]);

class Reader {
  /** @param {Uint8Array} bytes @param {number} at */
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  /** @returns {number} */
  number() {
    const byte = this.bytes[this.at++];
    return byte < 0x80 ? byte : (byte & 0x7f) + 0x80 * this.number();
  }

  sized() {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
}

/** @param {Uint8Array} component */
function* sectionsOf(component) {
  const reader = new Reader(component, PREAMBLE_BYTES);
  while (reader.at < component.length)
    yield { start: reader.at, id: reader.number(), body: new Reader(reader.sized()) };
}

/** They must all be instances. @param {Uint8Array} component @returns {string[]} */
function importsOf(component) {
  return [...sectionsOf(component)].flatMap(({ id, body }) =>
    Array.from({ length: id === SECTION.import ? body.number() : 0 }, () => {
      const [, name, sort] = [body.number(), body.sized(), body.number(), body.number()];
      if (sort !== INSTANCE_SORT) throw new Error("only instances can be passed on");
      return Buffer.from(name).toString();
    }),
  );
}

/**
 * @param {Uint8Array} command @param {Uint8Array} provider It exports the one import of the command that is not WASI's.
 * @param {string} witPath WASI's WIT. @param {string} version Its version.
 */
export async function compose(command, provider, witPath, version) {
  const world = `wasi:cli/imports@${version}`;
  const model = await componentNew(await componentEmbed({ witPath, world, dummy: true }));
  const head = model.subarray(0, [...sectionsOf(model)].find(({ id }) => id === SECTION.coreModule)?.start);
  const wasi = importsOf(head).map((name) => name.split("@")[0]);
  // The indices of the instances behind the imported ones.
  const [providerInstance, provided, commandInstance, run] = [0, 1, 2, 3].map((i) => wasi.length + i);
  const indexOf = (/** @type {string} */ name) =>
    name.startsWith("wasi:") ? wasi.indexOf(name.split("@")[0]) : provided;
  const instantiate = (/** @type {number} */ index, /** @type {Uint8Array} */ component) => {
    const args = importsOf(component).map((name) => [...nameOf(name), INSTANCE_SORT, ...leb(indexOf(name))]);
    return section(SECTION.instance, vector([[0, index, ...vector(args)]]));
  };
  const alias = (/** @type {number} */ instance, /** @type {string} */ name) =>
    section(SECTION.alias, vector([[INSTANCE_SORT, 0, ...leb(instance), ...nameOf(name)]]));
  const runName = /wasi:cli\/run@0\.2\.\d+(?=#run)/.exec(Buffer.from(command).toString("latin1"))?.[0] ?? "";
  return Buffer.concat([
    head,
    section(SECTION.component, provider),
    section(SECTION.component, command),
    instantiate(0, provider),
    alias(providerInstance, importsOf(command).find((name) => !name.startsWith("wasi:")) ?? ""),
    instantiate(1, command),
    alias(commandInstance, runName),
    section(SECTION.export, vector([[0, ...nameOf(runName), INSTANCE_SORT, ...leb(run), 0]])),
  ]);
}

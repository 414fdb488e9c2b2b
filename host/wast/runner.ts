// The host's side of the protocol in assembly/runtime/script/protocol.ts.

import { STATUSES } from "../native/c-interface.js";
import { TYPE_CODES, type TypeName, type Value } from "./values.js";

/** The commands and answers of one of a runner's threads. */
export interface Channel {
  /** One whole command. */
  write(command: Uint8Array): void;
  /** Exactly `size` bytes, or a `RunnerLost`. */
  read(size: number): Promise<Uint8Array>;
}

/** The runner's own thread is number 0, and a script's threads have the numbers from this one on. */
export const FIRST_SCRIPT_THREAD = 1;

/** The runner crashed, hung or spoke nonsense, and the state of its instances went with it. */
export class RunnerLost extends Error {}

export type Outcome =
  | { kind: "return"; values: Value[] }
  | { kind: "instance"; instance: number }
  | { kind: "trap"; message: string }
  | { kind: "exception" }
  | { kind: "unlinkable"; message: string; importIndex: number }
  | { kind: "error"; message: string };

export type Opcode = "instantiate" | "register" | "invoke" | "get" | "spawn";

const OPCODES: Record<Opcode, number> = { instantiate: 0, register: 1, invoke: 2, get: 3, spawn: 4 };
const STATUS = { done: 0, trapped: 1, unknownImport: 2, incompatibleImport: 3, unknownExport: 4, badCommand: 5 };

const UNCAUGHT_EXCEPTION = STATUSES.indexOf("uncaught-exception");

const COMMAND_HEADER_BYTES = 16;
const ANSWER_HEADER_BYTES = 12;
const VALUE_BYTES = 20;

const TYPE_NAMES = new Map(Object.entries(TYPE_CODES).map(([name, code]) => [code as number, name as TypeName]));

export class Runner {
  constructor(private readonly channel: Channel) {}

  send(opcode: Opcode, subject: number, name = "", values: Value[] = []): Promise<Outcome> {
    this.post(opcode, subject, name, values);
    return this.receive(opcode, name);
  }

  /** Commands may be posted ahead. Their answers come in the same order. */
  post(opcode: Opcode, subject: number, name = "", values: Value[] = []): void {
    this.channel.write(encodeCommand(OPCODES[opcode], subject, new TextEncoder().encode(name), values));
  }

  async receive(opcode: Opcode, name = ""): Promise<Outcome> {
    const header = viewOf(await this.channel.read(ANSWER_HEADER_BYTES));
    const [status, detail, count] = [header.getUint32(0, true), header.getUint32(4, true), header.getUint32(8, true)];
    switch (status) {
      case STATUS.done:
        if (opcode === "instantiate") return { kind: "instance", instance: detail };
        return { kind: "return", values: decodeValues(viewOf(await this.channel.read(count * VALUE_BYTES))) };
      case STATUS.trapped: {
        const message = new TextDecoder().decode(await this.channel.read(count));
        return detail === UNCAUGHT_EXCEPTION ? { kind: "exception" } : { kind: "trap", message };
      }
      case STATUS.unknownImport:
        return { kind: "unlinkable", message: "unknown import", importIndex: detail };
      case STATUS.incompatibleImport:
        return { kind: "unlinkable", message: "incompatible import type", importIndex: detail };
      case STATUS.unknownExport:
        return { kind: "error", message: `no ${opcode === "get" ? "global" : "function"} is exported as "${name}"` };
      case STATUS.badCommand:
        return { kind: "error", message: `the arguments do not fit the type of "${name}"` };
      default:
        throw new RunnerLost(`the runner answered with the unknown status ${status}`);
    }
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function encodeCommand(opcode: number, subject: number, name: Uint8Array, values: Value[]): Uint8Array {
  const valuesStart = COMMAND_HEADER_BYTES + name.length;
  const bytes = new Uint8Array(valuesStart + values.length * VALUE_BYTES);
  const view = viewOf(bytes);
  for (const [index, word] of [opcode, subject, name.length, values.length].entries()) {
    view.setUint32(4 * index, word, true);
  }
  bytes.set(name, COMMAND_HEADER_BYTES);
  for (const [index, { type, bits }] of values.entries()) {
    const start = valuesStart + index * VALUE_BYTES;
    view.setUint32(start, TYPE_CODES[type], true);
    view.setBigUint64(start + 4, bits, true);
    view.setBigUint64(start + 12, bits >> 64n, true);
  }
  return bytes;
}

function decodeValues(view: DataView): Value[] {
  return Array.from({ length: view.byteLength / VALUE_BYTES }, (_, index) => {
    const start = index * VALUE_BYTES;
    const type = TYPE_NAMES.get(view.getUint32(start, true));
    if (!type) throw new RunnerLost("the runner answered with a value of unknown type");
    return { type, bits: view.getBigUint64(start + 4, true) | (view.getBigUint64(start + 12, true) << 64n) };
  });
}

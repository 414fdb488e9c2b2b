// A set of trees to compile ahead of time. What `encode` gives goes wherever a wasm module does.

import { GyreError } from "../error.js";
import type { Body, Signature } from "./body.js";
import { Declaration } from "./declaration.js";
import type { Label } from "./node.js";
import { type BodyOptions, Records } from "./records.js";
import type { Results, Type, ValueType } from "./types.js";

const PAGE_BYTES = 65536;

export class Unit {
  private readonly records = new Records();
  private functionCount = 0;

  constructor({ memoryBytes = 0 }: { memoryBytes?: number } = {}) {
    this.records.memory(Math.ceil(memoryBytes / PAGE_BYTES));
  }

  declare<const Parameters extends readonly ValueType[], const Result extends Results>(
    name: string,
    parameters: Parameters,
    result: Result,
    options: { export?: boolean } = {},
  ): Declaration<Parameters, Result> {
    const declaration = new Declaration(this, this.functionCount++, name, parameters, result);
    this.records.function(declaration, options.export ?? false);
    return declaration;
  }

  import<const Parameters extends readonly ValueType[], Result extends Type>(
    module: string,
    name: string,
    parameters: Parameters,
    result: Result,
  ): Declaration<Parameters, Result> {
    const declaration = new Declaration(this, this.functionCount++, name, parameters, result);
    this.records.import(module, declaration);
    return declaration;
  }

  add(body: Body, options: BodyOptions = {}): void {
    this.checkOwn(body.owner);
    this.records.body(body, options);
  }

  /** Declares a function that takes a buffer and runs the rest of `body` from the header of one of its loops. */
  addEntry(
    name: string,
    body: Body,
    loop: Label,
    options: BodyOptions & { export?: boolean } = {},
  ): Declaration<["address"]> {
    this.checkOwn(body.owner);
    const declaration = this.declare<["address"], Results>(name, ["address"], body.owner.result, options);
    this.records.entry(declaration.index, body, loop, options);
    return declaration;
  }

  /** It takes the addresses of a failure's description and values, and gives the bits of the function's result. */
  setDeoptimizer(handler: Declaration): void {
    this.checkOwn(handler);
    this.records.deoptimizer(handler);
  }

  addData(offset: number, bytes: Uint8Array): void {
    this.records.data(offset, bytes);
  }

  encode(): Uint8Array<ArrayBuffer> {
    return this.records.encode();
  }

  private checkOwn({ home, name }: Signature): void {
    if (home !== this) throw new GyreError({ kind: "usage", message: `"${name}" was not declared by this unit` });
  }
}

// Takes the input of a compilation, which its first bytes show to be a wasm module, a component or a unit of trees.

import { ComponentFile } from "../../frontend/component/component";
import { ComponentDecoder } from "../../frontend/component/decode/component-decoder";
import { areEqual } from "../../frontend/trees/types";
import { Body, Unit } from "../../frontend/trees/unit";
import { UnitDecoder } from "../../frontend/trees/unit-decoder";
import { validateTree } from "../../frontend/trees/validator";
import { Module } from "../../frontend/wasm/module/module";
import { ModuleDecoder } from "../../frontend/wasm/module/module-decoder";
import { isComponentPreamble, PREAMBLE_BYTES } from "../../frontend/wasm/module/preamble";
import { Type } from "../../ir/graph/type";
import { CodeModel } from "../../model/code-model";
import { Options } from "../../model/options";
import { UNIT_MAGIC } from "../../model/trees/format";
import { MAX_UNIT_BYTES } from "../../model/trees/limits";
import { resetArena } from "../../support/arena";
import { ByteWriter } from "../../support/byte-writer";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { ModuleCompiler } from "../module-compiler";
import { MEMORY_EXPORT, Shell, TAG_EXPORT } from "./shell";
import { UnitCompiler } from "./unit-compiler";

const MAGIC_BYTES: i32 = 4;

export class SourceDecoder {
  private readonly decoder: ModuleDecoder = new ModuleDecoder();
  private componentDecoder: ComponentDecoder | null = null;
  /** Set by `finish` if the input is a component. */
  component: ComponentFile | null = null;
  /** The first bytes, or all of a unit. Null once they have turned out to be a module's or a component's. */
  private held: ByteWriter | null = new ByteWriter();
  private shell: Shell | null = null;

  /** `keepsSources`: see `ModuleDecoder.keepSource`. */
  constructor(private readonly keepsSources: bool = false) {}

  feed(start: usize, size: i32): void {
    const held = this.held;
    let taken = 0;
    if (held !== null && held.length < PREAMBLE_BYTES) {
      taken = min(size, PREAMBLE_BYTES - held.length);
      held.bytes(start, taken);
      if (held.length === PREAMBLE_BYTES && isComponentPreamble(held.start))
        this.componentDecoder = new ComponentDecoder();
      if (held.length === PREAMBLE_BYTES && !startsUnit(held)) this.release(held);
    }
    if (!this.held) this.pass(start + taken, size - taken);
    else if (size > MAX_UNIT_BYTES - held!.length)
      fail(FailureKind.Limit, "the unit is larger than the limit of 256 MiB");
    else held!.bytes(start + taken, size - taken);
  }

  /** Ends the input. Null for a component, or if a failure is pending. */
  finish(): Module | null {
    const held = this.held;
    if (held) this.release(startsUnit(held) ? this.decodeUnit(held) : held);
    if (hasFailed()) return null;
    if (!this.componentDecoder) return this.decoder.finish();
    this.component = this.componentDecoder!.finish();
    return null;
  }

  get isUnit(): bool {
    return this.shell !== null;
  }

  checkOptions(options: Options): void {
    if (this.isUnit && options.preloads.length > 0)
      fail(FailureKind.Usage, "a unit of trees cannot have preloaded modules");
    if (this.isUnit && (options.profilePath !== null || options.profile !== null))
      fail(FailureKind.Usage, "a unit of trees cannot have a profile");
    // Whoever supplies a "module" must not get out of the sandbox by sending trees in its place.
    if (!this.isUnit || options.trustsTrees) return;
    const advice = "if it is as safe to run as a native program, add --trust-trees (the option trustTrees)";
    fail(FailureKind.Unsupported, `this is no module but a unit of trees, whose code no sandbox holds; ${advice}`);
  }

  /** For the module that `finish` gave. */
  compilerFor(module: Module, model: CodeModel, options: Options, runtime: Module): ModuleCompiler {
    const shell = this.shell;
    if (shell) return new UnitCompiler(shell, module, model, options, runtime);
    return new ModuleCompiler(module, model, options, runtime);
  }

  private release(bytes: ByteWriter): void {
    this.held = null;
    if (this.componentDecoder) this.componentDecoder!.keepsSources = this.keepsSources;
    else this.decoder.keepSource(this.keepsSources && !this.isUnit);
    this.pass(bytes.start, bytes.length);
  }

  private pass(start: usize, size: i32): void {
    if (this.componentDecoder) this.componentDecoder!.feed(start, size);
    else this.decoder.feed(start, size);
  }

  private decodeUnit(bytes: ByteWriter): ByteWriter {
    const unit = new Unit(false);
    new WholeUnitDecoder(unit).decode(bytes.start, bytes.length);
    checkComplete(unit);
    this.shell = new Shell(unit);
    return hasFailed() ? new ByteWriter() : this.shell!.encode();
  }
}

function startsUnit(bytes: ByteWriter): bool {
  return bytes.length >= MAGIC_BYTES && bytes.read<u32>(0) === (UNIT_MAGIC as u32);
}

class WholeUnitDecoder extends UnitDecoder {
  protected acceptBody(body: Body, index: u32): void {
    const functions = this.unit.functions;
    if (index >= (functions.length as u32)) {
      this.reject(FailureKind.Invalid, `unknown function ${index}`);
      return;
    }
    const target = functions[index];
    const takesBuffer = target.parameters.length === 1 && target.parameters[0] === Type.I64;
    if (target.body !== null || target.importModule !== null) {
      this.reject(FailureKind.Invalid, `"${target.name}" is imported or has a body already`);
    } else if (
      body.isEntry &&
      (target === body.owner || !takesBuffer || !areEqual(target.results, body.owner.results))
    ) {
      this.reject(
        FailureKind.Invalid,
        `the entry "${target.name}" must take one i64 and give what "${body.owner.name}" does`,
      );
    }
    target.body = body;
  }
}

function checkComplete(unit: Unit): void {
  const exported = new Set<string>();
  exported.add(MEMORY_EXPORT);
  exported.add(TAG_EXPORT);
  for (let i = 0; i < unit.functions.length && !hasFailed(); i++) {
    const declaration = unit.functions[i];
    const name = declaration.name;
    resetArena();
    if (declaration.body) validateTree(unit, declaration.body!);
    else if (declaration.importModule === null) fail(FailureKind.Invalid, `"${name}" has no body`);
    if (!declaration.isExported) continue;
    if (exported.has(name)) fail(FailureKind.Invalid, `the unit exports "${name}" already`);
    exported.add(name);
  }
}

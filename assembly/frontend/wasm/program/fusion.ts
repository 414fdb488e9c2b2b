// Fuses the modules of a program into one. An executable instantiates each of them once, in an order that is known now,
// so every import between them can be replaced with the entity that it names. The rest of the compiler then sees one closed
// module: calls between the parts are direct, and are inlined and devirtualized like any others.
//
// The price is a copy of the code with its indices renumbered. That spares the decoder a translation of each index, which
// every program of one module would pay for too.

import { ByteWriter } from "../../../support/byte-writer";
import { hasFailed, NOWHERE } from "../../../support/failure";
import {
  checkLimit,
  MAX_FUNCTIONS,
  MAX_GLOBALS,
  MAX_MEMORIES,
  MAX_MODULE_BYTES,
  MAX_TABLES,
  MAX_TAGS,
} from "../module/limits";
import { Export, ExternalKind, Initializer, Module, NO_INDEX, ValueType } from "../module/module";
import { Constants } from "./constants";
import { typeOfEntity } from "./entity-type";
import { describeFunctions } from "./functions";
import { ImportResolver } from "./imports";
import { addTypes } from "./merged-types";
import { Part } from "./part";
import { Renumberer } from "./renumbering";
import { StartPlan } from "./start-plan";

/** A renumbered instruction may be four times as long, and the copy must stay within what a module may have. */
const MAX_PROGRAM_CODE_BYTES: u32 = MAX_MODULE_BYTES / 4;

export class Fusion {
  private readonly program: Module = new Module();
  private readonly constants: Constants[] = [];

  /** Each part comes after those that it imports from, but for the functions that they define. The main one is last. */
  constructor(private readonly parts: Part[]) {}

  /** Gives every type and entity its index in the program. It reads no function's body. */
  resolve(): void {
    const parts = this.parts;
    const resolver = new ImportResolver(this.program);
    addTypes(this.program, parts);
    for (let i = 0; i < parts.length && !hasFailed(); i++) resolver.declareOutsideFunctions(parts[i]);
    for (let i = 0; i < parts.length && !hasFailed(); i++) this.addFunctions(parts[i]);
    for (let i = 0; i < parts.length && !hasFailed(); i++) {
      resolver.resolve(parts[i]);
      if (!hasFailed()) this.addDefinitions(parts[i]);
    }
    if (!hasFailed()) this.putBusiestMemoryFirst();
    this.checkLimits();
  }

  /** Whether `finish` will copy the bodies, which must then be valid. */
  get renumbersCode(): bool {
    if (this.parts.length > 1) return true;
    return this.parts[0].indices.some((own: i32[]): bool => own.some((index: i32, at: i32): bool => index !== at));
  }

  /** Null on failure. */
  finish(): Module | null {
    const program = this.program;
    const plan = new StartPlan(program);
    for (let i = 0; i < this.parts.length; i++) {
      this.parts[i].firstElements = program.elementSegments.length;
      this.parts[i].firstData = program.dataSegments.length;
      plan.add(this.parts[i], this.constants[i]);
      program.retained.push(this.parts[i].module.retained);
    }
    if (this.renumbersCode) this.copyCode(plan);
    else this.shareCode(plan, this.parts[0].module);
    describeFunctions(program, this.parts);
    const main = this.parts[this.parts.length - 1];
    const exports = main.module.exports;
    for (let i = 0; i < exports.length; i++) {
      program.exports.push(
        new Export(exports[i].name, exports[i].kind, main.indexOf(exports[i].kind, exports[i].index)),
      );
    }
    return hasFailed() ? null : program;
  }

  private addFunctions(part: Part): void {
    const program = this.program;
    const module = part.module;
    for (let i = module.importedFunctionCount; i < module.functionCount; i++) {
      part.indices[ExternalKind.Function].push(
        program.functionTypes.push(part.firstType + module.functionTypes[i]) - 1,
      );
    }
  }

  private addDefinitions(part: Part): void {
    const module = part.module;
    const constants = new Constants(this.program, part);
    this.constants.push(constants);
    for (let i = module.importedMemoryCount; i < module.memories.length; i++)
      this.define(part, ExternalKind.Memory, null);
    for (let i = module.importedTagCount; i < module.tags.length; i++) this.define(part, ExternalKind.Tag, null);
    for (let i = module.importedGlobalCount; i < module.globals.length; i++) {
      this.define(
        part,
        ExternalKind.Global,
        constants.evaluate(module.globals[i].initializer!, module.globals[i].type),
      );
    }
    for (let i = module.importedTableCount; i < module.tables.length; i++) {
      const initializer = module.tables[i].initializer;
      this.define(part, ExternalKind.Table, initializer ? constants.evaluate(initializer, ValueType.FuncRef) : null);
    }
  }

  /** The part's next entity of the kind. */
  private define(part: Part, kind: ExternalKind, initializer: Initializer | null): void {
    const indices = part.indices[kind];
    indices.push(typeOfEntity(this.program, part, kind, indices.length).addToProgram(initializer));
  }

  /** Code reaches the first memory without loading its base. That goes to the part with the most code. */
  private putBusiestMemoryFirst(): void {
    let busiest = 0;
    let mostBytes: u64 = 0;
    for (let i = 0; i < this.parts.length; i++) {
      const part = this.parts[i];
      const bytes = codeBytesOf(part.module);
      if (part.module.memories.length === 0 || bytes <= mostBytes) continue;
      busiest = part.indexOf(ExternalKind.Memory, 0);
      mostBytes = bytes;
    }
    if (busiest === 0) return;
    const memories = this.program.memories;
    const first = memories[0];
    memories[0] = memories[busiest];
    memories[busiest] = first;
    for (let i = 0; i < this.parts.length; i++) {
      const indices = this.parts[i].indices[ExternalKind.Memory];
      for (let j = 0; j < indices.length; j++) indices[j] = indices[j] === busiest ? 0 : indices[j] || busiest;
    }
  }

  private checkLimits(): void {
    const program = this.program;
    let codeBytes: u64 = 0;
    for (let i = 0; i < this.parts.length; i++) codeBytes += codeBytesOf(this.parts[i].module);
    if (this.renumbersCode) checkLimit(codeBytes, MAX_PROGRAM_CODE_BYTES, "bytes of code in a program", NOWHERE);
    checkLimit(program.functionCount - program.importedFunctionCount, MAX_FUNCTIONS, "functions in a program", NOWHERE);
    checkLimit(program.memories.length, MAX_MEMORIES, "memories in a program", NOWHERE);
    checkLimit(program.tables.length, MAX_TABLES, "tables in a program", NOWHERE);
    checkLimit(program.globals.length, MAX_GLOBALS, "globals in a program", NOWHERE);
    checkLimit(program.tags.length, MAX_TAGS, "tags in a program", NOWHERE);
  }

  private copyCode(plan: StartPlan): void {
    const program = this.program;
    const bodies = program.bodies;
    const code = new ByteWriter();
    for (let i = 0; i < this.parts.length; i++) {
      const module = this.parts[i].module;
      const renumberer = new Renumberer(program, this.parts[i], code);
      const memory = module.memories.length > 0 ? this.parts[i].indexOf(ExternalKind.Memory, 0) : NO_INDEX;
      program.sourceMap.addPortion(code.length, module.sourceMap.sourceAt(0), memory);
      code.expect(codeBytesOf(module) as i32);
      for (let body = 0; body < module.bodies.sizes.length; body++) {
        bodies.starts.push(code.length);
        renumberer.copyBody(body);
      }
    }
    const end = code.length;
    program.sourceMap.addPortion(end, null, NO_INDEX);
    if (plan.finish(code)) bodies.starts.push(end);
    for (let i = 0; i < bodies.starts.length; i++) {
      bodies.sizes.push(
        (i + 1 < bodies.starts.length ? (bodies.starts[i + 1] as i32) : code.length) - (bodies.starts[i] as i32),
      );
      bodies.starts[i] += code.start;
    }
    program.retained.push(code);
    program.codeStart = code.start;
  }

  private shareCode(plan: StartPlan, module: Module): void {
    const program = this.program;
    plan.finish(new ByteWriter());
    program.bodies = module.bodies;
    program.branchHints = module.branchHints;
    program.sourceMap = module.sourceMap;
    program.codeStart = module.codeStart;
    program.codeFileOffset = module.codeFileOffset;
  }
}

function codeBytesOf(module: Module): u64 {
  return module.bodies.sizes.reduce<u64>((sum: u64, size: i32): u64 => sum + (size as u64), 0);
}

// What `gyre inspect` tells of an input: `feed`, then `describe`. The JSON is the `Outline` of host/cli/outline.ts.

import { ModuleOperation, Operation, Stage } from "../../driver/operation";
import { SourceDecoder } from "../../driver/units/source-decoder";
import { findInvalidModule, validateBodies } from "../../driver/validation";
import { nameOfFunction } from "../../frontend/wasm/module/function-names";
import { Module } from "../../frontend/wasm/module/module";
import { Options } from "../../model/options";
import { FailureKind, failAgain, hasFailed, takeFailure } from "../../support/failure";
import { Json } from "../explain/json";
import { addFeatures } from "./features";
import { writeEntities, writeExports, writeImports } from "./interface";
import { Obstacles } from "./obstacles";
import { SectionSizes } from "./sections";

const MOST_LISTED_FUNCTIONS: i32 = 10;

class Body {
  constructor(
    /** Its place among the input's modules. */
    readonly module: i32,
    readonly index: i32,
    readonly bytes: i32,
  ) {}
}

export class Outline extends Operation implements ModuleOperation {
  private readonly decoder: SourceDecoder = new SourceDecoder();
  private readonly sections: SectionSizes = new SectionSizes();
  private readonly obstacles: Obstacles = new Obstacles();
  /** The input has a feature that Gyre cannot even decode, so only its sections are known. */
  private isOpaque: bool = false;

  feed(start: usize, size: i32): void {
    if (!this.admit("feed", Stage.Feeding)) return;
    if (!this.isOpaque) this.decoder.feed(start, size);
    this.excuseFeature();
    if (this.conclude()) this.sections.feed(start, size);
  }

  /** JSON, in UTF-8. Fails only for an input that is malformed, invalid or past a limit. */
  describe(): ArrayBuffer {
    if (!this.admit("describe", Stage.Feeding)) return new ArrayBuffer(0);
    const decoder = this.decoder;
    const modules = this.isOpaque ? ([] as Module[]) : this.validate();
    if (!this.conclude()) return new ArrayBuffer(0);
    this.stage = Stage.Finished;

    const json = new Json().open("{");
    json.key("kind").text(decoder.isUnit ? "unit" : this.sections.isOfComponent ? "component" : "module");
    json.key("bytes").integer(this.sections.offset);
    json.key("isDecoded").flag(!this.isOpaque);
    this.writeInterface(json, modules);
    const features = new Set<string>();
    for (let i = 0; i < modules.length && !decoder.isUnit; i++) addFeatures(modules[i], features);
    writeTexts(json.key("features"), features.values().sort());
    json.key("sections").open("[");
    if (!decoder.isUnit) writeSections(json, this.sections.standard, false);
    if (!decoder.isUnit) writeSections(json, this.sections.custom, true);
    json.close("]");
    writeFunctions(json, modules, !decoder.isUnit);
    // This comes last, since it changes the modules as a build does.
    if (!this.isOpaque) this.findObstacles(modules);
    json.key("isBuildable").flag(this.obstacles.messages.size === 0);
    writeTexts(json.key("obstacles"), this.obstacles.messages.values());
    return json.close("}").finish();
  }

  /** Gives the input's modules, or none if it turns out to be opaque. */
  private validate(): Module[] {
    const module = this.decoder.finish();
    const component = this.decoder.component;
    this.module = component !== null && !hasFailed() ? findInvalidModule(component) : module;
    if (module !== null && !hasFailed()) validateBodies(module);
    this.excuseFeature();
    if (this.isOpaque || hasFailed()) return [];
    return component ? component.modules : [module!];
  }

  private excuseFeature(): void {
    const failure = takeFailure();
    if (!failure) return;
    failAgain(failure);
    if (failure.kind === FailureKind.Unsupported) this.isOpaque = this.obstacles.note();
  }

  private findObstacles(modules: Module[]): void {
    const component = this.decoder.component;
    this.decoder.checkOptions(new Options());
    this.obstacles.note();
    if (component) this.obstacles.findInComponent(component);
    else this.obstacles.findInModule(modules[0]);
  }

  private writeInterface(json: Json, modules: Module[]): void {
    const component = this.decoder.component;
    const isKnown = !this.isOpaque;
    json.key("imports").open("[");
    if (isKnown && component !== null) writeEntities(json, component.root.imports);
    else if (isKnown) writeImports(json, modules[0]);
    json.close("]").key("exports").open("[");
    if (isKnown && component !== null) writeEntities(json, component.root.exports);
    else if (isKnown) writeExports(json, modules[0]);
    json.close("]");
  }
}

function writeTexts(json: Json, texts: string[]): void {
  json.open("[");
  for (let i = 0; i < texts.length; i++) json.text(texts[i]);
  json.close("]");
}

function writeSections(json: Json, sizes: Map<string, u32>, isCustom: bool): void {
  const names = sizes.keys();
  for (let i = 0; i < names.length; i++) {
    json.open("{").key("name").text(names[i]).key("isCustom").flag(isCustom);
    json.key("bytes").integer(sizes.get(names[i])).close("}");
  }
}

/** A unit's functions have no bytes of their own. */
function writeFunctions(json: Json, modules: Module[], hasSizes: bool): void {
  const largest: Body[] = [];
  let count = 0;
  for (let i = 0; i < modules.length; i++) {
    const sizes = modules[i].bodies.sizes;
    count += sizes.length;
    for (let j = 0; j < sizes.length && hasSizes; j++) {
      let rank = largest.length;
      while (rank > 0 && largest[rank - 1].bytes < sizes[j]) rank--;
      if (rank === MOST_LISTED_FUNCTIONS) continue;
      const body = new Body(i, modules[i].importedFunctionCount + j, sizes[j]);
      if (largest.length < MOST_LISTED_FUNCTIONS) largest.push(body);
      largest.copyWithin(rank + 1, rank)[rank] = body;
    }
  }
  json.key("functionCount").integer(count).key("largestFunctions").open("[");
  for (let i = 0; i < largest.length; i++) {
    const body = largest[i];
    json.open("{").key("module").integer(body.module).key("index").integer(body.index);
    json.key("name").text(nameOfFunction(modules[body.module], body.index)).key("bytes").integer(body.bytes).close("}");
  }
  json.close("]");
}

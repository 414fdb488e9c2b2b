// One pass over the placed functions' origins makes both the tables that backtraces read and the output's DWARF.

import { showsVariables } from "../../model/optimizations";
import { Options, OutputKind } from "../../model/options";
import { ByteWriter } from "../../support/byte-writer";
import { CodeLayout, Placement, Role } from "../code-layout";
import { DwarfSections } from "../dwarf/sections";
import { BASE_ADDRESS, CODE_ADDRESS } from "../image";
import { Describer } from "./describer";
import { Locator } from "./locator";
import { PositionTables } from "./position-tables";

/** For each of the two. Frames may nest and names be long, so a small input could ask for any amount. */
const MOST_BYTES: i32 = 192 << 20;
const ROWS_PER_CHECK: i32 = 16;
const MOST_EXPECTED_BYTES: i32 = 32 << 20;

export class SourceLines {
  /** By placement: where its table lies in `positions`, or 0. */
  readonly tableOffsets: StaticArray<u32>;
  dwarf: DwarfSections | null = null;
  private readonly tables: PositionTables;
  private readonly locator: Locator;
  private describer: Describer | null = null;

  constructor(
    private readonly layout: CodeLayout,
    private readonly options: Options,
  ) {
    this.tableOffsets = new StaticArray<u32>(layout.placements.length);
    this.tables = new PositionTables(layout);
    this.locator = new Locator(showsVariables(options.optimizations) && hasDebugSections(options));
  }

  get positions(): ByteWriter {
    return this.tables.bytes;
  }

  /** All code has been placed. */
  collect(): SourceLines {
    const placements = this.layout.placements;
    if (!this.options.strips) this.positions.expect(this.expectedCodeBytes);
    for (let i = 0; i < placements.length && !this.isFull; i++) {
      if (placements[i].role === Role.Function && this.locator.open(placements[i]))
        this.tableOffsets[i] = this.addFunction(placements[i]);
    }
    const describer = this.describer;
    if (describer) this.dwarf = describer.writer.finish();
    return this;
  }

  private addFunction(placement: Placement): u32 {
    const locator = this.locator;
    const tables = this.tables;
    const describer = this.beginDescription(placement);
    tables.begin(placement, locator.module.sourceMap.hasLines);
    // A timeout may stop any instruction.
    const keepsAllRows = this.options.timeoutMicroseconds !== 0;
    for (let rows = 0; locator.next(); rows++) {
      if (locator.origins.mayTrap || keepsAllRows) tables.addRow(locator);
      if (describer) describer.addRow();
      if (rows % ROWS_PER_CHECK === ROWS_PER_CHECK - 1 && this.isFull) break;
    }
    if (describer) describer.writer.endFunction();
    return this.isFull ? 0 : tables.end();
  }

  private get expectedCodeBytes(): i32 {
    return min(this.layout.code.size as i32, MOST_EXPECTED_BYTES);
  }

  private get isFull(): bool {
    const describer = this.describer;
    return this.positions.length >= MOST_BYTES || (describer !== null && describer.writer.size >= MOST_BYTES);
  }

  /** Null if debuggers are told nothing of the function. */
  private beginDescription(placement: Placement): Describer | null {
    if (!this.locator.unit || !hasDebugSections(this.options)) return null;
    if (!this.describer) {
      const codeBytes = this.expectedCodeBytes;
      this.describer = new Describer(this.locator);
      this.describer!.writer.expect(codeBytes);
      this.positions.expect(2 * codeBytes);
    }
    const bias = this.options.output === OutputKind.Object ? CODE_ADDRESS : BASE_ADDRESS;
    this.describer!.begin(placement.address - bias, placement.fragment.codeSize);
    return this.describer;
  }
}

function hasDebugSections(options: Options): bool {
  return options.output !== OutputKind.Listing && options.output !== OutputKind.Raw;
}

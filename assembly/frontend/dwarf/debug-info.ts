// What a module's DWARF, of version 4 or 5, says of each address. Addresses count from the content of the code section.

import { Attribute } from "../../model/dwarf";
import { SourceUnit } from "../../model/source";
import { NO_TEXT } from "../../support/utf8-text";
import { ReadingBudget } from "./budget";
import { Declarations } from "./declarations";
import { EntryReader, Unit } from "./entries";
import { isAbsolute } from "./files";
import { LineTable } from "./line-table";
import { Scopes } from "./scopes";
import { DebugSections } from "./sections";

export class DebugInfo {
  private constructor(
    readonly lines: LineTable,
    readonly scopes: Scopes,
    readonly declarations: Declarations,
    private readonly budget: ReadingBudget,
  ) {}

  static read(sections: DebugSections, codeSize: u32, findsVariables: bool): DebugInfo {
    const budget = new ReadingBudget(sections.size);
    const entries = new EntryReader(sections, budget);
    const lines = new LineTable(entries, codeSize);
    const scopes = new Scopes(entries, codeSize, findsVariables);
    while (entries.nextUnit()) {
      if (entries.has(Attribute.StatementList)) lines.readTable(entries.number(Attribute.StatementList));
      scopes.readUnit();
    }
    lines.sort();
    scopes.ranges.settle();
    return new DebugInfo(lines, scopes, new Declarations(entries, scopes, lines.files), budget);
  }

  describe(unit: Unit): SourceUnit {
    if (unit.described) return unit.described!;
    const path = this.lines.files.pathIn(unit.directory, unit.name);
    const directory = this.budget.textAt(unit.directory);
    // All paths start with a relative directory already, and a debugger would put it in front of them again.
    const described = new SourceUnit(path, isAbsolute(directory.toString()) ? directory : NO_TEXT, unit.language);
    unit.described = described;
    return described;
  }
}

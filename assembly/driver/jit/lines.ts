// The positions of a tree's code, as DWARF.

import { OriginReader, OWN_CODE } from "../../backend/machine/origin-table";
import { TreeFrontEnd } from "../../frontend/trees/front-end";
import { Body } from "../../frontend/trees/unit";
import { FUNCTION_SCOPE, ScopeId } from "../../link/dwarf/scope-tree";
import { DwarfSections } from "../../link/dwarf/sections";
import { DwarfWriter } from "../../link/dwarf/writer";
import { C99_LANGUAGE } from "../../model/dwarf";
import { Routine, SourceUnit } from "../../model/source";
import { printable } from "../../support/text/printable";
import { NO_TEXT, Utf8Text } from "../../support/utf8-text";
import { Part } from "./bundle";

export class TreeLines {
  private readonly writer: DwarfWriter = new DwarfWriter();
  private readonly origins: OriginReader = new OriginReader();
  private readonly routines: Map<Body, Routine> = new Map<Body, Routine>();
  /** By the index of an inlined body. One that has left no code gets none. */
  private readonly scopes: Map<i32, ScopeId> = new Map<i32, ScopeId>();

  constructor(private readonly frontEnd: TreeFrontEnd) {}

  /** The part is the code of the front end's last graph. Null if its tree has no position. */
  describe(part: Part): DwarfSections | null {
    const writer = this.writer;
    const origins = this.origins;
    const start = this.frontEnd.start;
    if (start.line === 0) return null;
    const routine = this.routineOf(start.body);
    routine.line = start.line;
    writer.beginUnit(new SourceUnit(routine.file, NO_TEXT, C99_LANGUAGE), part.start);
    writer.beginFunction(routine, part.start, part.fragment.codeSize);
    for (origins.open(part.fragment); origins.next(); ) {
      const isFirst = origins.offset === 0;
      const position = origins.origin === 0 ? start : this.frontEnd.locate(origins.origin)[0];
      const scope = this.scopeOf(origins.bodyAt(origins.origin));
      writer.addRow(origins.offset, this.routineOf(position.body).file, position.line, position.column, scope, isFirst);
    }
    writer.endFunction();
    return writer.finish();
  }

  private routineOf(body: Body): Routine {
    if (this.routines.has(body)) return this.routines.get(body);
    const routine = new Routine(Utf8Text.of(printable(body.owner.name)));
    routine.file = Utf8Text.of(printable(body.file));
    this.routines.set(body, routine);
    return routine;
  }

  /** It recurses no deeper than inlining does. */
  private scopeOf(index: i32): ScopeId {
    if (index === OWN_CODE) return FUNCTION_SCOPE;
    if (this.scopes.has(index)) return this.scopes.get(index);
    const inlined = this.origins.bodies.at(index);
    const parent = this.scopeOf(this.origins.bodyAt(inlined.callSite));
    const positions = this.frontEnd.locate(inlined.firstOrigin);
    const call = positions[1];
    const file = this.routineOf(call.body).file;
    const scope = this.writer.addInlinedCall(parent, this.routineOf(positions[0].body), file, call.line, call.column);
    this.scopes.set(index, scope);
    return scope;
  }
}

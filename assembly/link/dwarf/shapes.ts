// The kinds of entry in an output's `.debug_info`, and `.debug_abbrev`, which declares them.

import { Attribute, Form, Tag } from "../../model/dwarf";
import { ByteWriter } from "../../support/byte-writer";

export const enum EntryShape {
  Unit,
  Namespace,
  Routine,
  MangledRoutine,
  Function,
  FunctionWithFrame,
  InlinedCall,
  Block,
  Parameter,
  Variable,
  HiddenParameter,
  HiddenVariable,
  BaseType,
  Pointer,
}

/** Each shape has two codes. */
export function writeShape(info: ByteWriter, shape: EntryShape, hasChildren: bool = false): void {
  info.byte(1 + 2 * shape + i32(hasChildren));
}

export function declareShapes(out: ByteWriter): void {
  const name: i32[] = [Attribute.Name, Form.String];
  const origin: i32[] = [Attribute.AbstractOrigin, Form.Reference4];
  const extent: i32[] = [Attribute.LowPc, Form.Address, Attribute.HighPc, Form.Data4];
  const ranges: i32[] = [Attribute.Ranges, Form.SectionOffset];
  const size: i32[] = [Attribute.ByteSize, Form.Data1];
  const unit: i32[] = [Attribute.Producer, Form.String, Attribute.Directory, Form.String];
  const lines: i32[] = [Attribute.Language, Form.Data2, Attribute.StatementList, Form.SectionOffset];
  const declared: i32[] = [Attribute.DeclarationFile, Form.Unsigned, Attribute.DeclarationLine, Form.Unsigned];
  const inlined: i32[] = [Attribute.Inline, Form.Data1];
  const mangled: i32[] = [Attribute.LinkageName, Form.String];
  const frame: i32[] = [Attribute.FrameBase, Form.Expression];
  const call: i32[] = [Attribute.CallFile, Form.Unsigned, Attribute.CallLine, Form.Unsigned];
  const column: i32[] = [Attribute.CallColumn, Form.Unsigned];
  const value: i32[] = [Attribute.Type, Form.Reference4, Attribute.Location, Form.Expression];
  const encoding: i32[] = [Attribute.Encoding, Form.Data1];
  declare(out, EntryShape.Unit, Tag.CompileUnit, [name, unit, lines, extent]);
  declare(out, EntryShape.Namespace, Tag.Namespace, [name]);
  declare(out, EntryShape.Routine, Tag.Subprogram, [name, declared, inlined]);
  declare(out, EntryShape.MangledRoutine, Tag.Subprogram, [name, declared, inlined, mangled]);
  declare(out, EntryShape.Function, Tag.Subprogram, [origin, extent]);
  declare(out, EntryShape.FunctionWithFrame, Tag.Subprogram, [origin, extent, frame]);
  declare(out, EntryShape.InlinedCall, Tag.InlinedSubroutine, [ranges, origin, call, column]);
  declare(out, EntryShape.Block, Tag.LexicalBlock, [ranges]);
  declare(out, EntryShape.Parameter, Tag.Parameter, [name, value]);
  declare(out, EntryShape.Variable, Tag.Variable, [name, value]);
  declare(out, EntryShape.HiddenParameter, Tag.Parameter, [name]);
  declare(out, EntryShape.HiddenVariable, Tag.Variable, [name]);
  declare(out, EntryShape.BaseType, Tag.BaseType, [size, name, encoding]);
  declare(out, EntryShape.Pointer, Tag.Pointer, [size]);
  out.byte(0);
}

/** `groups` hold pairs of an attribute and its form. */
function declare(out: ByteWriter, shape: EntryShape, tag: Tag, groups: i32[][]): void {
  for (let children = 0; children <= 1; children++) {
    writeShape(out, shape, children === 1);
    out.byte(tag);
    out.byte(children);
    for (let i = 0; i < groups.length; i++) for (let j = 0; j < groups[i].length; j++) out.byte(groups[i][j]);
    out.write<u16>(0);
  }
}

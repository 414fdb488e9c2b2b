// The sections of the binary format: their ids, names and order.

export const enum SectionId {
  Custom,
  Type,
  Import,
  Function,
  Table,
  Memory,
  Global,
  Export,
  Start,
  Element,
  Code,
  Data,
  DataCount,
  Tag,
  /** Not a section: their number. */
  Count,
}

const NAMES: StaticArray<string> = [
  "custom",
  "type",
  "import",
  "function",
  "table",
  "memory",
  "global",
  "export",
  "start",
  "element",
  "code",
  "data",
  "data count",
  "tag",
];

const ORDER: StaticArray<SectionId> = [
  SectionId.Type,
  SectionId.Import,
  SectionId.Function,
  SectionId.Table,
  SectionId.Memory,
  SectionId.Tag,
  SectionId.Global,
  SectionId.Export,
  SectionId.Start,
  SectionId.Element,
  SectionId.DataCount,
  SectionId.Code,
  SectionId.Data,
];

export function sectionName(id: SectionId): string {
  return `${NAMES[id]} section`;
}

/** Whether `later` may follow `earlier`. Everything may follow `SectionId.Custom`. */
export function isInOrder(earlier: SectionId, later: SectionId): bool {
  return ORDER.indexOf(earlier) < ORDER.indexOf(later);
}

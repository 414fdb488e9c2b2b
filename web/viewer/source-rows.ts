// The function's source, and then that of each call that was inlined.

import type { SourceLine } from "../../host/explain/record.js";
import { type Child, span } from "./dom.js";
import type { Model, Select } from "./model.js";
import type { Row } from "./row-list.js";

/** A switch lies in hundreds of blocks. */
const MOST_INDENTATION = 12;

export function sourceRows(model: Model, select: Select): Row[] {
  return model.sections.flatMap(({ listing, firstOrigin }, section) => [
    { classes: "heading", content: () => [section > 0 && span("tag", "inlined"), listing.name] },
    ...listing.lines.map((line): Row => {
      const origin = firstOrigin + line.origin;
      return {
        classes: model.nodesByOrigin.has(origin) ? "" : "quiet",
        content: () => drawLine(line),
        isMarked: ({ origins }) => origins.has(origin),
        choose: () => select(model.selectOrigin(origin)),
      };
    }),
  ]);
}

function drawLine({ fileOffset, depth, text }: SourceLine): Child[] {
  const [, name, operands, comment] = /^([^\s;]*)(.*?)((?:;;|\(;).*)?$/s.exec(text) ?? [];
  return [
    span("offset", fileOffset.toString(16)),
    " ".repeat(Math.min(depth, MOST_INDENTATION)),
    span("operator", name),
    span("constant", operands),
    span("comment", comment),
  ];
}

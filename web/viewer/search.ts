// What a query finds: nodes of the graph at hand, and then lines of source that have no node there.

import type { NodeRecord, Origin } from "../../host/explain/record.js";
import type { Model, Selection } from "./model.js";
import type { Stage } from "./stage.js";

export interface Match {
  selection(): Selection;
  isIn(selection: Selection): boolean;
}

/** `%12` and `b3` name one thing. Anything else is looked for, in either case, in the nodes and in their source. */
export function search(model: Model, stage: Stage, query: string): Match[] {
  const ofNode = ({ key }: NodeRecord): Match => ({
    selection: () => model.selectNodes([key]),
    isIn: ({ nodes }) => nodes.has(key),
  });
  const ofLine = (origin: Origin): Match => ({
    selection: () => model.selectOrigin(origin),
    isIn: ({ origins }) => origins.has(origin),
  });
  const head = /^b\d+$/.test(query) ? stage.flow.blocks[Number(query.slice(1))]?.head : undefined;
  const named = head ?? (/^%\d+$/.test(query) ? stage.byKey.get(Number(query.slice(1))) : undefined);
  if (named) return [ofNode(named)];

  const wanted = query.toLowerCase();
  const fits = (text = ""): boolean => text.toLowerCase().includes(wanted);
  const lines = new Set<Origin>();
  const inlined = new Set<Origin>();
  for (const [section, { listing, firstOrigin }] of model.sections.entries()) {
    const isCallee = section > 0 && fits(listing.name);
    for (const { origin, text } of listing.lines) {
      if (fits(text)) lines.add(firstOrigin + origin);
      if (isCallee) inlined.add(firstOrigin + origin);
    }
  }
  const nodes = stage.flow.blocks
    .flatMap((block) => block.nodes)
    .filter(
      (node) => lines.has(node.origin) || inlined.has(node.origin) || fits(stage.textOf(node)) || fits(node.name),
    );
  for (const { origin } of nodes) lines.delete(origin);
  return [...nodes.map(ofNode), ...[...lines].map(ofLine)];
}

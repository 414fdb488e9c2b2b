import { TreePath } from "../../support/tree-path";
import { Slice } from "../../support/vector";
import { Node } from "../graph/node";
import { Page } from "./locals";

/** The environment as it was at one jump. */
@unmanaged
export class Edge {
  next: Edge | null;
  control: Node;
  scope: TreePath;
  effect: Node;
  locals: Page;
  /** What the jump carries; null if that is nothing. */
  values: Slice<Node> | null;
}

/** A merge whose one value is about to be tested. Each edge can make the test itself, and a constant needs none. */
@unmanaged
export class Junction {
  phi: Node;
  first: Edge;
  hasLocals: bool;
}

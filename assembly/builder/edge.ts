import { Node } from "../graph/node";
import { TreePath } from "../support/tree-path";
import { Slice } from "../support/vector";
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

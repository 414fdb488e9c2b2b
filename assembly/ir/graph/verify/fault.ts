import { FailureKind, fail } from "../../../support/failure";
import { Node } from "../node";
import { operatorOf } from "../operator";

/** With the id that the text form gives the node. */
export function describe(node: Node): string {
  return `%${node.id} (${operatorOf(node.op).name})`;
}

export function reject(node: Node, problem: string): void {
  fail(FailureKind.Internal, `bad graph: ${describe(node)} ${problem}`);
}

// The dominators that the passes use; the verifier finds its own.

import { buildControlFlow } from "../../../assembly/ir/flow/control-flow";
import { findDominators } from "../../../assembly/ir/flow/dominators";
import { Op } from "../../../assembly/ir/graph/operator";
import { GraphParser } from "../../../assembly/ir/graph/text/parse";
import { resetArena } from "../../../assembly/support/arena";

/** For each pair of blocks that end in a switch, 1 if the first dominates the second, and else 0. */
export function dominanceOfSwitches(text: string): string {
  resetArena();
  const blocks = findDominators(buildControlFlow(new GraphParser().parse(text)!)).blocks;
  const switches: i32[] = [];
  for (let i = 0; i < blocks.length; i++) if (blocks[i].end && blocks[i].end!.op === Op.Switch) switches.push(i);
  const answers: i32[] = [];
  for (let i = 0; i < switches.length; i++) {
    for (let j = 0; j < switches.length; j++) answers.push(i32(blocks[switches[i]].dominates(blocks[switches[j]])));
  }
  return answers.join("");
}

// Describes the moves that the allocator put into a gap between instructions, in the order in which they run.

import { MachineBlock, MachineCode } from "../../backend/machine/code";
import { Move } from "../../backend/machine/instruction";
import { classOfRegister, indexOf, kindOf, Location, LocationKind, registerOf } from "../../backend/machine/location";
import { Names } from "../../backend/machine/names";
import { Mark, Purpose } from "../../backend/machine/provenance";
import { Identities } from "./identities";
import { Json } from "./json";

export class MoveDescriber {
  private readonly blocksByLastPosition: Map<i32, MachineBlock> = new Map<i32, MachineBlock>();

  constructor(
    private readonly json: Json,
    private readonly identities: Identities,
    private readonly code: MachineCode,
    private readonly names: Names,
  ) {
    for (let i = 0; i < code.blocks.length; i++) this.blocksByLastPosition.set(code.blocks[i].end - 1, code.blocks[i]);
  }

  /** A block's exit moves have the position of those behind its last instruction, but follow an edge's mark. */
  describe(mark: Mark, previous: Mark): void {
    const position = mark.position;
    const isExit = previous.purpose === Purpose.Edge && previous.position === position;
    const json = this.json.key("isExit").flag(isExit).key("moves").open("[");
    let move: Move | null = isExit ? this.blocksByLastPosition.get(position).exitMoves : this.code.moves[position];
    for (; move !== null; move = move!.next) {
      json
        .open("{")
        .key("from")
        .text(nameOfPlace(this.names, move.source))
        .key("to")
        .text(nameOfPlace(this.names, move.target));
      if (kindOf(move.source) === LocationKind.Constant) {
        json.key("constant").integer(this.identities.keyOf(this.code.schedule.graph.nodes[indexOf(move.source)]));
      }
      json.close("}");
    }
    json.close("]");
  }
}

export function nameOfPlace(names: Names, place: Location): string {
  switch (kindOf(place)) {
    case LocationKind.Register:
      return names.register(classOfRegister(place), registerOf(place));
    case LocationKind.Slot:
      return `slot${indexOf(place)}`;
    case LocationKind.Incoming:
      return `incoming${indexOf(place)}`;
    case LocationKind.Outgoing:
      return `outgoing${indexOf(place)}`;
    default:
      return "constant";
  }
}

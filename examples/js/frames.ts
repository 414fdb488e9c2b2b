// Moves a frame between the tiers: into compiled code at a loop, and out of it at a failed guard.

import type { Value as Cell, Entry, EntryState, Label, Frame as NativeFrame } from "gyre/jit";
import type { Translation } from "./compile.js";
import { type Heap, Reference, Tag, type Value } from "./heap.js";
import { type Completion, Frame } from "./interpreter.js";
import type { Block } from "./program.js";
import type { Shape } from "./typed.js";

/** What a `finally` has interrupted, by its token. Those of jumps follow. */
const TOKENS = [undefined, "throw", "return"] as const;

export function toNative(heap: Heap, frame: Frame, translation: Translation, entry: Entry): EntryState {
  const { shapes, body, labels } = translation;
  const toCell = (value: Value, shape: Shape): Cell =>
    shape === "any" ? heap.box(value) : value instanceof Reference ? value.address : Number(value ?? 0);
  const toCells = (completion: Completion): Cell[] => {
    if (completion?.kind === "block") return [body.tokenOf(labels.get(completion) as Label, "break"), 0n];
    return [TOKENS.indexOf(completion?.kind), heap.box(completion?.value)];
  };
  return {
    context: frame.context,
    locals: shapes.map((shape, index) => toCell(frame.locals[index], shape)),
    stack: frame.interrupted.slice(0, entry.stack.length / 2).flatMap(toCells),
  };
}

export function fromNative(heap: Heap, { context, locals, stack }: NativeFrame, translation: Translation): Frame {
  const { owner, shapes, body, labels } = translation;
  const toValue = (shape: Shape, index: number): Value => {
    const cell = locals[index];
    if (cell === undefined) return undefined;
    if (shape === "any") return heap.unbox(cell as bigint);
    return shape === "array" ? new Reference(Tag.array, Number(cell)) : shape === "boolean" ? cell !== 0 : Number(cell);
  };
  const frame = new Frame(owner, context, shapes.map(toValue));
  for (let i = 0; i + 1 < stack.length; i += 2) {
    const token = stack[i] as number;
    const [kind, jump] = [TOKENS[token], body.jumpOf(token)];
    const block = [...labels].find(([, label]) => label === jump?.label)?.[0] as Block | undefined;
    frame.interrupted.push(kind ? { kind, value: heap.unbox(stack[i + 1] as bigint) } : block);
  }
  return frame;
}

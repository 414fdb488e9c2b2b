// What the playground's page and its worker say to each other.

import type { Explanation } from "../../host/explain/explanation.js";
import type { CompileOptions } from "../../host/options.js";

/** A request with a higher id ends the work on those before it. */
export type Request = { id: number } & (
  | { kind: "compile"; source: string | Blob; options: CompileOptions }
  | { kind: "explain"; function: number }
  | { kind: "link" }
);

export interface FunctionEntry {
  index: number;
  name: string;
  /** Of its body. */
  bytes: number;
}

export type Answer =
  | { kind: "progress"; task: string; fraction: number }
  | { kind: "compiled"; functions: FunctionEntry[]; milliseconds: number; whyLibrary?: string }
  | { kind: "explained"; explanation: Explanation }
  | { kind: "linked"; file: Blob; isLibrary: boolean }
  | { kind: "failed"; message: string; line?: number };

export type Reply = Answer & { id: number };

// What the playground's page and its worker say to each other.

import type { Explanation } from "../../host/explain/explanation.js";
import type { CompileOptions } from "../../host/options.js";
import type { Directory } from "./settings.js";

export type Task =
  | { kind: "compile"; source: string | Blob; options: CompileOptions }
  | { kind: "explain"; function: number }
  | { kind: "link"; stem: string; directories: Directory[] };

/** A request with a higher id ends the work on those before it, but for links. */
export type Request = Task & { id: number };

export interface FunctionEntry {
  index: number;
  name: string;
  /** Of its body. */
  bytes: number;
}

export type Answer =
  | { kind: "progress"; task: string; fraction: number }
  | { kind: "compiled"; functions: FunctionEntry[]; milliseconds: number; whyLibrary?: string; whyIncomplete?: string }
  | { kind: "explained"; explanation: Explanation }
  | { kind: "linked"; file: Blob; name: string; grants: string; isLibrary: boolean; needsMode: boolean }
  | { kind: "unlinked"; message: string }
  | { kind: "unavailable"; message: string }
  | { kind: "failed"; message: string; line?: number };

export type Reply = Answer & { id: number };

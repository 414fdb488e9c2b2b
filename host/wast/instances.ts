// A script's instances, and which of them a skipped module leaves in doubt.

import type { Import } from "./imports.js";
import { SPECTEST_NAME } from "./spectest.js";

export class Instance {
  /** Links the instances that can change each other's state into a tree. */
  private parent: Instance = this;
  private hasSkippedMember: boolean;

  /** `handle` is the runner's number for the instance, or why there is none. */
  constructor(readonly handle: number | "skipped" | "failed") {
    this.hasSkippedMember = handle === "skipped";
  }

  /** Whether a skipped module, had it run, might have changed what this instance sees. */
  get isInDoubt(): boolean {
    return this.root.hasSkippedMember;
  }

  shareStateWith(other: Instance): void {
    const [root, otherRoot] = [this.root, other.root];
    otherRoot.hasSkippedMember ||= root.hasSkippedMember;
    root.parent = otherRoot;
  }

  private get root(): Instance {
    let root: Instance = this;
    while (root.parent !== root) root = root.parent;
    return root;
  }
}

/** A function may change its own instance, unless it is one of spectest's. */
export function sharesState({ moduleName, kind }: Import): boolean {
  return kind === "function" ? moduleName !== SPECTEST_NAME : kind !== "constant" && kind !== "tag";
}

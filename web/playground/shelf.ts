// The modules that this browser keeps. Text is in local storage, since a write there is done before a page can close.
// What the browser refuses to store is held in memory, for as long as the page lives.

import { deleteBinary, getBinary, putBinary } from "./binaries.js";
import { isSettings, type Settings } from "./settings.js";

const KEY_PREFIX = "gyre-draft-";
const TAB_KEY = "gyre-current-draft";
/** Files and links that were only looked at can be opened again, so the oldest make room. */
const MOST_UNEDITED = 8;

export interface Draft {
  id: string;
  name: string;
  /** Empty for a binary module. */
  text: string;
  isBinary: boolean;
  settings: Settings;
  isEdited: boolean;
  usedAt: number;
  /** The draft that was shown when this one was opened. */
  openedOver?: string;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Storage throws when it is full, or when the user has forbidden it. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export class Shelf {
  private readonly unstored = new Map<string, Draft>();
  private readonly unstoredBinaries = new Map<string, Blob>();

  /** Whether closing the page would lose typed text. */
  get holdsUnstoredEdits(): boolean {
    return [...this.unstored.values()].some(({ isEdited }) => isEdited);
  }

  /** The one that this tab showed last, and for a new tab the one that any did. */
  get latest(): Draft | undefined {
    return this.get(attempt(() => sessionStorage.getItem(TAB_KEY)) ?? "") ?? this.list()[0];
  }

  isStored({ id }: Draft): boolean {
    return !this.unstored.has(id);
  }

  /** The last used first. */
  list(): Draft[] {
    const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(KEY_PREFIX)) ?? [];
    const ids = new Set([...keys.map((key) => key.slice(KEY_PREFIX.length)), ...this.unstored.keys()]);
    return [...ids].flatMap((id) => this.get(id) ?? []).sort((a, b) => b.usedAt - a.usedAt);
  }

  get(id: string): Draft | undefined {
    const draft: Draft | undefined =
      this.unstored.get(id) ?? attempt(() => JSON.parse(localStorage.getItem(KEY_PREFIX + id) ?? ""));
    return isSettings(draft?.settings) ? draft : undefined;
  }

  /** It becomes this tab's latest. */
  put(draft: Draft): void {
    this.unstored.set(draft.id, draft);
    if (this.unstoredBinaries.has(draft.id)) return;
    attempt(() => {
      localStorage.setItem(KEY_PREFIX + draft.id, JSON.stringify(draft));
      this.unstored.delete(draft.id);
      sessionStorage.setItem(TAB_KEY, draft.id);
    });
  }

  async putBinary(id: string, binary: Blob): Promise<void> {
    await putBinary(id, binary).catch(() => this.unstoredBinaries.set(id, binary));
  }

  async binaryOf({ id }: Draft): Promise<Blob | undefined> {
    return this.unstoredBinaries.get(id) ?? getBinary(id).catch(() => undefined);
  }

  remove({ id, isBinary }: Draft): void {
    this.unstored.delete(id);
    attempt(() => localStorage.removeItem(KEY_PREFIX + id));
    // A binary that stays behind costs only room.
    if (isBinary && !this.unstoredBinaries.delete(id)) deleteBinary(id).catch(() => {});
  }

  prune(): void {
    const unedited = this.list().filter(({ isEdited }) => !isEdited);
    for (const draft of unedited.slice(MOST_UNEDITED)) this.remove(draft);
  }
}

// Reads the value of a flag.

import { hasDrive } from "../../support/text/windows-paths";
import { Flag, Kind } from "./flags";
import { EMITTED_KINDS } from "./outputs";

export const LEVELS: string[] = ["0", "1", "2"];
export const IMPORT_MODES: string[] = ["error", "trap"];
const MOST_JOBS: i32 = 256;
const TIME_UNITS: string[] = ["ms", "s", "m", "h", ""];
const MILLISECONDS: number[] = [1, 1000, 60_000, 3_600_000, 1000];
const SIZE_UNITS: string[] = ["", "K", "KiB", "M", "MiB", "G", "GiB"];
const BYTES: number[] = [1, 1024, 1024, 1_048_576, 1_048_576, 1_073_741_824, 1_073_741_824];
/** 2 to the 53rd: beyond it a number is not exact. */
const LARGEST: number = 9_007_199_254_740_992;

/** One use of a flag. The parameters of its setter are taken from these fields, by their types. */
export class Setting {
  /** The value, or what it has before a separator. */
  text: string;
  /** What it has behind the separator. For `Kind.Modules`, a path. */
  second: string | null = null;
  /** The value as a number; 1 for a switch. */
  amount: f64 = 1;

  constructor(
    readonly flag: Flag,
    value: string,
  ) {
    this.text = value;
  }

  /** Fills in the fields. Returns what is wrong with the value, or nothing. */
  read(): string {
    const value = this.text;
    switch (this.flag.kind) {
      case Kind.Emit:
        return this.demand(EMITTED_KINDS.indexOf(value) >= 0, EMITTED_KINDS.join(", "), value);
      case Kind.Level:
        this.amount = LEVELS.indexOf(value);
        return this.amount < 0 ? `no optimization level "${value}": choose 0, 1 or 2` : "";
      case Kind.Jobs: {
        const count = parseInt(value, 10) as i32;
        this.amount = count;
        const isGood = `${count}` === value && count >= 1 && count <= MOST_JOBS;
        return this.demand(isGood, `a number from 1 to ${MOST_JOBS}`, value);
      }
      case Kind.Time:
        this.amount = parseQuantity(value, TIME_UNITS, MILLISECONDS);
        return this.demand(this.amount > 0, "a time such as 500ms, 10s, 2m or 1h", value);
      case Kind.Size:
        this.amount = parseQuantity(value, SIZE_UNITS, BYTES);
        return this.demand(this.amount > 0, "a size such as 65536, 64MiB or 1GiB", value);
      case Kind.ImportMode:
        this.amount = IMPORT_MODES.indexOf(value);
        return this.demand(this.amount >= 0, "error or trap", value);
      case Kind.Directories:
        this.splitPaths();
        return "";
      case Kind.Embedded:
        this.splitPaths();
        return this.demand(this.text !== "" && this.second !== "", "HOST or HOST::GUEST, such as data::/data", value);
      case Kind.Variables:
        this.splitAt("=");
        return "";
      case Kind.Modules: {
        const isPair = this.splitAt("=") && this.text !== "" && this.second !== "";
        return this.demand(isPair, "NAME=FILE, such as engine=engine.wasm", value);
      }
      default:
        return "";
    }
  }

  /** Whether it adds to an earlier use of its flag, rather than replacing it. */
  get isCumulative(): boolean {
    const kind = this.flag.kind;
    return (
      [Kind.Names, Kind.Directories, Kind.Embedded, Kind.Variables, Kind.Networks, Kind.Modules].indexOf(kind) >= 0
    );
  }

  /** In `C:::/c`, the first colon is the drive's. */
  private splitPaths(): void {
    const value = this.text;
    if (!this.splitAt("::", hasDrive(value) && value.slice(1, 4) === ":::" ? 2 : 0)) this.second = value;
  }

  private splitAt(separator: string, start: i32 = 0): boolean {
    const index = this.text.indexOf(separator, start);
    if (index < 0) return false;
    this.second = this.text.slice(index + separator.length);
    this.text = this.text.slice(0, index);
    return true;
  }

  private demand(isGood: boolean, expected: string, value: string): string {
    const names = this.flag.names;
    return isGood ? "" : `${names[names.length - 1]} takes ${expected}, not "${value}"`;
  }
}

/** A number with a unit. Gives 0 for text that is no such thing, or that comes to less than 1. */
function parseQuantity(text: string, units: string[], factors: number[]): number {
  let end = 0;
  while (end < text.length && "0123456789.".includes(text.charAt(end))) end++;
  const digits = text.slice(0, end);
  const unit = units.indexOf(text.slice(end));
  if (unit < 0 || digits.indexOf(".") !== digits.lastIndexOf(".")) return 0;
  const value = Math.round(parseFloat(digits) * factors[unit]);
  return value >= 1 && value < LARGEST ? value : 0;
}

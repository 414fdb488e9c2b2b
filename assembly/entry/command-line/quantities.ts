// Reads a number with a unit. Each function gives 0 for text that is no such thing, or that comes to less than 1.

const TIME_UNITS: string[] = ["ms", "s", "m", "h", ""];
const MILLISECONDS: number[] = [1, 1000, 60_000, 3_600_000, 1000];
const SIZE_UNITS: string[] = ["", "K", "KiB", "M", "MiB", "G", "GiB"];
const BYTES: number[] = [1, 1024, 1024, 1_048_576, 1_048_576, 1_073_741_824, 1_073_741_824];
/** 2 to the 53rd: beyond it a number is not exact. */
const LARGEST: number = 9_007_199_254_740_992;

export function parseMilliseconds(text: string): number {
  return parseQuantity(text, TIME_UNITS, MILLISECONDS);
}

export function parseBytes(text: string): number {
  return parseQuantity(text, SIZE_UNITS, BYTES);
}

function parseQuantity(text: string, units: string[], factors: number[]): number {
  let end = 0;
  while (end < text.length && "0123456789.".includes(text.charAt(end))) end++;
  const digits = text.slice(0, end);
  const unit = units.indexOf(text.slice(end));
  if (unit < 0 || digits.indexOf(".") !== digits.lastIndexOf(".")) return 0;
  const value = Math.round(parseFloat(digits) * factors[unit]);
  return value >= 1 && value < LARGEST ? value : 0;
}

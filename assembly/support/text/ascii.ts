// Classes of ASCII characters.

export const HYPHEN: i32 = 0x2d;
export const LOWER_CASE_BIT: i32 = 0x20;

export function isLetter(code: i32): bool {
  return (((code | LOWER_CASE_BIT) - 0x61) as u32) < 26;
}

export function isDigit(code: i32): bool {
  return ((code - 0x30) as u32) < 10;
}

/** One or more. */
export function isDigits(text: string): bool {
  for (let i = 0; i < text.length; i++) if (!isDigit(text.charCodeAt(i))) return false;
  return text.length > 0;
}

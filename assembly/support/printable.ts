// Names come from the module. Shown to a person, they must not break a line, reorder it or drive the terminal.

/** Escapes as the text format does. */
export function printable(text: string): string {
  const pieces: string[] = [];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (!isInvisible(code)) pieces.push(text.charAt(i));
    else pieces.push(code < 0x100 ? `\\${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`);
  }
  return pieces.join("");
}

/** Nearly all names are, and so need not be decoded. */
export function isPrintableAscii(start: usize, size: i32): bool {
  for (let i = 0; i < size; i++) if ((load<u8>(start + i) as u32) - 0x20 >= 0x5f) return false;
  return true;
}

/** Unicode's controls, its bidirectional controls, and its separators of lines and paragraphs. */
function isInvisible(code: i32): bool {
  if (code < 0xa0) return code < 0x20 || code >= 0x7f;
  const isMark = code === 0x61c || code === 0x200e || code === 0x200f;
  return isMark || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

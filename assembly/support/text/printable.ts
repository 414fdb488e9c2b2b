// Names and paths come from others. Shown to a person, they must not break a line, reorder it or drive the terminal.

/** Escapes as the text format does. Doing so twice changes nothing more. */
export function printable(text: string): string {
  let first = 0;
  while (first < text.length && !isInvisible(text.charCodeAt(first))) first++;
  if (first === text.length) return text;
  const pieces: string[] = [];
  let start = 0;
  for (let i = first; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (!isInvisible(code)) continue;
    pieces.push(text.slice(start, i));
    pieces.push(code < 0x100 ? `\\${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`);
    start = i + 1;
  }
  pieces.push(text.slice(start));
  return pieces.join("");
}

/** Unicode's controls, its bidirectional controls, and its separators of lines and paragraphs. */
function isInvisible(code: i32): boolean {
  if (code < 0xa0) return code < 0x20 || code >= 0x7f;
  const isMark = code === 0x61c || code === 0x200e || code === 0x200f;
  return isMark || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

// The component model gives its traps no words, so its tests use wasmtime's. This says which of Gyre's each stands for.

const SYNONYMS: [expected: RegExp, own: RegExp][] = [
  [/^cannot leave component instance/, /^cannot leave a component instance/],
  [/^cannot enter component instance/, /^cannot enter a component instance/],
  [/^unaligned pointer/, /^realloc returned an unaligned pointer/],
  [/^realloc return: result not aligned/, /^realloc returned an unaligned pointer/],
  [/^realloc return: beyond end of memory/, /^realloc returned a pointer out of bounds/],
  [/^list content out-of-bounds/, /^(list|realloc returned a pointer) out of bounds/],
  [
    /^string (content out-of-bounds|pointer\/length out of bounds)/,
    /^(string|realloc returned a pointer) out of bounds/,
  ],
  [/^(invalid utf-8|incomplete utf-8 byte sequence)/, /^invalid UTF-8/],
  [/^invalid `char` bit pattern/, /^invalid char/],
  [/^unknown handle index/, /^unknown handle/],
  [/^handle index \d+ used with the wrong type/, /^handle of the wrong resource type/],
  [/^cannot remove owned resource while borrowed/, /^cannot remove an owned resource/],
  [/^borrow handles still remain/, /^a borrowed handle was not dropped/],
  [/unreachable/, /^unreachable/],
];

export function isSameTrap(expected: string, own: string): boolean {
  const words = expected.replace(/^wasm trap: /, "");
  return own.startsWith(words) || SYNONYMS.some(([theirs, ours]) => theirs.test(words) && ours.test(own));
}

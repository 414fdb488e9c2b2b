// Reads the typings of the operator table, which says what their letters mean.

export const enum Letter {
  /** `*` */
  Repeat = 0x2a,
  /** `-` */
  NoValue = 0x2d,
  /** `?` */
  AnyValue = 0x3f,
  /** `F` */
  SomeFloat = 0x46,
  /** `I` */
  SomeInteger = 0x49,
  /** `T` */
  SomeType = 0x54,
  /** `a` */
  Address = 0x61,
  /** `c` */
  Control = 0x63,
  /** `e` */
  Effect = 0x65,
  /** `i` */
  I32 = 0x69,
  /** `l` */
  I64 = 0x6c,
  /** `r` */
  Reference = 0x72,
  /** `x` */
  External = 0x78,
}

/** @inline The length of the part before the colon. */
function inputsLength(typing: string): i32 {
  return typing.length - 2;
}

/** The position of the letter that repeats, or -1. */
function repeatedPosition(typing: string): i32 {
  for (let i = 1; i < inputsLength(typing); i++) {
    if (typing.charCodeAt(i) === Letter.Repeat) return i - 1;
  }
  return -1;
}

export function allowsInputCount(typing: string, count: i32): bool {
  return repeatedPosition(typing) < 0 ? count === inputsLength(typing) : count >= inputsLength(typing) - 2;
}

export function inputLetter(typing: string, index: i32, count: i32): Letter {
  const repeated = repeatedPosition(typing);
  if (repeated < 0 || index < repeated) return typing.charCodeAt(index) as Letter;
  const fromEnd = inputsLength(typing) - (count - index);
  return typing.charCodeAt(fromEnd > repeated + 1 ? fromEnd : repeated) as Letter;
}

export function resultLetter(typing: string): Letter {
  return typing.charCodeAt(typing.length - 1) as Letter;
}

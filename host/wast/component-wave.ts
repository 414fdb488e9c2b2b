// A script's component values as WAVE, which is what a component's executable takes and prints.

import type { ListReader } from "./list-reader.js";
import { F32, F64, floatBits, integerBits } from "./literals.js";

/** How a value is spelled, and whether printed tokens spell it too. `matches` takes those tokens off the list's end. */
export interface WaveValue {
  text: string;
  matches(tokens: string[]): boolean;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s()[\]{},:]+|\S/gsu;
const SIMPLE_ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

export function isSpelledBy(value: WaveValue, line: string): boolean {
  const tokens = (line.match(TOKEN) ?? []).reverse();
  return value.matches(tokens) && tokens.length === 0;
}

/** What a function with no result prints. */
export const NO_RESULT: WaveValue = sequence("(", [], ")");

export function readWaveValue(reader: ListReader, keyword: string = reader.keyword): WaveValue {
  const members = (): WaveValue[] => reader.rest(() => reader.child(readWaveValue));
  const [, signedness, bits] = /^([su])(8|16|32|64)\.const$/.exec(keyword) ?? [];
  if (bits) return readInteger(reader, Number(bits), signedness === "s");
  switch (keyword) {
    case "bool.const":
      return word(reader.atom());
    case "f32.const":
    case "f64.const":
      return readFloat(reader, keyword === "f32.const");
    case "char.const":
      return word(`'${escaped(reader.string())}'`);
    case "str.const":
      return word(`"${escaped(reader.string())}"`);
    case "list.const":
      return sequence("[", members(), "]");
    case "tuple.const":
      return sequence("(", members(), ")");
    case "record.const":
      return readRecord(reader);
    case "flags.const":
      return flags(reader.rest(() => reader.string()));
    case "enum.const":
    case "variant.const":
      return caseOf(label(reader.string()), members());
    case "option.none":
    case "option.some":
    case "result.ok":
    case "result.err":
      return caseOf(word(keyword.split(".")[1] as string), members());
    default:
      throw reader.error("unknown component value");
  }
}

function word(text: string): WaveValue {
  return { text, matches: (tokens) => tokens.pop() === text };
}

/** Only a label that is also a keyword is printed with its `%`. */
function label(name: string): WaveValue {
  return { text: `%${name}`, matches: (tokens) => tokens.pop()?.replace(/^%/, "") === name };
}

function joined(parts: WaveValue[]): WaveValue {
  return {
    text: parts.map((part) => part.text).join(""),
    matches: (tokens) => parts.every((part) => part.matches(tokens)),
  };
}

function sequence(opening: string, members: WaveValue[], closing: string): WaveValue {
  const separated = members.flatMap((member, i) => (i > 0 ? [word(","), member] : [member]));
  return joined([word(opening), ...separated, word(closing)]);
}

function caseOf(name: WaveValue, payload: WaveValue[]): WaveValue {
  return payload.length > 0 ? joined([name, sequence("(", payload, ")")]) : name;
}

/** WAVE leaves out the fields that are `none`. */
function readRecord(reader: ListReader): WaveValue {
  const readField = (field: ListReader): WaveValue[] => {
    const name = label(field.string());
    const value = field.next?.kind === "list" ? field.child(readWaveValue) : readWaveValue(field, field.atom());
    return value.text === "none" ? [] : [joined([name, word(":"), value])];
  };
  const fields = reader.rest(() => reader.child(readField)).flat();
  return sequence("{", fields.length > 0 ? fields : [word(":")], "}");
}

/** In any order. */
function flags(names: string[]): WaveValue {
  return {
    text: sequence("{", names.map(label), "}").text,
    matches(tokens) {
      const printed = tokens.splice(tokens.lastIndexOf("}")).filter((token) => token !== ",");
      return printed.sort().join() === ["{", "}", ...names].sort().join();
    },
  };
}

function readInteger(reader: ListReader, width: number, isSigned: boolean): WaveValue {
  const bits = integerBits(reader.atom(), width);
  if (bits === undefined) throw reader.error("bad number");
  return word(`${isSigned ? BigInt.asIntN(width, bits) : bits}`);
}

function readFloat(reader: ListReader, isSingle: boolean): WaveValue {
  const format = isSingle ? F32 : F64;
  // The component model has one NaN.
  const text = reader.atom().replace(/^[+-]?nan.*/, "nan");
  const bits = floatBits(text, format);
  if (bits === undefined) throw reader.error("bad number");
  return { text: text.replaceAll("_", ""), matches: (tokens) => floatBits(tokens.pop() ?? "", format) === bits };
}

function escaped(text: string): string {
  return text.replace(/[\p{Cc}"'\\]/gu, (character) => {
    if (!/\p{Cc}/u.test(character)) return `\\${character}`;
    return SIMPLE_ESCAPES[character] ?? `\\u{${character.charCodeAt(0).toString(16)}}`;
  });
}

// The grammar of labels, and of the names of imports and exports.

import { ByteReader } from "../../../support/byte-reader";
import { hasFailed } from "../../../support/failure";
import { HYPHEN, isDigit, isDigits, isLetter, LOWER_CASE_BIT } from "../../../support/text/ascii";
import { readCount } from "../../wasm/module/limits";
import { readName } from "../../wasm/module/names";
import { quote } from "../../wasm/module/wording";
import { ComponentFeature } from "../features";
import { MAX_ITEMS } from "../limits";
import { invalid, refuseItem, rejectByte } from "./problems";

export const CONSTRUCTOR_PREFIX: string = "[constructor]";
export const METHOD_PREFIX: string = "[method]";
export const STATIC_PREFIX: string = "[static]";

const enum Attribute {
  Implements,
  VersionSuffix,
  ExternalId,
}

const HAS_ATTRIBUTES: u32 = 2;

export class ExternName {
  /** The interface that an `implements` attribute names. */
  implemented: string | null = null;
  /** One of the prefixes above, or empty. */
  annotation: string = "";
  /** The label of the resource type that an annotated name belongs to. */
  resource: string = "";
  /** Two names in one list must differ in this. */
  key: string = "";

  constructor(readonly text: string) {}
}

export function readExternName(reader: ByteReader): ExternName {
  const form = reader.byte();
  if (form > HAS_ATTRIBUTES) rejectByte(reader, form, "name");
  const name = new ExternName(readName(reader));
  if (form === HAS_ATTRIBUTES) readAttributes(reader, name);
  if (name.text.includes(":")) analyzeInterfaceName(name);
  else analyzePlainName(name);
  return name;
}

function readAttributes(reader: ByteReader, name: ExternName): void {
  let seen: u32 = 0;
  for (let left = readCount(reader, MAX_ITEMS, "attributes"); left > 0 && !hasFailed(); left--) {
    const kind = reader.byte();
    if (kind > (Attribute.ExternalId as u32)) rejectByte(reader, kind, "attribute");
    const value = readName(reader);
    if (kind === Attribute.VersionSuffix) refuseItem(ComponentFeature.VersionSuffixes);
    if (seen & (1 << kind)) invalid(`${quote(name.text)} has the same attribute twice`);
    seen |= 1 << kind;
    if (kind !== Attribute.Implements) continue;
    name.implemented = value;
    if (!isInterfaceName(value)) invalid(`${quote(name.text)} implements ${quote(value)}, which names no interface`);
  }
}

function analyzeInterfaceName(name: ExternName): void {
  const text = name.text;
  if (!isInterfaceName(text)) invalid(`${quote(text)} is not an interface's name, as "wasi:cli/run@0.2.0" is`);
  if (name.implemented !== null) invalid(`${quote(text)} names an interface, so it cannot implement another`);
  const unversioned = withoutVersion(text);
  name.key = unversioned.toLowerCase() + text.slice(unversioned.length);
}

function analyzePlainName(name: ExternName): void {
  const text = name.text;
  if (text.startsWith(CONSTRUCTOR_PREFIX)) name.annotation = CONSTRUCTOR_PREFIX;
  else if (text.startsWith(METHOD_PREFIX)) name.annotation = METHOD_PREFIX;
  else if (text.startsWith(STATIC_PREFIX)) name.annotation = STATIC_PREFIX;
  const rest = text.slice(name.annotation.length);
  if (name.annotation === "" || name.annotation === CONSTRUCTOR_PREFIX) {
    checkLabel(rest);
    name.resource = rest;
    name.key = text.toLowerCase();
    return;
  }
  const dot = rest.indexOf(".");
  if (dot < 0) invalid(`${quote(text)} needs a "." between its resource and its function`);
  name.resource = rest.slice(0, dot);
  const member = rest.slice(dot + 1);
  checkLabel(name.resource);
  checkLabel(member);
  name.key = (member.toLowerCase() === name.resource.toLowerCase() ? member : rest).toLowerCase();
}

export function checkLabel(text: string): void {
  if (!isLabel(text)) invalid(`${quote(text)} is not in kebab case`);
}

/** Words with hyphens between them, each in one case. The first starts with a letter. */
function isLabel(text: string): bool {
  let cases = 0;
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === HYPHEN && length > 0) {
      cases = 0;
      length = 0;
      continue;
    }
    if (!isLetter(code) && (i === 0 || !isDigit(code))) return false;
    if (isLetter(code)) cases |= code & LOWER_CASE_BIT ? 1 : 2;
    if (cases === 3) return false;
    length++;
  }
  return length > 0;
}

export function withoutVersion(name: string): string {
  const at = name.indexOf("@");
  return at < 0 ? name : name.slice(0, at);
}

function isInterfaceName(text: string): bool {
  const path = withoutVersion(text);
  const colon = path.indexOf(":");
  const slash = path.indexOf("/");
  if (colon < 0 || slash < colon || !isLabel(path.slice(0, colon)) || !isLabel(path.slice(colon + 1, slash)))
    return false;
  const owner = path.slice(0, slash);
  if (owner !== owner.toLowerCase() || !isLabel(path.slice(slash + 1))) return false;
  return path === text || isSemanticVersion(text.slice(path.length + 1));
}

function isSemanticVersion(text: string): bool {
  const plus = text.indexOf("+");
  if (
    plus >= 0 &&
    !text
      .slice(plus + 1)
      .split(".")
      .every((part: string): bool => isIdentifier(part))
  )
    return false;
  const version = plus < 0 ? text : text.slice(0, plus);
  const hyphen = version.indexOf("-");
  const numbers = (hyphen < 0 ? version : version.slice(0, hyphen)).split(".");
  if (numbers.length !== 3 || !numbers.every((part: string): bool => isVersionNumber(part))) return false;
  if (hyphen < 0) return true;
  const prerelease = version.slice(hyphen + 1).split(".");
  return prerelease.every((part: string): bool => isIdentifier(part) && !hasLeadingZero(part));
}

function isIdentifier(text: string): bool {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (!isLetter(code) && !isDigit(code) && code !== HYPHEN) return false;
  }
  return text.length > 0;
}

/** It fits 64 bits. */
function isVersionNumber(text: string): bool {
  return isDigits(text) && U64.parseInt(text, 10).toString() === text;
}

function hasLeadingZero(text: string): bool {
  return isDigits(text) && text.length > 1 && text.startsWith("0");
}

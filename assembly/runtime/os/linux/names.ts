// What the system knows of hosts' names, by hosts(5) and resolv.conf(5). The defaults and caps are that page's.

import { Address, copyForward, load8 } from "../../intrinsics";
import { onStack } from "../../support/records";
import { behindPrefix, isSameText, textOf } from "../../support/text";
import { addAddress, digitOf, parseAddress, setAddress, V4_LOOPBACK } from "../endpoints";
import { AddressList, Endpoint, Handle, MOST_NAME_SERVERS, MOST_SEARCH_DOMAINS, ResolverSettings } from "../types";
import { closeFile } from "./files";
import { AT_FDCWD, O_RDONLY, openAt } from "./open";
import { beginWords, nextLine, readWord, WordReader } from "./words";

/** An executable keeps the two files open, since behind its wall it could not open them. One that is missing has a negative handle. */
@unmanaged
export class NameSources {
  hosts!: Handle;
  resolver!: Handle;
}

export function openNameSources(sources: NameSources): void {
  sources.hosts = openAt(AT_FDCWD, textOf("/etc/hosts"), O_RDONLY) as Handle;
  sources.resolver = openAt(AT_FDCWD, textOf("/etc/resolv.conf"), O_RDONLY) as Handle;
}

export function closeNameSources(sources: NameSources): void {
  if (sources.hosts >= 0) closeFile(sources.hosts);
  if (sources.resolver >= 0) closeFile(sources.resolver);
}

/** Adds the addresses that the hosts file gives a name, which is in lower case. */
export function findInHosts(sources: NameSources, name: Address, found: AddressList): void {
  const reader = onStack<WordReader>();
  const address = onStack<Endpoint>();
  beginWords(reader, sources.hosts);
  do {
    if (!parseAddress(address, reader.word, readWord(reader))) continue;
    while (readWord(reader) !== 0) if (isSameText(reader.word, name)) addAddress(found, address);
  } while (nextLine(reader));
}

/** The servers have no port yet. */
export function readResolverSettings(sources: NameSources, settings: ResolverSettings): void {
  settings.serverCount = 0;
  settings.domainCount = 0;
  settings.leastDots = 1;
  settings.timeoutSeconds = 5;
  settings.attempts = 2;
  const reader = onStack<WordReader>();
  beginWords(reader, sources.resolver);
  do {
    readWord(reader);
    if (isWord(reader, "nameserver")) readServer(reader, settings);
    else if (isWord(reader, "search") || isWord(reader, "domain")) readDomains(reader, settings);
    else if (isWord(reader, "options")) readOptions(reader, settings);
  } while (nextLine(reader));
  if (settings.serverCount !== 0) return;
  setAddress(settings.servers[0], 0, V4_LOOPBACK, false);
  settings.serverCount = 1;
}

function isWord(reader: WordReader, word: string): bool {
  return isSameText(reader.word, textOf(word));
}

function readServer(reader: WordReader, settings: ResolverSettings): void {
  if (settings.serverCount === MOST_NAME_SERVERS) return;
  if (parseAddress(settings.servers[settings.serverCount], reader.word, readWord(reader))) settings.serverCount++;
}

/** The last such line wins. */
function readDomains(reader: WordReader, settings: ResolverSettings): void {
  settings.domainCount = 0;
  for (let length = readWord(reader); length !== 0; length = readWord(reader)) {
    if (settings.domainCount === MOST_SEARCH_DOMAINS || isWord(reader, ".")) continue;
    copyForward(settings.domains[settings.domainCount].text, reader.word, length + 1);
    settings.domainCount++;
  }
}

function readOptions(reader: WordReader, settings: ResolverSettings): void {
  while (readWord(reader) !== 0) {
    settings.leastDots = optionIn(reader.word, "ndots:", settings.leastDots, 15);
    settings.timeoutSeconds = max(optionIn(reader.word, "timeout:", settings.timeoutSeconds, 30), 1);
    settings.attempts = max(optionIn(reader.word, "attempts:", settings.attempts, 5), 1);
  }
}

/** The number behind the option's name, or the `present` value if the word is another option. */
function optionIn(word: Address, name: string, present: u32, most: u32): u32 {
  let at = behindPrefix(word, name);
  if (at === 0) return present;
  let value: u32 = 0;
  while (digitOf(load8(at)) < 10) value = min(value * 10 + digitOf(load8(at++)), most);
  return value;
}

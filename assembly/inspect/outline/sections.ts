// Adds up the sections of a module or a component as it streams by. It judges nothing, and takes any bytes.

import { isComponentPreamble, PREAMBLE_BYTES } from "../../frontend/wasm/module/preamble";
import { SectionId, sectionName } from "../../frontend/wasm/module/sections";
import { ByteWriter } from "../../support/byte-writer";

/** The sections of a component that hold a whole module, or a whole component. */
const CORE_MODULE_SECTION: u32 = 1;
const COMPONENT_SECTION: u32 = 4;
const MOST_NAME_BYTES: u32 = 200;

/** What the next byte belongs to. */
const enum Part {
  Preamble,
  Id,
  Size,
  NameSize,
  Name,
  Rest,
}

export class SectionSizes {
  /** The bytes of content, by kind. A component's modules count together, and all that is around them as "component". */
  readonly standard: Map<string, u32> = new Map<string, u32>();
  /** Likewise by name. */
  readonly custom: Map<string, u32> = new Map<string, u32>();
  offset: u32 = 0;
  isOfComponent: bool = false;
  private part: Part = Part.Preamble;
  private readonly gathered: ByteWriter = new ByteWriter();
  private isInComponent: bool = false;
  /** Where the component's section ends that holds the module at hand, or 0. */
  private moduleEnd: u32 = 0;
  private id: u32 = 0;
  private size: u32 = 0;
  private end: u32 = 0;
  private nameEnd: u32 = 0;
  /** The LEB128 number so far. */
  private number: u32 = 0;
  private shift: u32 = 0;

  feed(start: usize, size: i32): void {
    for (let used: u32 = 0; used < (size as u32); ) {
      const count = this.part === Part.Rest ? min(this.end - this.offset, (size as u32) - used) : 1;
      this.offset += count;
      if (this.part !== Part.Rest) this.take(load<u8>(start + used));
      used += count;
      if (this.part === Part.Name && this.offset >= this.nameEnd) this.endName();
      if (this.part === Part.Rest && this.offset >= this.end) this.part = Part.Id;
    }
  }

  private take(byte: u32): void {
    if (this.part === Part.Preamble) {
      this.gathered.byte(byte);
      if (this.gathered.length < PREAMBLE_BYTES) return;
      this.isInComponent = isComponentPreamble(this.gathered.start);
      if (this.isInComponent) this.isOfComponent = true;
      this.part = Part.Id;
    } else if (this.part === Part.Id) {
      if (this.moduleEnd !== 0 && this.offset > this.moduleEnd) this.isInComponent = true;
      this.id = byte;
      this.part = Part.Size;
    } else if (this.part === Part.Name) {
      if ((this.gathered.length as u32) < MOST_NAME_BYTES) this.gathered.byte(byte);
    } else {
      this.takeDigit(byte);
    }
  }

  private takeDigit(byte: u32): void {
    const number = this.number | ((byte & 0x7f) << this.shift);
    const goesOn = byte >= 0x80;
    this.number = goesOn ? number : 0;
    this.shift = goesOn ? this.shift + 7 : 0;
    if (goesOn) return;
    this.gathered.length = 0;
    if (this.part === Part.Size) {
      this.beginContent(number);
    } else {
      this.nameEnd = this.offset + number;
      this.part = Part.Name;
    }
  }

  private beginContent(size: u32): void {
    const id = this.id;
    this.size = size;
    this.end = this.offset + size;
    if (id === (SectionId.Custom as u32)) {
      this.part = Part.NameSize;
    } else if (this.isInComponent && (id === CORE_MODULE_SECTION || id === COMPONENT_SECTION)) {
      this.moduleEnd = id === CORE_MODULE_SECTION ? this.end : 0;
      this.part = Part.Preamble;
    } else {
      const isCore = !this.isInComponent && id < (SectionId.Count as u32);
      add(this.standard, isCore ? sectionName(id as SectionId).replace(" section", "") : "component", size);
      this.part = Part.Rest;
    }
  }

  private endName(): void {
    add(this.custom, String.UTF8.decodeUnsafe(this.gathered.start, this.gathered.length), this.size);
    this.part = Part.Rest;
  }
}

function add(sizes: Map<string, u32>, name: string, size: u32): void {
  sizes.set(name, (sizes.has(name) ? sizes.get(name) : 0) + size);
}

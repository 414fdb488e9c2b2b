// Writes the record from which a component's library makes its instances.

import { CallbackDescriptor, ComponentDescriptor, PhraseText, phrases } from "../../model/abi/embedder";
import { RecordOffset, RecordWriter } from "./record-writer";

/** A member of `X_imports`. */
export class ImportSlot {
  constructor(
    readonly title: string,
    readonly isOptional: bool,
  ) {}
}

export class ComponentDescription {
  constructor(
    private readonly slots: ImportSlot[],
    private readonly usesWasi: bool,
    /** The address of the runtime's function. */
    private readonly release: u32,
  ) {}

  write(records: RecordWriter, link: RecordOffset): void {
    const component = records.record<ComponentDescriptor>(link);
    records.link(component + offsetof<ComponentDescriptor>("release"), this.release);
    records.set(component + offsetof<ComponentDescriptor>("usesWasi"), u32(this.usesWasi));
    const slots = this.slots;
    let callback = records.list<CallbackDescriptor>(
      component + offsetof<ComponentDescriptor>("callbacks"),
      slots.length,
    );
    for (let i = 0; i < slots.length; i++, callback += offsetof<CallbackDescriptor>()) {
      records.text(callback + offsetof<CallbackDescriptor>("name"), slots[i].title);
      records.set(callback + offsetof<CallbackDescriptor>("isOptional"), u32(slots[i].isOptional));
    }
    const texts = phrases();
    const first = records.list<PhraseText>(component + offsetof<ComponentDescriptor>("phrases"), texts.length);
    for (let i = 0; i < texts.length; i++) records.text(first + i * offsetof<PhraseText>(), texts[i]);
  }
}

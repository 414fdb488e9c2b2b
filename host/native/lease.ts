// Decides when native memory is freed: once its owner is disposed of or collected, and no `ArrayBuffer` shows it.
//
// A buffer's bytes can be transferred to another buffer, which nobody here could detach or watch. So each view takes a
// ticket, a word that the bridge clears when the engine lets go of the bytes themselves.

import { setTimeout } from "node:timers";
import { type Address, type Bridge, loadBridge } from "./bridge.js";
import { MOST_TICKETS, TICKET_COUNT, TICKETS_OFFSET } from "./mailbox.js";

const RETRY_MILLISECONDS = 250;

interface Ticket {
  index: number;
  serial: number;
}

class Tickets {
  private readonly address: Address;
  private readonly words: Int32Array;
  /** Only so many are in use, to touch few pages. */
  private limit = 1024;
  private cursor = 0;
  private serial = 0;

  constructor(private readonly bridge: Bridge) {
    this.address = bridge.stackAddress + TICKETS_OFFSET;
    this.words = new Int32Array(bridge.i32.buffer, TICKETS_OFFSET, MOST_TICKETS);
    bridge.i32[TICKET_COUNT] = this.limit;
  }

  view(address: Address, bytes: number): [ArrayBuffer, Ticket] {
    const index = this.findFree();
    const buffer = this.bridge.view(address, bytes, this.address + index * Int32Array.BYTES_PER_ELEMENT);
    this.serial = (this.serial % 0x7fff_ffff) + 1;
    this.words[index] = this.serial;
    return [buffer, { index, serial: this.serial }];
  }

  isOut({ index, serial }: Ticket): boolean {
    return this.words[index] === serial;
  }

  private findFree(): number {
    for (let tries = 0; tries < this.limit; tries++) {
      this.cursor = (this.cursor + 1) % this.limit;
      if (this.words[this.cursor] === 0) return this.cursor;
    }
    if (this.limit === MOST_TICKETS) throw new RangeError("too many buffers of native memory await the event loop");
    this.cursor = this.limit;
    this.limit *= 2;
    this.bridge.i32[TICKET_COUNT] = this.limit;
    return this.cursor;
  }
}

let tickets: Tickets | undefined;
const ticketOf = new WeakMap<ArrayBuffer, Ticket>();
const abandoned = new FinalizationRegistry<Lease>((lease) => lease.end());

export class Lease {
  private readonly views = new Set<Ticket>();
  private weight = 0;
  private hasEnded = false;

  /** `free` must not refer to `owner`, or that is never collected. */
  constructor(
    owner: object,
    private readonly free: () => void,
  ) {
    abandoned.register(owner, this, this);
  }

  view(address: Address, bytes: number): ArrayBuffer {
    if (bytes === 0) return new ArrayBuffer(0);
    tickets ??= new Tickets(loadBridge());
    const [buffer, ticket] = tickets.view(address, bytes);
    this.views.add(ticket);
    ticketOf.set(buffer, ticket);
    return buffer;
  }

  /** Detaches a view. One that is empty already has been transferred, and stays on record. */
  revoke(buffer: ArrayBuffer): void {
    if (buffer.byteLength > 0) this.views.delete(ticketOf.get(buffer) as Ticket);
    loadBridge().detach(buffer);
  }

  /** Tells the garbage collector how much it would free with the owner. */
  weigh(bytes: number): void {
    if (bytes !== this.weight) loadBridge().weigh(bytes - this.weight);
    this.weight = bytes;
  }

  /** For memory that has become part of this lease's. The other frees nothing. */
  adopt(other: Lease): void {
    for (const ticket of other.views) this.views.add(ticket);
    this.weight += other.weight;
    other.hasEnded = true;
    abandoned.unregister(other);
  }

  /** Frees the memory now if every view has been revoked, and else when the last is gone. */
  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    abandoned.unregister(this);
    this.weigh(0);
    this.freeWhenUnseen();
  }

  private freeWhenUnseen(): void {
    if (![...this.views].some((ticket) => tickets?.isOut(ticket))) this.free();
    else setTimeout(() => this.freeWhenUnseen(), RETRY_MILLISECONDS).unref();
  }
}

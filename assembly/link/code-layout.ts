// Gives every fragment of an executable its address: first the modules' functions, in index order or by heat, then the
// stubs and runtime functions that they can reach, in the order of discovery. Relocation patches the fragments where
// they lie. Where calls may fall short, islands of veneers lie in between.

import { RuntimeFunction } from "../../build/generated/runtime-functions";
import { CODE_ALIGNMENT, Fragment, RelocationKind } from "../backend/machine/fragment";
import { ExternalKind } from "../frontend/wasm/module/module";
import { COUNTER_BYTES } from "../model/abi/profile";
import {
  Stub,
  SYSTEM_FUNCTION_NAMES,
  SymbolId,
  SymbolKind,
  symbolFor,
  symbolIndex,
  symbolKind,
} from "../model/abi/symbol";
import { CodeModel, ImportForm } from "../model/code-model";
import { Heat } from "../model/profile/heat";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { ModuleCode, RuntimeCode } from "./inputs";
import { Patchwork } from "./patchwork";
import { Slabs } from "./slabs";
import { isInReach, Stretch } from "./veneers";

/** More than the stubs and runtime functions of an executable. */
const USUAL_SUPPORT_COUNT: i32 = 512;

export const enum Role {
  /** `index` is the function's. */
  Function,
  /** `index` is the type's. */
  Entry,
  /** What C calls. `index` is the export's. */
  Export,
  /** What calls C. `index` is the type's. */
  Callback,
  RuntimeFunction,
  Stub,
  /** `index` is its own among the placements. */
  Veneer,
  /** What C calls for the runtime's function with the `index`. */
  Adapter,
}

/** A function of the system's, which code calls through a word that the loader fills in. */
export class ImportedFunction {
  /** The writer of the file sets it. */
  slotAddress: u32 = 0;

  constructor(
    readonly library: string,
    readonly name: string,
  ) {}
}

export class Placement {
  constructor(
    readonly fragment: Fragment,
    readonly address: u32,
    readonly role: Role,
    readonly index: i32,
    /** Null for the runtime and stubs. */
    readonly owner: PlacedModule | null,
    readonly stretch: Stretch,
  ) {}

  /** Tells apart the modules, whose symbols overlap. */
  get ownerOrdinal(): i32 {
    const owner = this.owner;
    return owner ? owner.ordinal : -1;
  }
}

export class PlacedModule {
  /** By function index; 0 for an open world's imports. */
  readonly functionAddresses: StaticArray<u32>;
  /** These three go by canonical type index. The first has the types of the functions that references can name. */
  readonly entryAddresses: Map<i32, u32> = new Map<i32, u32>();
  readonly typedCallbacks: Map<i32, u32> = new Map<i32, u32>();
  readonly untypedCallbacks: Map<i32, u32> = new Map<i32, u32>();
  /** In a library, by function index: the runtime's function for an import of WASI. */
  readonly wasiFunctions: Map<i32, u32> = new Map<i32, u32>();
  /** In a library: what an import that the host leaves out calls, or 0. */
  standIn: u32 = 0;
  /** The runtime's function of that name, if the module needs it. */
  defineObjects: u32 = 0;

  constructor(
    readonly compiled: ModuleCode,
    readonly ordinal: i32,
  ) {
    this.functionAddresses = new StaticArray<u32>(compiled.module.functionCount);
  }

  get model(): CodeModel {
    return this.compiled.model;
  }
}

export class CodeLayout {
  readonly code: Patchwork;
  /** By ascending address. */
  readonly placements: Placement[] = [];
  /** This executable's own copies of entries, stubs and the runtime's functions. */
  readonly slabs: Slabs = new Slabs();
  importSlotsAddress: u32 = 0;
  /** What `SymbolKind.Instance` stands for, or 0 as long as that is not known. */
  instanceAddress: u32 = 0;
  /** Likewise for `SymbolKind.SystemData`. */
  systemDataAddress: u32 = 0;
  /** From the instance to the first `SymbolKind.Counter`. */
  countersOffset: u32 = 0;
  /** Those that the code placed so far calls, in the order of their first mention. */
  readonly importedFunctions: ImportedFunction[] = [];
  private readonly importsByName: Map<string, ImportedFunction> = new Map<string, ImportedFunction>();
  /** By the index of a `SymbolKind.Published`. */
  readonly publishedAddresses: Map<i32, u32> = new Map<i32, u32>();
  private readonly supportAddresses: Map<SymbolId, u32> = new Map<SymbolId, u32>();
  private stretch: Stretch;
  private moduleCount: i32 = 0;
  /** All that so many of the placements refer to has been placed. */
  private closedCount: i32 = 0;
  private runtimeDataAddress: u32 = 0;

  /** `startFunction`: the runtime's, in which the process starts. */
  constructor(
    readonly runtime: RuntimeCode,
    readonly startAddress: u32,
    readonly startFunction: i32,
  ) {
    this.code = new Patchwork(runtime.target.codeFiller);
    this.stretch = new Stretch(startAddress, 0);
  }

  get endAddress(): u32 {
    return this.startAddress + (this.code.size as u32);
  }

  get hasCollector(): bool {
    return this.supportAddresses.has(
      this.ownSymbol(symbolFor(SymbolKind.RuntimeFunction, RuntimeFunction.collectGarbage)),
    );
  }

  placeModule(compiled: ModuleCode): PlacedModule {
    const placed = new PlacedModule(compiled, this.moduleCount++);
    const module = compiled.module;
    this.code.expect(module.functionCount + USUAL_SUPPORT_COUNT);
    // What runs most then shares pages and cache lines.
    for (let heat = module.profile ? Heat.Hot : Heat.Unknown; heat >= Heat.Unknown; heat--)
      this.placeFunctions(placed, heat);
    return placed;
  }

  private placeFunctions(placed: PlacedModule, heat: Heat): void {
    const module = placed.compiled.module;
    const profile = module.profile;
    const first = placed.model.imports === ImportForm.Record ? module.importedFunctionCount : 0;
    for (let index = first; index < module.functionCount && !hasFailed(); index++) {
      if (module.isBuiltInPlace(index) && !module.callsEmbedder(index)) continue;
      if (profile !== null && profile.heatOf(index) !== heat) continue;
      placed.functionAddresses[index] = this.place(placed.compiled.fragments[index], Role.Function, index, placed);
    }
  }

  placeStub(stub: Stub): u32 {
    return this.placeSupport(symbolFor(SymbolKind.Stub, stub));
  }

  placeRuntimeFunction(callee: RuntimeFunction): u32 {
    return this.placeSupport(symbolFor(SymbolKind.RuntimeFunction, callee));
  }

  /** Gives the address by which C calls it. */
  placeForeignEntry(callee: RuntimeFunction): u32 {
    return this.placeSupport(symbolFor(SymbolKind.ForeignEntry, this.runtime.indexOf(callee)));
  }

  /** Places all that the fragments placed so far refer to, directly or not. */
  placeReachable(): void {
    while (this.closedCount < this.placements.length && !hasFailed()) {
      const placement = this.placements[this.closedCount++];
      const fragment = placement.fragment;
      for (let j = 0; j < fragment.relocationCount; j++) this.resolve(placement, fragment.relocation(j).symbol);
    }
    if (!isInReach(this.startAddress, this.endAddress, this.runtime.target.callReach)) this.placeIsland();
  }

  relocate(runtimeDataAddress: u32): void {
    const target = this.runtime.target;
    this.runtimeDataAddress = runtimeDataAddress;
    for (let i = 0; i < this.placements.length; i++) {
      const placement = this.placements[i];
      const fragment = placement.fragment;
      for (let j = 0; j < fragment.relocationCount; j++) {
        const relocation = fragment.relocation(j);
        const offset = relocation.offset as u32;
        let address = this.resolve(placement, relocation.symbol);
        if (
          relocation.kind === RelocationKind.Call26 &&
          !isInReach(placement.address + offset, address, target.callReach)
        ) {
          address = placement.stretch.veneerFor(placement.ownerOrdinal, relocation.symbol);
        }
        target.relocate(relocation.kind, fragment.code + offset, placement.address + offset, address);
      }
    }
  }

  /** The instance, the imports' slots and the system's data lie behind the image, so their addresses are known last. */
  relocateInstance(address: u32): void {
    this.instanceAddress = address;
    const target = this.runtime.target;
    for (let i = 0; i < this.placements.length; i++) {
      const placement = this.placements[i];
      const fragment = placement.fragment;
      for (let j = 0; j < fragment.relocationCount; j++) {
        const relocation = fragment.relocation(j);
        const kind = symbolKind(relocation.symbol);
        let place = address + symbolIndex(relocation.symbol) + relocation.addend;
        if (kind === SymbolKind.Import || kind === SymbolKind.SystemData || kind === SymbolKind.Counter)
          place = this.resolve(placement, relocation.symbol);
        else if (kind !== SymbolKind.Instance) continue;
        target.relocate(
          relocation.kind,
          fragment.code + relocation.offset,
          placement.address + relocation.offset,
          place,
        );
      }
    }
  }

  resolve(referrer: Placement, symbol: SymbolId): u32 {
    const kind = symbolKind(symbol);
    const owner = referrer.owner;
    if (kind === SymbolKind.Function && owner) return owner.functionAddresses[symbolIndex(symbol)];
    if (kind === SymbolKind.Entry) return owner!.entryAddresses.get(symbolIndex(symbol));
    if (kind === SymbolKind.RuntimeData) return this.runtimeDataAddress;
    if (kind === SymbolKind.Instance) return this.instanceAddress;
    if (kind === SymbolKind.Counter)
      return this.instanceAddress + this.countersOffset + symbolIndex(symbol) * COUNTER_BYTES;
    if (kind === SymbolKind.Published) return this.publishedAddresses.get(symbolIndex(symbol));
    if (kind === SymbolKind.ImportSlots) return this.importSlotsAddress;
    if (kind === SymbolKind.SystemData) return this.systemDataAddress;
    if (kind === SymbolKind.Import) return this.importedFunction(symbol).slotAddress;
    return this.placeSupport(symbol);
  }

  /** For a `SymbolKind.Import`. The runtime may declare a function in several places. */
  importedFunction(symbol: SymbolId): ImportedFunction {
    const entry = this.runtime.module.imports[symbolIndex(symbol)];
    if (!this.importsByName.has(entry.name)) {
      const imported = new ImportedFunction(`${entry.moduleName}.dll`, entry.name);
      this.importsByName.set(entry.name, imported);
      this.importedFunctions.push(imported);
    }
    return this.importsByName.get(entry.name);
  }

  /** Takes a fragment that has just been compiled, or null after a failure. */
  placeThunk(fragment: Fragment | null, role: Role, index: i32, placed: PlacedModule): u32 {
    return this.place(this.copy(fragment), role, index, placed);
  }

  /** The placement that starts at an address. */
  placementAt(address: u32): Placement {
    return this.placements[this.placementIndexAt(address)];
  }

  placementIndexAt(address: u32): i32 {
    let low = 0;
    for (let high = this.placements.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.placements[middle].address < address) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private calleeOf(stub: Stub): SymbolId {
    const collects = stub === Stub.Collect || stub === Stub.CollectHere;
    const other = stub === Stub.TrapExit ? RuntimeFunction.exitByTrap : this.startFunction;
    return symbolFor(SymbolKind.RuntimeFunction, collects ? RuntimeFunction.collectGarbage : other);
  }

  /** The address of a stub or a function of the runtime, which is placed at its first mention. */
  private placeSupport(mention: SymbolId): u32 {
    const runtime = this.runtime;
    const symbol = this.ownSymbol(mention);
    if (this.supportAddresses.has(symbol)) return this.supportAddresses.get(symbol);
    if (hasFailed()) return 0;
    const kind = symbolKind(symbol);
    const index = symbolIndex(symbol);
    let address: u32;
    if (kind === SymbolKind.Stub)
      address = this.place(this.copy(runtime.target.stub(index, this.calleeOf(index))), Role.Stub, index, null);
    else if (kind === SymbolKind.ForeignEntry)
      address = this.place(this.copy(runtime.adapter(index)), Role.Adapter, index, null);
    else address = this.place(this.copy(runtime.fragment(index)), Role.RuntimeFunction, index, null);
    this.supportAddresses.set(symbol, address);
    return address;
  }

  /** Of the several symbols that a function of the runtime may have, the one by which its own module calls it. */
  private ownSymbol(symbol: SymbolId): SymbolId {
    const runtime = this.runtime;
    const kind = symbolKind(symbol);
    let index = symbolIndex(symbol);
    if (kind === SymbolKind.RuntimeFunction) index = runtime.indexOf(index);
    else if (kind === SymbolKind.SystemFunction)
      index = runtime.module.findExport(SYSTEM_FUNCTION_NAMES[index], ExternalKind.Function);
    else if (kind !== SymbolKind.ForeignEntry || !runtime.model.platform.sharesConventionWithC) return symbol;
    return symbolFor(SymbolKind.Function, index);
  }

  private copy(fragment: Fragment | null): Fragment | null {
    return fragment ? this.slabs.keep(fragment) : null;
  }

  /** Gives 0 for a fragment that failed to compile. */
  private place(fragment: Fragment | null, role: Role, index: i32, owner: PlacedModule | null): u32 {
    if (!fragment) return 0;
    const reach = this.runtime.target.callReach;
    if (!this.stretch.hasRoom(fragment, this.endAddress, reach)) this.placeIsland();
    if (!this.stretch.hasRoom(fragment, this.endAddress, reach)) {
      fail(FailureKind.Limit, `function ${index} has more code than this target's branches span (${reach >> 20} MiB)`);
      return 0;
    }
    this.stretch.add(fragment);
    return this.append(fragment, role, index, owner);
  }

  /** Ends the stretch at hand. */
  private placeIsland(): void {
    const stretch = this.stretch;
    const target = this.runtime.target;
    for (let i = stretch.first, end = this.placements.length; i < end; i++) {
      const caller = this.placements[i];
      for (let j = 0; j < caller.fragment.relocationCount; j++) {
        const relocation = caller.fragment.relocation(j);
        if (relocation.kind !== RelocationKind.Call26) continue;
        const symbol = relocation.symbol;
        const callee = this.addressSoFar(caller, symbol);
        if (callee !== 0 && isInReach(caller.address + relocation.offset, callee, target.callReach)) continue;
        if (stretch.veneerFor(caller.ownerOrdinal, symbol) !== 0) continue;
        const veneer = this.slabs.keep(target.veneer(symbol)!);
        stretch.addVeneer(
          caller.ownerOrdinal,
          symbol,
          this.append(veneer, Role.Veneer, this.placements.length, caller.owner),
        );
      }
    }
    this.stretch = new Stretch(this.endAddress, this.placements.length);
  }

  /** Gives 0 for code that is not placed yet. */
  private addressSoFar(referrer: Placement, symbol: SymbolId): u32 {
    const owner = referrer.owner;
    if (symbolKind(symbol) === SymbolKind.Function && owner) return owner.functionAddresses[symbolIndex(symbol)];
    const own = this.ownSymbol(symbol);
    return this.supportAddresses.has(own) ? this.supportAddresses.get(own) : 0;
  }

  private append(fragment: Fragment, role: Role, index: i32, owner: PlacedModule | null): u32 {
    const address = this.endAddress;
    this.placements.push(new Placement(fragment, address, role, index, owner, this.stretch));
    this.code.borrow(fragment.code, fragment.codeSize);
    this.code.align(CODE_ALIGNMENT);
    return address;
  }
}

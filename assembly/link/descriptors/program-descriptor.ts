// Writes the records that belong to an executable as a whole: the runtime's constants, the grants, the code ranges.

import { SideTableTag } from "../../backend/machine/fragment";
import { Binding, Module } from "../../frontend/wasm/module/module";
import { DirectoryGrant, Grants, NetworkGrant, VariableGrant } from "../../model/abi/grants";
import {
  CodeRange,
  HAS_STACK_MAPS,
  NOT_A_GUEST_FUNCTION,
  PROGRAM_DESCRIPTOR_BYTES,
  ProgramDescriptor,
} from "../../model/abi/program";
import { FilterInstruction, Wall } from "../../model/abi/wall";
import { Options } from "../../model/options";
import { ByteWriter } from "../../support/byte-writer";
import { CodeLayout, Placement, Role } from "../code-layout";
import { isNamedByModule, Names } from "../names";
import { RecordOffset, RecordWriter } from "./record-writer";

/** For the small functions of a module that has very many. */
const USUAL_UNWIND_BYTES: i32 = 16;

/** Writes an empty `ProgramDescriptor`, with the runtime's memory behind it as far as that holds data of use. */
export function beginProgram(records: RecordWriter, runtime: Module, usedBytes: i32 = i32.MAX_VALUE): RecordOffset {
  assert(offsetof<ProgramDescriptor>() <= PROGRAM_DESCRIPTOR_BYTES);
  const segments = runtime.dataSegments;
  let size = 0;
  for (let i = 0; i < segments.length; i++) size = max(size, (segments[i].offset!.value as i32) + segments[i].size);
  size = min(size, usedBytes);
  const program = records.allocate(PROGRAM_DESCRIPTOR_BYTES + size, 16);
  const runtimeMemory = records.bytes.start + program + PROGRAM_DESCRIPTOR_BYTES;
  for (let i = 0; i < segments.length; i++) {
    const offset = segments[i].offset!.value as i32;
    if (offset < size) memory.copy(runtimeMemory + offset, segments[i].start, min(segments[i].size, size - offset));
  }
  return program;
}

export function describeGrants(records: RecordWriter, link: RecordOffset, options: Options): void {
  const grants = records.record<Grants>(link);
  records.set(grants + offsetof<Grants>("inheritsEnvironment"), options.inheritsEnvironment ? 1 : 0);

  const directories = options.directories;
  let directory = records.list<DirectoryGrant>(grants + offsetof<Grants>("directories"), directories.length);
  for (let i = 0; i < directories.length; i++, directory += offsetof<DirectoryGrant>()) {
    records.text(directory + offsetof<DirectoryGrant>("hostPath"), directories[i].hostPath);
    records.text(directory + offsetof<DirectoryGrant>("guestPath"), directories[i].guestPath);
    records.setWide(directory + offsetof<DirectoryGrant>("isReadOnly"), u64(directories[i].isReadOnly));
  }

  const networks = options.grantedNetworks;
  let network = records.list<NetworkGrant>(grants + offsetof<Grants>("networks"), networks.length);
  for (let i = 0; i < networks.length; i++, network += offsetof<NetworkGrant>()) {
    records.setWide(network + offsetof<NetworkGrant>("high"), networks[i].high);
    records.setWide(network + offsetof<NetworkGrant>("low"), networks[i].low);
    records.set(network + offsetof<NetworkGrant>("prefixBits"), networks[i].prefixBits);
    records.set(network + offsetof<NetworkGrant>("port"), networks[i].port);
  }

  const variables = options.variables;
  let variable = records.list<VariableGrant>(grants + offsetof<Grants>("variables"), variables.length);
  for (let i = 0; i < variables.length; i++, variable += offsetof<VariableGrant>()) {
    const name = variables[i].name;
    const value = variables[i].value;
    records.text(variable + offsetof<VariableGrant>("name"), name);
    records.text(variable + offsetof<VariableGrant>("assignment"), value !== null ? `${name}=${value}` : "");
  }
}

/** `raise`: the address of the runtime's `raiseWall`. */
export function describeWall(records: RecordWriter, link: RecordOffset, raise: u32, filter: ByteWriter): void {
  const wall = records.record<Wall>(link);
  records.link(wall + offsetof<Wall>("raise"), raise);
  const count = filter.length / (offsetof<FilterInstruction>() as i32);
  const first = records.list<FilterInstruction>(wall + offsetof<Wall>("filter"), count);
  memory.copy(records.bytes.start + first, filter.start, filter.length);
}

/** `namesAddress`: where `names` will be loaded. Returns the first `CodeRange`. */
export function describeCode(
  records: RecordWriter,
  list: RecordOffset,
  layout: CodeLayout,
  names: Names,
  namesAddress: u32,
): RecordOffset {
  const placements = layout.placements;
  const bytes = records.bytes;
  bytes.expect(placements.length * ((offsetof<CodeRange>() as i32) + USUAL_UNWIND_BYTES));
  const first = records.list<CodeRange>(list, placements.length + 1);
  let range = first;
  for (let i = 0; i < placements.length; i++, range += offsetof<CodeRange>()) {
    const placement = placements[i];
    const fragment = placement.fragment;
    records.link(range + offsetof<CodeRange>("start"), placement.address);
    records.set(range + offsetof<CodeRange>("functionIndex"), guestIndex(placement));
    if (!names.isStripped && isNamedByModule(placement))
      records.link(range + offsetof<CodeRange>("name"), namesAddress + names.offsets[i]);
    records.link(range + offsetof<CodeRange>("unwindInfo"), records.addressOf(bytes.length));
    const maps = fragment.sideTable(SideTableTag.StackMaps);
    bytes.unsignedLeb(fragment.poppedBytes + (maps ? HAS_STACK_MAPS : 0));
    const rows = fragment.sideTable(SideTableTag.UnwindRows)!;
    bytes.unsignedLeb(rows.size);
    bytes.bytes(rows.start, rows.size);
    if (maps) bytes.bytes(maps.start, maps.size);
  }
  records.link(range + offsetof<CodeRange>("start"), layout.endAddress);
  return first;
}

/** `offsets`: by placement, from `address`, or 0. */
export function linkPositions(
  records: RecordWriter,
  ranges: RecordOffset,
  offsets: StaticArray<u32>,
  address: u32,
): void {
  for (let i = 0; i < offsets.length; i++) {
    const field = ranges + i * offsetof<CodeRange>() + offsetof<CodeRange>("positions");
    if (offsets[i] !== 0) records.link(field, address + offsets[i]);
  }
}

/** An import's thunk belongs to the runtime, unless it traps: then the backtrace names it. */
function guestIndex(placement: Placement): i32 {
  if (placement.role !== Role.Function) return NOT_A_GUEST_FUNCTION;
  const module = placement.owner!.compiled.module;
  const isWasi =
    placement.index < module.importedFunctionCount && module.importBindings[placement.index] !== Binding.Traps;
  return isWasi ? NOT_A_GUEST_FUNCTION : placement.index;
}

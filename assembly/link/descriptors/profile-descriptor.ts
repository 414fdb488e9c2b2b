// Tells the runtime of an executable that counts where its counts go.

import { ProfileDescriptor } from "../../model/abi/profile";
import { CounterMap } from "../../model/profile/counter-map";
import { printable } from "../../support/text/printable";
import { RecordOffset, RecordWriter } from "./record-writer";

/** `open`: the address of the runtime's `openProfile`. */
export function describeProfile(
  records: RecordWriter,
  link: RecordOffset,
  path: string,
  map: CounterMap,
  open: u32,
): void {
  const profile = records.record<ProfileDescriptor>(link);
  const name = printable(path);
  records.text(profile + offsetof<ProfileDescriptor>("path"), path);
  records.text(profile + offsetof<ProfileDescriptor>("header"), map.header);
  records.text(
    profile + offsetof<ProfileDescriptor>("cannotOpen"),
    `error: cannot open the profile ${name}; check that its directory exists, and that it is a file that you may read and write\n`,
  );
  records.text(
    profile + offsetof<ProfileDescriptor>("isForeign"),
    `error: ${name} is no profile of this module; move it away, or give --profile-generate another file\n`,
  );
  records.text(
    profile + offsetof<ProfileDescriptor>("cannotWrite"),
    `warning: cannot add this run's counts to ${name}; check that there is room for them\n`,
  );
  records.link(profile + offsetof<ProfileDescriptor>("open"), open);
  records.set(profile + offsetof<ProfileDescriptor>("counterCount"), map.count);
}

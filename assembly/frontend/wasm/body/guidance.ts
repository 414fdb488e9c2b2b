// What a profile says of the instructions of one body. counting.ts lists their counters.

import { measuredLikelihood } from "../../../ir/graph/odds";
import { Likelihood } from "../../../ir/graph/operator";
import { Profile } from "../../../model/profile/profile";
import { allocate } from "../../../support/arena";
import { Slice } from "../../../support/vector";

@unmanaged
export class Guidance {
  /** The module keeps it alive. */
  profile: Profile;
  /** A body's counts are those of all its callers. This much of them falls to the place where it is being built. */
  private share: f64;

  static create(profile: Profile): Guidance {
    const guidance = allocate<Guidance>();
    guidance.profile = profile;
    guidance.share = 1;
    return guidance;
  }

  /** For a callee that is built in place of so many calls. */
  forInlined(callee: i32, calls: f64): Guidance {
    const profile = this.profile;
    const guidance = Guidance.create(profile);
    guidance.share = min<f64>(calls / max<f64>(profile.countAt(profile.map.firstOf(callee)), 1), 1);
    return guidance;
  }

  countAt(counter: i32): f64 {
    return this.profile.countAt(counter) * this.share;
  }

  isHot(counter: i32): bool {
    return this.countAt(counter) >= this.profile.hotCount;
  }

  likelihoodAt(counter: i32): Likelihood {
    return measuredLikelihood(this.profile.countAt(counter + 1), this.profile.countAt(counter));
  }

  /** Null for a `br_table` that never ran. */
  weightsAt(counter: i32, caseCount: i32): Slice<f32> | null {
    const weights = Slice.create<f32>(caseCount + 1);
    let hasRun = false;
    for (let i = 0; i < weights.length; i++) {
      weights[i] = this.profile.countAt(counter + i) as f32;
      if (weights[i] > 0) hasRun = true;
    }
    return hasRun ? weights : null;
  }
}

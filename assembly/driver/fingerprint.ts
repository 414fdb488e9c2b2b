// Fragments may pass between two compilations only if their fingerprints agree. A fingerprint covers the compiler's own
// source, the options and the module. It never reaches the output.

import { RUNTIME_BUILDS } from "../../build/generated/runtime-module";
import { SOURCE_DIGEST } from "../../build/generated/source-digest";
import { CodeModel } from "../model/code-model";
import { Options } from "../model/options";
import { Digest } from "../support/digest";

/** The caller adds the module's bytes. Grants, limits and the entry are left out: only the linker reads them. */
export function beginFingerprint(options: Options): Digest {
  const digest = new Digest();
  digest.addText(SOURCE_DIGEST);
  digest.addNumber(RUNTIME_BUILDS[options.platform.system].version);
  digest.addText(CodeModel.of(options).key);
  digest.addNumber(options.optimizations);
  digest.addNumber(u32(options.strips));
  digest.addNumber(u32(options.trapsUnknownImports));
  digest.addNumber(u32(options.profilePath !== null));
  const profile = options.profile;
  digest.addNumber(profile ? profile.byteLength : 0);
  if (profile) digest.add(changetype<usize>(profile), profile.byteLength);
  digest.addNumber(options.osrRequests.length);
  for (let i = 0; i < options.osrRequests.length; i++) {
    const request = options.osrRequests[i];
    digest.addText(request.name);
    digest.addText(request.functionName);
    digest.addNumber(request.loop);
  }
  for (let i = 0; i < options.preloads.length; i++) {
    const preload = options.preloads[i];
    digest.addText(preload.name);
    digest.addNumber(preload.bytes.byteLength);
    digest.add(changetype<usize>(preload.bytes), preload.bytes.byteLength);
  }
  return digest;
}

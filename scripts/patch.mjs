// The build changes some of what its dependencies hold or write. A new version of one could leave such a change without
// effect and without a sign, so each goes through here.

import { BuildError } from "./errors.mjs";

/**
 * Fails the build unless a change has found its place.
 * @param {unknown} place @param {string} subject Whose output or source it is. @param {string | RegExp} sought
 * @returns {asserts place}
 */
export function demandPatchSite(place, subject, sought) {
  if (!place) throw new BuildError(`${subject} no longer has \`${sought}\`, which the build changes; update that step`);
}

/**
 * Replaces every match, of which there must be one.
 * @param {string} subject @param {string} text @param {string | RegExp} sought
 * @param {(match: string, ...groups: string[]) => string} replace
 * @returns {string}
 */
export function patch(subject, text, sought, replace) {
  let isFound = false;
  const patched = text.replaceAll(sought, (match, ...groups) => {
    isFound = true;
    return replace(match, ...groups);
  });
  demandPatchSite(isFound, subject, sought);
  return patched;
}

// A check that lacks its tool is skipped, except in CI, where it fails.

export class Skip extends Error {}

/** @param {string} tool */
export function missingTool(tool) {
  return new (process.env.CI ? Error : Skip)(`${tool} is missing`);
}

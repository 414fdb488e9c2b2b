// The recipes whose tools are quick. `npm run test:programs` follows them all.

import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { followRecipe, RECIPE_TITLES } from "../programs/recipes.mjs";
import { Skip } from "../programs/skip.mjs";
import { commandLinePath, temporaryDirectory } from "../support";

it("each recipe has its check", () => {
  expect(readFileSync(fromRoot("docs/recipes.md"), "utf8").match(/(?<=^## ).*/gm)).toEqual(RECIPE_TITLES);
});

it.for(["C", "A Makefile rule", "An image from scratch"])("%s", async (title, { skip }) => {
  const failure = await followRecipe(title, temporaryDirectory(), await commandLinePath()).catch((error) => error);
  skip(failure instanceof Skip, failure?.message);
  expect(failure).toBeUndefined();
});

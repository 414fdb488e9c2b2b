import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/hosts/*.test.ts"],
    exclude: [],
    globalSetup: ["test/hosts/install.ts", "test/support/wine.ts"],
  },
});

import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/hosts/*.test.ts"],
    exclude: [],
    env: { ...base.test.env, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "" },
    globalSetup: ["test/hosts/install.ts", "test/support/wine.ts"],
  },
});

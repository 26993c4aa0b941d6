import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// For `npm run fixture`, which needs what the tests need: the source as it is, and a Redis.
export default defineConfig({
  plugins: base.plugins,
  test: {
    ...base.test,
    projects: undefined,
    include: ["test/data/make-fixture.ts"],
    globalSetup: "test/support/setup-redis.ts",
  },
});

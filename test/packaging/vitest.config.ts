import { defineConfig } from "vitest/config";

// These tests install from the registry, so they have a command of their own: npm run test:packaging.
export default defineConfig({
  test: {
    include: ["test/packaging/*.test.ts"],
    setupFiles: "test/support/setup-file.ts",
    globalSetup: "test/support/setup-redis.ts",
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});

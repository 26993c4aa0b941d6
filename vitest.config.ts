import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [
    {
      name: "lua-and-proto-as-text",
      load: (id) =>
        /\.(lua|proto)$/.test(id) ? `export default ${JSON.stringify(readFileSync(id, "utf8"))};` : undefined,
    },
  ],
  test: {
    setupFiles: "test/support/setup-file.ts",
    // Most files wait on timers and other processes, so more of them run at once than there are cores.
    maxWorkers: Math.max(4, availableParallelism()),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // A test that imports "longhaul" gets the build, loaded by Node as a user's program would load it.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{packages,services}/*/src/**/*.test.ts", "test/support/*.test.ts", "chaos/**/*.test.ts"],
          globalSetup: "test/support/setup-redis.ts",
        },
      },
      {
        extends: true,
        test: {
          name: "system",
          include: ["test/**/*.test.ts"],
          exclude: ["test/support", "test/packaging", "test/slow"],
          globalSetup: ["test/support/setup-redis.ts", "test/support/setup-bundle.ts"],
        },
      },
      {
        extends: true,
        test: {
          name: "slow",
          include: ["test/slow/**/*.test.ts"],
          globalSetup: ["test/support/setup-redis.ts", "test/support/setup-bundle.ts"],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});

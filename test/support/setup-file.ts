import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { installCleanup } from "./cleanup.ts";

// Tests reach only servers that they started, whatever the developer's shell has set.
for (const name of Object.keys(process.env)) {
  if (/^(REDIS_URL$|(LONGHAUL|AWS|LANGSMITH|LANGCHAIN|OPENAI)_)/.test(name)) delete process.env[name];
}

// Each process of a test starts in a folder of its own, and they have to share their files.
const fileStore = join(tmpdir(), `longhaul-test-${randomUUID()}`);
process.env.LONGHAUL_FILE_STORE = fileStore;
afterAll(() => rm(fileStore, { recursive: true, force: true, maxRetries: 5 }));

installCleanup();

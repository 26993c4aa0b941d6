import { installCleanup } from "./cleanup.ts";

// Tests reach only servers that they started, whatever the developer's shell has set.
for (const name of Object.keys(process.env)) {
  if (name === "REDIS_URL" || name.startsWith("LONGHAUL_")) delete process.env[name];
}

installCleanup();

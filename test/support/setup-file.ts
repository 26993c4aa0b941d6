import { installCleanup } from "./cleanup.ts";

// Tests reach only servers that they started, whatever the developer's shell has set.
for (const name of Object.keys(process.env)) {
  if (/^(REDIS_URL$|(LONGHAUL|LANGSMITH|LANGCHAIN|OPENAI)_)/.test(name)) delete process.env[name];
}

installCleanup();

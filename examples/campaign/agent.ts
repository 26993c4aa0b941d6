// For `longhaul dev`: the local agents, and beside them the outside one, registered as an admin would register it.
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startIllustrator } from "./illustrator.ts";
import { model } from "./model.ts";

export { default } from "./agents.ts";

const { values } = parseArgs({ options: { port: { type: "string" } }, strict: false });
const gateway = `http://127.0.0.1:${values.port ?? process.env.LONGHAUL_PORT ?? 4000}`;

/** The gateway starts after this file has loaded. */
async function register(url: string): Promise<void> {
  // With a name, it replaces the registration of the last start, whose port was another.
  const body = JSON.stringify({ name: "illustrator", url });
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  for (;;) {
    const response = await fetch(`${gateway}/admin/agents`, request).catch(() => undefined);
    if (response?.ok) return console.log(`The illustrator at ${url} is registered.`);
    if (response) return console.error(`Could not register the illustrator at ${url}: ${await response.text()}`);
    await delay(100, undefined, { ref: false });
  }
}

register(await startIllustrator(model));

import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { AgentClient } from "../../support/agent-client.ts";
import { startGateway, startWorker } from "../../support/index.ts";

export const fileOf = (example, file = "agent.ts") =>
  fileURLToPath(new URL(`../../../examples/${example}/${file}`, import.meta.url));

export const post = (url, body) =>
  fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** A gateway and a worker for an example. `replaceWorker` kills the worker, and may give its heir another file. */
export async function install(redis, example, agent, settings?, file?) {
  const env = { LONGHAUL_PREFIX: randomUUID(), ...settings };
  const worker = (name) => startWorker({ redis, env, args: [fileOf(example, name)] });
  const [{ url }, first] = await Promise.all([startGateway({ redis, env }), worker(file)]);
  const replaceWorker = (name = file) => first.kill().then(() => worker(name));
  return { url, client: new AgentClient(`${url}/agents/${agent}`), replaceWorker };
}

import { expect } from "vitest";
import { serveStandIn } from "../../../examples/common/stand-in.ts";
import { foldText } from "../../support/agent-client.ts";
import { eventually } from "../../support/index.ts";
import { post } from "./install.ts";

/** The example's own script, except that the first answer to a prompt that starts with `endless` goes on for ever. */
export async function modelFor(script, endless) {
  const asked: string[] = [];
  const count = (start) => asked.filter((system) => system.startsWith(start)).length;
  const OPENAI_BASE_URL = await serveStandIn((prompt) => {
    asked.push(prompt.system);
    return prompt.system.startsWith(endless) && count(endless) === 1 ? "word ".repeat(100_000) : script(prompt);
  });
  return { count, env: { OPENAI_BASE_URL, OPENAI_MODEL: "any" } };
}

export const isMidStream = ({ frames }) => Object.values(foldText(frames)).some((text) => text.includes("word word"));

/** Waits for the only approval, and gives it with the function that decides it. */
export async function approvalAt(url) {
  const { tasks } = await eventually(
    async () => {
      const page = await (await fetch(`${url}/admin/tasks?state=paused`)).json();
      return page.tasks.length > 0 && page;
    },
    { timeout: 60_000, interval: 200 },
  );
  const task = `${url}/admin/tasks/${tasks[0].id}`;
  const waits = JSON.stringify((await (await fetch(task)).json()).waits);
  return { waits, decide: async (decision) => expect((await post(`${task}/resume`, decision)).status).toBe(200) };
}

import type { Holdback, Store } from "@longhaul/store";
import { type Head, isOfNotification, isTerminal, type Wait, type WaitKind } from "@longhaul/task";
import { z } from "zod";
import { isoTime } from "../iso-time.ts";

const CODES = [
  "`running`; `queued` for a free slot; `no-worker` for its version; `worker-gone` and about to move.",
  "In line behind other tasks: `serial`, `maxConcurrentTasks`, `tenant-share`.",
  "Waiting for an operator: `held`, `approval`, or `drift` if its code has changed.",
  "Waiting for its caller: `question`, `auth`, `message`.",
  "Waiting for a time, a retry or a step's limit: `sleep`, `backoff`, `limit`.",
  "Waiting for another agent or system: `call`, `callback`, `event`.",
  "With no run and no wait: `idle`. Ended: `completed`, `failed`, `canceled`, `rejected`. More may be added.",
].join(" ");

export const explanationSchema = z.object({
  code: z.string().describe(CODES),
  text: z.string().describe("What the task is doing, or why it is not running, and what would change that."),
  until: z.iso.datetime().optional().describe("When the wait ends by itself."),
});
export type Explanation = z.output<typeof explanationSchema>;

const quote = JSON.stringify;

/** In the order in which an operator would want to hear of them. */
const WAITS: Record<WaitKind, (wait: Wait, head: Head) => string> = {
  approval: ({ name, role }) =>
    `It waits for an operator${role ? ` with the role ${quote(role)}` : ""} to decide the approval ${quote(name)}.`,
  question: ({ name }, { owner }) =>
    `It waits for its caller, ${owner.subject}, to answer the question ${quote(name)}.`,
  auth: (_, { owner }) => `It waits for its caller, ${owner.subject}, to give it credentials.`,
  message: (_, { owner }) => `It waits for another message from its caller, ${owner.subject}.`,
  callback: ({ name }) => `It waits for another system to post to the callback ${quote(name)}.`,
  event: ({ event }) =>
    `It waits for an outside event of the type ${quote(event?.type)}, with ${event?.key === undefined ? "no key" : `the key ${quote(event.key)}`}.`,
  call: ({ child, call, name }, { children }) => {
    const agent = children?.find(({ key }) => key === child)?.agent;
    return `It waits for ${agent ? `the agent ${agent}` : "another agent"} to answer the call ${quote(call ?? name)}.`;
  },
  backoff: ({ name }) => `The step ${quote(name.replace(/#retry\d+$/, ""))} failed, and waits to be tried again.`,
  limit: () => "A step waits for its turn under one of the agent's limits.",
  sleep: ({ name }) => `It sleeps at ${quote(name)}, and wakes by itself.`,
};

const HOLDBACKS: Record<Holdback, string> = {
  serial: "The agent takes the tasks of a context one at a time, and an earlier one has not ended.",
  maxConcurrentTasks: "The agent runs as many tasks as its maxConcurrentTasks allows. It starts when a place is free.",
  "tenant-share": "Earlier tasks of its tenant fill the workers, and it stands in line. More workers would be quicker.",
};

/** Says in plain words what a task is doing, or why it is not running. */
export async function explain({ registry }: Store, head: Head, heldBack: Holdback | undefined): Promise<Explanation> {
  const { state, run, agent, major } = head;
  if (isTerminal(state)) return { code: state, text: explainEnd(head) };
  if (head.heldBefore !== undefined) return { code: "drift", text: explainDrift(head) };
  if (head.held) {
    const finishing = run.phase === "running" ? " Its running steps are finishing." : "";
    return { code: "held", text: `An operator paused it.${finishing} It goes on when an operator resumes it.` };
  }
  if (run.phase === "idle") return explainWaits(head);

  if ((await registry.slotsFor(agent, major)) === 0) {
    return { code: "no-worker", text: `No worker runs version ${major}.x of the agent ${agent}. Start one that does.` };
  }
  if (heldBack) return { code: heldBack, text: HOLDBACKS[heldBack] };
  if (run.phase === "queued")
    return { code: "queued", text: "It is in the queue, and runs when a worker has a free slot." };
  if (!(await registry.workers()).some(({ id }) => id === run.worker)) {
    return { code: "worker-gone", text: `Its worker, ${run.worker}, is stopping or gone. Another will take it over.` };
  }
  const crashes =
    run.crashes > 0
      ? ` It has lost ${run.crashes} ${run.crashes === 1 ? "worker" : "workers"} since its last result.`
      : "";
  return { code: "running", text: `It is running on the worker ${run.worker}.${crashes}` };
}

function explainDrift({ heldBefore, unreached = [] }: Head): string {
  const steps = unreached.map((name) => quote(name)).join(", ");
  return `It paused before the step ${quote(heldBefore)}, since its code does not reach these finished steps: ${steps}. If one was renamed, deploy with its old name in \`formerly\`, and then resume the task. To run the step as it is, resume it now.`;
}

function explainWaits(head: Head): Explanation {
  const order = Object.keys(WAITS);
  const waits = head.waits.filter(({ name }) => !isOfNotification(name));
  const [wait] = waits.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  if (!wait) return { code: "idle", text: "It has no run and no open wait. Pause and resume it to run it again." };
  const others = waits.length - 1;
  const more = others > 0 ? ` ${others} more ${others === 1 ? "wait is" : "waits are"} open.` : "";
  const until = isoTime(wait.expiresAt);
  return { code: wait.kind, text: WAITS[wait.kind](wait, head) + more, until };
}

function explainEnd({ state, failure, cachedFrom, cancelNote }: Head): string {
  if (failure) return `It failed: ${failure.message}`;
  if (state === "canceled") return `It was canceled${cancelNote ? `: ${cancelNote}` : "."}`;
  if (state === "rejected") return "The agent refused it.";
  return cachedFrom ? `It completed with the cached result of task ${cachedFrom}.` : "It completed.";
}

import { type Context, FatalError, textOf } from "@longhaul/agent";
import type { Message, Part, Task } from "@longhaul/protocol";
import { Execution, type Host } from "./execution.ts";
import { afterStretch, relay, type Stretch, WAITING } from "./relay.ts";

/**
 * Calls the executor once for each message of the caller's, each time in a step. The task that it is given is rebuilt
 * from those steps' results, so it holds what the SDK would keep and Longhaul does not, such as the task's metadata.
 */
export async function runTurns(host: Host): Promise<void> {
  const { ctx } = host;
  let { message } = ctx;
  let task: Task = {
    id: ctx.taskId,
    contextId: ctx.contextId,
    status: { state: "TASK_STATE_SUBMITTED" },
    history: [message],
  };
  /** Kept across steps only while it has asked for credentials and is still running. */
  let execution: Execution | undefined;

  async function take(isFirst: boolean): Promise<string> {
    if (!execution) {
      const referenceTasks = message.referenceTaskIds?.length ? await ctx.referencedTasks(message) : undefined;
      ctx.signal.throwIfAborted();
      execution = new Execution(host, { message, task: isFirst ? undefined : task, referenceTasks });
    }
    let stretch: Stretch | undefined;
    try {
      stretch = await relay(ctx, execution, task);
    } finally {
      if (stretch?.status?.state !== "TASK_STATE_AUTH_REQUIRED") leave();
    }
    // As JSON, since an executor's data may hold keys that a step's result may not. Only a later turn needs artifacts.
    return JSON.stringify(goesOn(stretch) ? stretch : { ...stretch, messages: [], artifacts: [] });
  }

  function leave(): void {
    execution?.leave();
    execution = undefined;
  }

  /** Gives undefined if the executor got its credentials some other way, and has carried on by itself. */
  async function awaitCredentials(turn: number, prompt: Part[] | string): Promise<Message | undefined> {
    const { value } = await ctx.race(`credentials ${turn}`, {
      caller: async () => (await ctx.requireAuth("answer", prompt)).message,
      executor: async () => {
        const hasMore = await ctx.step("listen", () => execution?.hasMore() ?? false);
        return hasMore ? undefined : new Promise<never>(() => {});
      },
    });
    return value;
  }

  for (let turn = 1; ; turn++) {
    const stretch: Stretch = JSON.parse(await ctx.step(`turn ${turn}`, () => take(turn === 1)));
    if (!goesOn(stretch)) return finish(ctx, stretch);

    task = afterStretch(task, stretch);
    const prompt = task.status.message?.parts ?? "";
    const answer =
      task.status.state === "TASK_STATE_AUTH_REQUIRED"
        ? await awaitCredentials(turn, prompt)
        : (await ctx.ask(`input ${turn}`, prompt)).message;
    if (!answer) continue;
    leave();
    message = answer;
    task = { ...task, history: [...(task.history ?? []), answer] };
  }
}

function goesOn({ status, reply }: Stretch): boolean {
  return !reply && status !== undefined && WAITING.includes(status.state);
}

async function finish(ctx: Context, { status, reply }: Stretch): Promise<void> {
  if (reply) return ctx.reply(reply.parts);
  const parts = status?.message?.parts;
  switch (status?.state) {
    case "TASK_STATE_COMPLETED":
      return parts && ctx.complete(parts);
    case "TASK_STATE_REJECTED":
      return ctx.reject(parts ?? "The agent rejected the task.");
    case "TASK_STATE_CANCELED":
      return ctx.cancel(parts ?? "The agent canceled the task.");
    case "TASK_STATE_FAILED":
      throw new FatalError(textOf({ parts: parts ?? [] }) || "The agent reported a failure.");
    default:
      throw new FatalError(
        "The executor finished without a result. Publish a message, or a status that ends the task or asks the caller.",
        { code: "agent_misuse" },
      );
  }
}

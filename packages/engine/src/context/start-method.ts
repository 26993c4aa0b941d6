import { CallError, type Context, FatalError, type StartedTask, StepError } from "@longhaul/agent";
import type { Message } from "@longhaul/protocol";
import { toParts } from "../content.ts";
import { checked, quote } from "../fault.ts";
import type { CallPlan } from "../host.ts";
import type { Replay } from "../replay.ts";
import { checkDepth, targetSchema } from "./call-methods.ts";

/** `ctx.start`: the first two steps of a call. The task is not entered as a child, so nothing here waits for it or cancels it. */
export function startMethod(replay: Replay): Pick<Context, "start"> {
  return {
    start: (shortName, given, input = "") =>
      replay.guard(async (frame): Promise<StartedTask> => {
        const { names, steps, journal, agent } = replay;
        const name = names.take(frame, "call", shortName);
        const target = checked(targetSchema, given, `The target of the start ${quote(name)}`);
        const { parts } = toParts(input, `The input of the start ${quote(name)}`);
        checkDepth(replay, name);
        const { retry } = agent.manifest;

        const plan = await steps
          .step<CallPlan>(frame, {
            name: `${name}#route`,
            retry,
            code: ({ signal }) => replay.host.route({ ...target, localOnly: true }, undefined, signal),
          })
          .catch((error: unknown) => {
            throw error instanceof StepError ? new CallError("no_agent", error.message, { call: name }) : error;
          });
        const details = { call: name, agent: plan.route.agent };
        const message: Message = { messageId: plan.ids.id, role: "ROLE_USER", parts };

        return steps
          .step<StartedTask>(frame, {
            name,
            retry,
            async code({ attempt, signal }): Promise<StartedTask> {
              const sent = await replay.host.send({
                ...plan,
                parent: replay.head,
                details: journal.request,
                message,
                attempt,
                signal,
              });
              if ("refusal" in sent)
                throw new FatalError(`would not take the message: ${sent.refusal}`, { code: "refused" });
              return { taskId: plan.ids.id, contextId: plan.ids.contextId, agent: details.agent };
            },
          })
          .catch((error: unknown) => {
            if (!(error instanceof StepError)) throw error;
            const [code, problem] =
              error.cause.code === "refused"
                ? (["refused", error.message] as const)
                : (["unreachable", `could not be reached: ${error.message}`] as const);
            throw new CallError(code, `The agent ${details.agent} ${problem}`, details);
          });
      }),
  };
}

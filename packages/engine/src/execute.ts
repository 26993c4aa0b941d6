import { readInput, readValue } from "@longhaul/agent";
import type { Message } from "@longhaul/protocol";
import { createContext } from "./context/index.ts";
import { endedTask } from "./ended-task.ts";
import { Fault, quote } from "./fault.ts";
import type { Replay } from "./replay.ts";

/** Calls the skill's `run` from the top, and ends the replay with what comes of it. A run that waits never resolves. */
export async function execute(replay: Replay, message: Message): Promise<void> {
  const { agent, head, top } = replay;
  const skill = agent.skills.get(head.skill);
  if (!skill) {
    throw new Fault(
      "unknown_skill",
      `Version ${agent.manifest.version} of the agent has no skill ${quote(head.skill)}. Removing a skill needs a new major version.`,
    );
  }
  const input = skill.input && readInput(message, skill.input);
  if (input && !input.ok) {
    replay.end({
      type: "reject",
      reason: [{ text: `The input does not fit the skill ${quote(head.skill)}: ${input.problem}.` }],
    });
    return;
  }

  const { cleanupOf } = head;
  const ctx = createContext(replay, message);
  const returned = await top.run(() => {
    if (!cleanupOf) return skill.run(ctx, input?.value);
    return skill[cleanupOf.state === "canceled" ? "onCancel" : "onFailure"]?.(
      ctx,
      endedTask(cleanupOf, replay.journal, input?.value),
    );
  });
  const result =
    skill.output && !cleanupOf ? readValue(returned, skill.output) : { ok: true as const, value: returned };
  if (!result.ok)
    throw new Fault(
      "invalid_output",
      `What the skill ${quote(head.skill)} returned does not fit its output schema: ${result.problem}.`,
    );

  const { value } = result;
  if (value !== undefined && !top.lifetime.ended) {
    const content = typeof value === "string" ? value : { data: value };
    replay.output.write(top, {
      label: { artifactId: "result", name: "result" },
      labelIsNew: true,
      content,
      lastChunk: true,
    });
  }
  replay.end({ type: "complete" });
}

import type { AgentManifest, SkillManifest } from "@longhaul/agent";
import { type Change, completeFromCache, type Head, type Owner } from "@longhaul/lifecycle";
import type { SendMessageRequest } from "@longhaul/protocol";
import { digest, type Store } from "@longhaul/store";
import { stringify } from "safe-stable-stringify";

/** Where a new task looks for a result, and offers its own. Undefined for a skill with no cache. */
export function cacheFor(
  agent: AgentManifest,
  skill: SkillManifest,
  owner: Owner,
  request: SendMessageRequest,
): Head["cache"] {
  if (skill.cacheTtlMs === undefined) return undefined;
  const input = stringify([request.message.parts, request.configuration?.acceptedOutputModes ?? []]);
  return {
    key: digest(agent.name, agent.version, skill.id, owner.tenant, owner.subject, input),
    ttlMs: skill.cacheTtlMs,
  };
}

/** Completes the new task at once, if a result is on offer. */
export async function useCachedResult({ tasks }: Store, change: Change): Promise<void> {
  const { cache } = change.head;
  if (!cache) return;
  const source = (await tasks.cached(cache.key)).find(({ head }) => (head.finishedAt ?? 0) + cache.ttlMs > change.now);
  if (source) completeFromCache(change, await tasks.snapshot(source, { historyLength: 0 }));
}

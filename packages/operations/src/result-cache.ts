import type { AgentManifest, SkillManifest } from "@longhaul/agent";
import { heldBy, withStableFileNames } from "@longhaul/blobs";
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
  const input = stringify([
    withStableFileNames(request.message).parts,
    request.configuration?.acceptedOutputModes ?? [],
  ]);
  return {
    key: digest(agent.name, agent.version, skill.id, owner.tenant, owner.subject, input),
    ttlMs: skill.cacheTtlMs,
  };
}

/** Completes the new task at once, if a result is on offer. */
export async function useCachedResult({ tasks, blobs }: Store, change: Change): Promise<void> {
  const { cache } = change.head;
  if (!cache) return;
  const isFresh = ({ finishedAt = 0, deletedAt }: Head): boolean =>
    deletedAt === undefined && finishedAt + cache.ttlMs > change.now;
  const source = (await tasks.cached(cache.key)).find(({ head }) => isFresh(head));
  const [task] = source ? await tasks.snapshots([source], { historyLength: 0 }) : [];
  const result = task && heldBy(task.id, task);
  // A source that is being removed may have lost its files already.
  if (result && (await blobs.adopt(change.head, result))) completeFromCache(change, result);
}

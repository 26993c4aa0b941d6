import type { AgentManifest, SendMessageRequest, SkillManifest } from "@longhaul/protocol";
import { type Store, withOwnCopies, withStableFileNames } from "@longhaul/store";
import { type Change, completeFromCache, type Head, type Owner } from "@longhaul/task";
import { contentDigest } from "./content-digest.ts";

/** The key under which a new task looks for a cached result, and stores its own. Undefined for a skill with no cache. */
export async function cacheFor(
  { codec }: Store,
  agent: AgentManifest,
  skill: SkillManifest,
  owner: Owner,
  request: SendMessageRequest,
): Promise<Head["cache"]> {
  if (skill.cacheTtlMs === undefined) return undefined;
  const input = [withStableFileNames(request.message).parts, request.configuration?.acceptedOutputModes ?? []];
  return {
    key: codec.blind(await contentDigest([agent.name, agent.version, skill.id, owner.tenant, owner.subject], input)),
    ttlMs: skill.cacheTtlMs,
  };
}

/** Completes the new task at once, if the cache has a fresh result. */
export async function useCachedResult({ tasks, files }: Store, change: Change): Promise<void> {
  const { cache } = change.head;
  if (!cache) return;
  const isFresh = ({ finishedAt = 0, deletedAt }: Head): boolean =>
    deletedAt === undefined && finishedAt + cache.ttlMs > change.now;
  const source = (await tasks.cached(cache.key)).find(({ head }) => isFresh(head));
  const [task] = source ? await tasks.snapshots([source], { historyLength: 0 }) : [];
  const result = task && withOwnCopies(task.id, task);
  // A source that is being removed may have lost its files already.
  if (result && (await files.adopt(change.head, result))) completeFromCache(change, result);
}

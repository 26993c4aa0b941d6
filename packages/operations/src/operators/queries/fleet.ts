import type { Store } from "@longhaul/store";
import { z } from "zod";
import { DEFAULT_TENANT, type Identity } from "../../auth/identity.ts";
import { hasGlobalRole } from "../../auth/roles.ts";
import { isoTime } from "../../iso-time.ts";
import { viewedTenant } from "./scope.ts";
import { findStranded, findVersionsInUse } from "./stranded.ts";

const versionsSchema = z.array(z.object({ agent: z.string(), major: z.int(), tasks: z.int() }));

export const fleetSchema = z.object({
  workers: z.array(
    z.object({
      id: z.string(),
      host: z.string().optional(),
      startedAt: z.iso.datetime(),
      slots: z.int().describe("How many tasks it can run at once."),
      running: z.int().optional().describe("How many it ran a second ago."),
      agents: z.array(z.object({ name: z.string(), version: z.string() })),
    }),
  ),
  agents: z.array(
    z.object({
      name: z.string(),
      version: z.string(),
      current: z.boolean().describe("New tasks get this version."),
      workers: z.int(),
      slots: z.int(),
    }),
  ),
  inUse: versionsSchema.describe("The major versions that tasks wait on, and how many of those that you may view."),
  stranded: versionsSchema.describe("Of those, the ones that have no worker."),
  selfApproving: z.array(z.string()).describe("The agents that let people approve their own tasks."),
  hasDatabase: z.boolean().describe("Without one, there are no totals of usage and no index of words."),
});
export type Fleet = z.output<typeof fleetSchema>;

/** The live workers, the versions that they run or that new tasks get, and the versions that tasks wait on in vain. */
export async function readFleet(store: Store, caller: Identity): Promise<Fleet> {
  const [workers, current, inUse] = await Promise.all([
    store.registry.workers(),
    store.registry.list(),
    findVersionsInUse(store, viewedTenant(caller, undefined)),
  ]);
  // Machines, and the load from all tenants together, are not for one customer's operators.
  const isHost = caller.tenant === DEFAULT_TENANT || hasGlobalRole(caller, "viewer");
  const agents = current.flatMap(({ name, version: currentVersion }) => {
    const running = workers.flatMap(({ manifests, slots }) =>
      manifests.filter((manifest) => manifest.name === name).map(({ version }) => ({ version, slots })),
    );
    return [...new Set([currentVersion, ...running.map(({ version }) => version)])].map((version) => {
      const own = running.filter((worker) => worker.version === version);
      const slots = own.reduce((sum, worker) => sum + worker.slots, 0);
      return { name, version, current: version === currentVersion, workers: own.length, slots };
    });
  });
  return {
    workers: workers.map(({ id, host, startedAt, slots, running, manifests }) => ({
      id,
      ...(isHost && { host, running }),
      startedAt: isoTime(startedAt),
      slots,
      agents: manifests.map(({ name, version }) => ({ name, version })),
    })),
    agents,
    inUse,
    stranded: await findStranded(store, inUse),
    selfApproving: current.flatMap(({ name, selfApproval }) => (selfApproval ? name : [])),
    hasDatabase: store.tiers.hasDatabase,
  };
}

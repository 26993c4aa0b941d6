import { DEFAULT_TENANT, hasGlobalRole, type Identity } from "@longhaul/auth";
import type { Store } from "@longhaul/store";
import { z } from "zod";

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
});
export type Fleet = z.output<typeof fleetSchema>;

/** The live workers, and each version of an agent that one of them runs or that new tasks get. */
export async function readFleet({ registry }: Store, caller: Identity): Promise<Fleet> {
  const [workers, current] = await Promise.all([registry.workers(), registry.list()]);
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
      startedAt: new Date(startedAt).toISOString(),
      slots,
      agents: manifests.map(({ name, version }) => ({ name, version })),
    })),
    agents,
  };
}

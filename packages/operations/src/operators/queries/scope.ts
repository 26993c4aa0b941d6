import { idSchema } from "@longhaul/protocol";
import type { CatalogScope, Store } from "@longhaul/store";
import { z } from "zod";
import type { Identity } from "../../auth/identity.ts";
import { requireRole } from "../../auth/permissions.ts";
import { hasGlobalRole } from "../../auth/roles.ts";
import { pageFields } from "../../tasks/page-token.ts";

// Strict, since a misspelt filter must not give a list of everything.
export const scopeQuerySchema = z.strictObject({
  agent: idSchema.optional(),
  tenant: idSchema.optional().describe("Default: every tenant that you may view."),
});
export type ScopeQuery = z.output<typeof scopeQuerySchema>;

export const pageQuerySchema = scopeQuerySchema.extend(pageFields);

export const positionSchema = z.object({ time: z.int().min(0), id: z.uuid() });

/** The tenant that a list is about, if the operator may view it. Undefined means all of them. */
export function viewedTenant(caller: Identity, named: string | undefined): string | undefined {
  const tenant = named ?? (hasGlobalRole(caller, "viewer") ? undefined : caller.tenant);
  requireRole(caller, "viewer", "This list", tenant);
  return tenant;
}

export async function scopeOf({ registry }: Store, caller: Identity, query: ScopeQuery): Promise<CatalogScope> {
  const tenant = viewedTenant(caller, query.tenant);
  const agents = (await registry.list()).map(({ name }) => name);
  return { tenant, agents: agents.filter((name) => name === (query.agent ?? name)) };
}

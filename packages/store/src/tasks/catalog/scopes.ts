import { digestOfName } from "../../redis/remember.ts";

// A scope is the tenants whose tasks one of the operators' indexes or counters covers. Each tenant has its own scope,
// and one more covers all tenants but the default one. So an installation with only that tenant writes each task once.

export const DEFAULT_TENANT = "default";
const DEFAULT_SCOPE = "default";
const ALL_OTHERS = "others";

/** The scopes that a tenant's tasks are written to. */
export function scopesOf(tenant: string): string[] {
  return tenant === DEFAULT_TENANT ? [DEFAULT_SCOPE] : [digestOfName(tenant), ALL_OTHERS];
}

/** The scopes that together hold each task of a tenant once. With no tenant, each task of all tenants. */
export function scopesToRead(tenant: string | undefined): string[] {
  return tenant === undefined ? [DEFAULT_SCOPE, ALL_OTHERS] : scopesOf(tenant).slice(0, 1);
}

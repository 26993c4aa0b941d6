import { digest } from "../ids.ts";

// Operators' indexes and counters are kept for each tenant, and once more for all tenants together. The tenant that
// most installations have alone is left out of the second, so that its tasks are written once.

const USUAL_TENANT = "default";
const USUAL = "default";
const ALL_OTHERS = "others";

/** The shelves that a tenant's tasks are written to. */
export function shelvesOf(tenant: string): string[] {
  return tenant === USUAL_TENANT ? [USUAL] : [digest(tenant), ALL_OTHERS];
}

/** The shelves that together hold each task of a tenant once. With no tenant, each task of all tenants. */
export function shelvesToRead(tenant: string | undefined): string[] {
  return tenant === undefined ? [USUAL, ALL_OTHERS] : shelvesOf(tenant).slice(0, 1);
}

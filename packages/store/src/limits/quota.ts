import type { Logger } from "@longhaul/infra";
import { A2AError, jsonSize } from "@longhaul/protocol";
import { LRUCache } from "lru-cache";
import { isOutage } from "../redis/connection.ts";
import { DEFAULT_TENANT } from "../tasks/catalog/scopes.ts";
import { type Headroom, type MemoryReading, SHARE_FOR_NEW_TASKS } from "./headroom.ts";
import { type LiveBytesParts, measureLiveBytes } from "./live-bytes.ts";

/** With no quota set, any tenant may fill Redis this far. */
const SHARE_FOR_ANY_TENANT = 0.7;
/** How long a measurement serves for a tenant that may be at its quota, and for one that cannot be. */
const FRESH_FOR_MS = 1000;
const USABLE_FOR_MS = 30_000;
/** A message that was let in this shortly before a measurement may not have been stored yet. */
const COMMIT_MS = 100;
const RETRY_AFTER_SECONDS = 5;

interface QuotaParts extends LiveBytesParts {
  headroom: Headroom;
  log: Logger;
  /** Undefined gives each tenant a share of Redis's limit. */
  tenantQuota: number | undefined;
  maxInlineSize: number;
}

interface Measurement {
  at: number;
  usedByAll: number;
  bytes: Promise<number>;
}

interface Account {
  measured?: Measurement;
  /** The messages that this process has let in lately, which Redis's figures may lack. Each entry covers COMMIT_MS. */
  recent: { at: number; bytes: number }[];
}

/** Keeps one tenant from filling Redis. While no tenant can be near its quota, it sends Redis nothing of its own. */
export class Quota {
  readonly #parts: QuotaParts;
  readonly #accounts: LRUCache<string, Account> = new LRUCache({ max: 10_000 });

  constructor(parts: QuotaParts) {
    this.#parts = parts;
  }

  /** Gives the error to refuse a tenant's `content` with, if it has no room for it. */
  async refusal(tenant: string, content: unknown): Promise<A2AError | undefined> {
    const { headroom, tenantQuota, maxInlineSize } = this.#parts;
    // An installation that names no tenants has this one alone, and may use all of Redis.
    if (tenantQuota === undefined && tenant === DEFAULT_TENANT) return undefined;
    const memory = await headroom.reading();
    if (!memory || (tenantQuota === undefined && memory.limit === Infinity)) return undefined;

    const now = performance.now();
    const account = this.#accounts.get(tenant) ?? { recent: [] };
    this.#accounts.set(tenant, account);
    account.recent = account.recent.filter(({ at }) => now - at < FRESH_FOR_MS);
    const size = jsonSize(content);
    // A larger message goes to the file store.
    const ownBytes = size > maxInlineSize ? 0 : size;
    const latest = account.recent.find(({ at }) => now - at < COMMIT_MS) ?? { at: now, bytes: 0 };
    if (latest !== account.recent.at(-1)) account.recent.push(latest);
    latest.bytes += ownBytes;
    // Messages that come while this one is being decided do not count against it.
    const recent = account.recent.map((entry) => ({ ...entry }));
    const sentSince = (time: number): number =>
      recent.reduce((sum, { at, bytes }) => sum + (at + COMMIT_MS < time ? 0 : bytes), 0);

    const allowed = tenantQuota ?? shareOf(memory, sentSince(0));
    if (memory.used + sentSince(0) <= allowed) return undefined;
    const { at, bytes } = await this.#measurement(tenant, account, memory.used + sentSince(0), allowed);
    if ((await bytes) + sentSince(at - COMMIT_MS) <= allowed) return undefined;
    latest.bytes -= ownBytes;
    return overQuota(tenantQuota);
  }

  /** `usedAtMost` is all that Redis may hold by now. */
  async #measurement(tenant: string, account: Account, usedAtMost: number, allowed: number): Promise<Measurement> {
    const known = account.measured;
    if (known) {
      // A tenant has hardly grown by more than all of Redis has.
      const isFarBelow = (await known.bytes) + Math.max(0, usedAtMost - known.usedByAll) <= allowed;
      if (performance.now() - known.at < (isFarBelow ? USABLE_FOR_MS : FRESH_FOR_MS)) return known;
    }
    if (!account.measured || account.measured === known) {
      account.measured = { at: performance.now(), usedByAll: usedAtMost, bytes: this.#measure(tenant) };
    }
    return account.measured;
  }

  /** If the measurement fails, the message is accepted. The commit that follows reports an outage. */
  #measure(tenant: string): Promise<number> {
    return measureLiveBytes(this.#parts, tenant).catch((error: unknown) => {
      if (!isOutage(error)) this.#parts.log.warn({ err: error, tenant }, "A tenant's quota could not be checked");
      return 0;
    });
  }
}

/** A tenant may hold as much as is left for new tasks, so the largest are stopped first and the others keep that room. */
function shareOf({ share, limit }: MemoryReading, recentBytes: number): number {
  // Each message may yet be answered with as much again.
  const expected = 2 * recentBytes;
  const filled = share * limit + expected;
  // Past the share for new tasks, every tenant's are refused for that reason.
  if (filled <= SHARE_FOR_ANY_TENANT * limit || share > SHARE_FOR_NEW_TASKS) return Infinity;
  return SHARE_FOR_NEW_TASKS * limit - filled - recentBytes;
}

function overQuota(tenantQuota: number | undefined): A2AError {
  const quota = tenantQuota === undefined ? "share of the task store" : `quota of ${tenantQuota} bytes`;
  return new A2AError(
    "RATE_LIMITED",
    `Your tenant's tasks take up its ${quota}, so this message was not accepted. Send it again once some have ended and been archived, or have been deleted.`,
    { metadata: { limit: "tenantQuota" }, retryAfterSeconds: RETRY_AFTER_SECONDS },
  );
}

import { setTimeout as delay } from "node:timers/promises";
import type { Tiers } from "../archive/tiers.ts";
import { unlessUnreadable } from "../codec/errors.ts";
import type { ValueCodec } from "../codec/value-codec.ts";
import type { FileStore } from "../files/file-store.ts";
import type { Clock } from "../redis/clock.ts";
import type { Connection } from "../redis/connection.ts";
import type { Keys } from "../redis/keys.ts";
import { wordIndexOf } from "../search/word-index.ts";
import type { Tasks } from "../tasks/tasks.ts";
import { databasePayloads } from "./database-payloads.ts";
import { filePayloads } from "./file-payloads.ts";
import { type KeyRecord, NO_KEY } from "./key-record.ts";
import type { PayloadPage } from "./payloads.ts";
import { redisPayloads } from "./redis-payloads.ts";

interface RotationParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
  tiers: Tiers;
  codec: ValueCodec;
  files: FileStore;
  tasks: Tasks;
  keyRecord: KeyRecord;
}

/** How many payloads need each key, by its id. `none` counts those that are not encrypted. */
export type KeyUse = Record<string, number>;

export interface Reencryption {
  rewritten: number;
  /** The payloads that do not have the first key even now. */
  remaining: KeyUse;
  /** The keys that nothing needs any more. */
  retired: string[];
}

/** Counts and rewrites the stored payloads. Both are safe beside running processes, and safe to repeat. */
export class Rotation {
  readonly #parts: RotationParts;

  constructor(parts: RotationParts) {
    this.#parts = parts;
  }

  async count(): Promise<KeyUse> {
    const use: KeyUse = {};
    for await (const { keyIds } of this.#pages()) {
      for (const keyId of keyIds) use[keyId ?? NO_KEY] = (use[keyId ?? NO_KEY] ?? 0) + 1;
    }
    return use;
  }

  /**
   * Rewrites every payload under the first key. It starts only once every process uses that key. A payload that moves
   * between Redis and the database is encoded anew, so none can slip past with its old key.
   */
  async reencrypt(): Promise<Reencryption> {
    const { codec, keyRecord, tiers } = this.#parts;
    const { currentId, ids } = codec.keyring;
    if (currentId === undefined) throw new Error("There is no key to encrypt with. Set LONGHAUL_ENCRYPTION_KEYS.");
    const others = await this.#untilOthersAreUnused(currentId);
    const isOutdated = (keyId?: string): boolean => keyId === undefined || (keyId !== currentId && ids.includes(keyId));

    // Search has the words of the tasks that were indexed before there was a key, in the clear.
    if (tiers.hasDatabase) await tiers.write((sql) => wordIndexOf(sql).clear(sql));

    let rewritten = 0;
    for await (const { keyIds, rewrite } of this.#pages()) {
      const indexes = keyIds.flatMap((keyId, index) => (isOutdated(keyId) ? index : []));
      // A payload that is damaged stays, and is counted below.
      if (indexes.length > 0) rewritten += (await rewrite(indexes).then(() => indexes.length, unlessUnreadable)) ?? 0;
    }

    const { [currentId]: _, ...remaining } = await this.count();
    const unneeded = [...others].filter(([keyId]) => !(keyId in remaining));
    for (const [keyId, usedAt] of unneeded) await keyRecord.retire(keyId, usedAt);
    const retired = unneeded.map(([keyId]) => keyId).filter((id) => id !== NO_KEY && !keyRecord.usedAt.has(id));
    return { rewritten, remaining, retired };
  }

  /** Waits out the time in which a process that has just stopped looks like a live one. Gives when each other key was used. */
  async #untilOthersAreUnused(currentId: string): Promise<Map<string, number>> {
    const { keyRecord, clock, tiers } = this.#parts;
    const others = async (): Promise<Map<string, number>> => {
      await keyRecord.refresh();
      const { usedAt } = keyRecord;
      if (usedAt.delete(currentId)) return usedAt;
      throw new Error(
        `No server encrypts with the key ${currentId}, so they might not read what this would store. Restart them with the same LONGHAUL_ENCRYPTION_KEYS first.`,
      );
    };
    const before = await others();
    const waitMs = Math.max(0, ...before.values()) + tiers.settleMs - clock.now();
    await delay(Math.min(Math.max(waitMs, 0), tiers.settleMs));
    const [keyId] = [...(await others())].find(([id, at]) => id !== NO_KEY && at !== before.get(id)) ?? [];
    if (keyId === undefined) return before;
    throw new Error(
      `A running process still encrypts with the key ${keyId}. Restart it with the key ${currentId} first in LONGHAUL_ENCRYPTION_KEYS, and try again.`,
    );
  }

  async *#pages(): AsyncGenerator<PayloadPage> {
    yield* redisPayloads(this.#parts);
    yield* databasePayloads(this.#parts);
    yield* filePayloads(this.#parts);
  }
}

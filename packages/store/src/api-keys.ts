import { currentWitness } from "./audit/witness.ts";
import { type Connection, reach } from "./connection.ts";
import type { Keys } from "./keys.ts";

/** What is kept of an API key. It is stored as JSON, so it is part of the stored format. */
export interface ApiKeyRecord {
  id: string;
  /** SHA-256 of the key, in hexadecimal. */
  hash: string;
  /** Keys with one name and tenant are one caller, which is how a key is replaced. */
  name: string;
  tenant: string;
  roles: string[];
  scopes: string[];
  createdAt: number;
  expiresAt?: number;
}

export class ApiKeys {
  readonly #redis: Connection;
  readonly #key: string;
  readonly #auditTail: string;

  constructor(redis: Connection, keys: Keys) {
    this.#redis = redis;
    this.#key = keys.apiKeys();
    this.#auditTail = keys.audit(0, "tail");
  }

  async add(record: ApiKeyRecord): Promise<void> {
    const added = await this.#change(record, JSON.stringify(record));
    if (!added) throw new Error(`The new key id ${record.id} is taken. Try again.`);
  }

  async find(id: string): Promise<ApiKeyRecord | undefined> {
    const stored = await reach(this.#redis.hget(this.#key, id));
    return stored === null ? undefined : JSON.parse(stored);
  }

  /** Oldest first. */
  async list(): Promise<ApiKeyRecord[]> {
    const records = (await reach(this.#redis.hvals(this.#key))).map((stored): ApiKeyRecord => JSON.parse(stored));
    return records.sort((a, b) => a.createdAt - b.createdAt);
  }

  /** False if there was no such key. */
  async remove(id: string): Promise<boolean> {
    const record = await this.find(id);
    return record !== undefined && this.#change(record, "");
  }

  async #change(key: ApiKeyRecord, stored: string): Promise<boolean> {
    const witness = currentWitness();
    const record = witness?.describeApiKey(key) ?? "";
    const changed = await reach(this.#redis.changeApiKey([this.#key, this.#auditTail], key.id, stored, record));
    if (changed) witness?.stored();
    return changed === 1;
  }
}

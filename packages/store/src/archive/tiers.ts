import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { type Logger, messageOf } from "@longhaul/infra";
import { digest } from "@longhaul/task";
import type { Clock } from "../redis/clock.ts";
import { type Connection, isOutage, reach } from "../redis/connection.ts";
import { FORMAT, type Meta, readMeta } from "../redis/format.ts";
import type { Keys } from "../redis/keys.ts";
import { archiveIsAway, Database, type Writing } from "../sql/database.ts";
import { codeOf, isLoginRefused, type Sql } from "../sql/dialect.ts";
import { migrate, readDatabaseId } from "../sql/migrations.ts";
import { Postponement } from "./postponement.ts";

export interface ArchiveOptions {
  /** `file:` and an absolute path, or a PostgreSQL URL. */
  databaseUrl?: string;
  /** For when there is no `databaseUrl`, and Redis has never been used with a database. */
  defaultDatabaseUrl?: string;
  /** For a process that only looks: a Redis that has no database yet is left without one. */
  isObserver?: boolean;
  /** How long after its end a task moves, and after its last change an unfinished one is indexed. */
  archiveAfter: number;
  /** How long a task waits before it moves. */
  archiveIdleAfter: number;
}

export interface DatabaseHealth {
  kind: Database["kind"];
  /** Why this process cannot use it now. */
  problem?: unknown;
}

/** Which database a Redis is used with. It is stored as JSON, so it is part of the stored format. */
interface Binding {
  id: string;
  /** A digest of the URL by which a process last reached it, without the credentials. */
  address: string;
  /** The URL, if it is a file's. */
  file?: string;
  /** When every process that was already running has learned of it. */
  knownAt: number;
}

interface TiersParts {
  redis: Connection;
  keys: Keys;
  clock: Clock;
  log: Logger;
}

const PROBE_EVERY_MS = 1000;

/** Knows whether the installation has a database, holds the connection to it, and says when tasks may move. */
export class Tiers {
  readonly options: ArchiveOptions;
  readonly #parts: TiersParts;
  readonly #postponement: Postponement;
  #meta: Meta;
  #binding: Binding | undefined;
  #url: string | undefined;
  #database: Database | undefined;
  /** Why the database cannot be used now. While this is set, only the probe tries it. */
  #problem: unknown;
  #probe: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(parts: TiersParts, meta: Meta, options: ArchiveOptions) {
    this.#parts = parts;
    this.#postponement = new Postponement(parts.redis, parts.keys.database("postponed"), parts.clock);
    this.#meta = meta;
    this.options = options;
  }

  /** How often each process looks at what the others have recorded. */
  get refreshMs(): number {
    return Math.min(Math.max(2 * this.options.archiveAfter, 200), 10_000);
  }

  /** How long a change takes to reach every process. */
  get settleMs(): number {
    return 3 * this.refreshMs;
  }

  /** Whether tasks may be in a database. */
  get hasDatabase(): boolean {
    return this.#binding !== undefined && !this.#postponement.isRenewed;
  }

  /** Whether a new database waits for running processes to be given its URL. */
  get isPostponed(): boolean {
    return this.#binding !== undefined && !this.#postponement.isOver;
  }

  get meta(): Meta {
    return this.#meta;
  }

  /** False while processes of the first release may run. They would take a task that has moved for a deleted one. */
  get mayMove(): boolean {
    const { format, knownAt = 0 } = this.#meta;
    return (
      format >= FORMAT && !this.isPostponed && this.#parts.clock.now() >= Math.max(knownAt, this.#binding?.knownAt ?? 0)
    );
  }

  /** Whether there is a database, and tasks may move to it. It need not be reachable now. */
  get isArchiving(): boolean {
    return this.hasDatabase && this.mayMove;
  }

  get isReachable(): boolean {
    return this.#database !== undefined && this.#problem === undefined;
  }

  /** Throws if this process has no database, or another one, where Redis was used with one. */
  async open(): Promise<void> {
    await this.#readBinding();
    const { databaseUrl, defaultDatabaseUrl } = this.options;
    const bound = this.#binding;
    // A data folder that was moved or copied has the file with it.
    const isDefault =
      defaultDatabaseUrl !== undefined && (!bound || (bound.file && existsSync(pathOf(defaultDatabaseUrl))));
    this.#url = databaseUrl ?? (isDefault ? defaultDatabaseUrl : bound?.file);
    if (!bound && (this.#url === undefined || this.options.isObserver)) return;
    try {
      await this.#connect();
    } catch (error) {
      const cause = causeOf(error);
      const isDown = isOutage(error) && !isLoginRefused(cause);
      // The database that others reach at this address is down. Tasks still run without it.
      if (isDown && bound && bound.address === addressOf(this.#url ?? "")) return this.#lose(error);
      await this.close();
      // Our own refusals have no code, and name their fix.
      if (!isOutage(error) && codeOf(error) === "") throw error;
      const which = this.#url?.startsWith("file:") ? pathOf(this.#url) : "in LONGHAUL_DATABASE_URL";
      throw new Error(`The database ${which} cannot be used: ${messageOf(cause)}`, { cause });
    }
  }

  /** Another process may have raised the format, or have brought a database. */
  async refresh(): Promise<void> {
    const { redis, keys } = this.#parts;
    this.#meta = await readMeta(redis, keys.metaKey, this.#meta);
    await this.#readBinding();
    if (!this.#binding || this.#database || this.#probe) return;
    this.#url ??= this.#binding.file;
    await this.#connect().catch((error: unknown) => this.#lose(error));
  }

  /** Throws UNAVAILABLE at once while the database is known to be away. */
  async use<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    if (!this.#database || this.#problem !== undefined) throw archiveIsAway(this.#problem);
    try {
      return await work(this.#database);
    } catch (error) {
      if (isOutage(error)) this.#lose(error);
      throw error;
    }
  }

  // Each of these calls the `Database` method of the same name, through `use`.

  read<Result>(query: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.use((database) => database.read(query));
  }

  snapshot<Result>(query: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.use((database) => database.snapshot(query));
  }

  write<Result>(work: (sql: Writing) => Promise<Result>): Promise<Result> {
    return this.use((database) => database.write(work));
  }

  /** Tries the database. Undefined if the installation has none. */
  async check(): Promise<DatabaseHealth | undefined> {
    if (!this.#binding || !this.hasDatabase) return undefined;
    const problem = await this.use(readDatabaseId).then(() => undefined, causeOf);
    return { kind: this.#binding.file ? "sqlite" : "postgres", problem };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#probe);
    const database = this.#database;
    this.#database = undefined;
    await database?.close().catch(() => {});
  }

  /** If Redis has evicted the record, a process that knows it writes it again. */
  async #readBinding(): Promise<void> {
    const { redis, keys } = this.#parts;
    const stored = await reach(redis.get(keys.database("binding")));
    if (stored) {
      const binding: Binding = JSON.parse(stored);
      const lacksUrl = this.options.databaseUrl === undefined && binding.file === undefined;
      await this.#postponement.refresh(lacksUrl ? this.settleMs : undefined);
      this.#binding = binding;
    } else if (this.#binding) await reach(redis.set(keys.database("binding"), JSON.stringify(this.#binding), "NX"));
  }

  async #connect(): Promise<void> {
    const [url, bound] = [this.#url, this.#binding];
    if (url === undefined) {
      throw new Error(
        "This Redis is used with a PostgreSQL database, which has its older tasks. Set LONGHAUL_DATABASE_URL to it.",
      );
    }
    if (bound && url.startsWith("file:") && !existsSync(pathOf(url))) {
      throw new Error(
        `This Redis is used with a database, which has its older tasks, and there is no file ${pathOf(url)}. ${WHERE_IT_IS} If it is lost, restore a backup, or start empty with another LONGHAUL_PREFIX.`,
      );
    }
    const database = this.#database ?? (await Database.open(url));
    if (this.#isClosed) return database.close();
    this.#database = database;
    // Before any table is made, so that a wrong database is left as it is.
    if (bound && (await readDatabaseId(database)) !== bound.id) throw otherDatabase();
    await this.#bind(await migrate(database, bound ? undefined : await this.#installation()), url);
  }

  /** Tells this Redis and prefix from every other. */
  async #installation(): Promise<string> {
    const { redis, keys } = this.#parts;
    const proposed = randomUUID();
    return (await reach(redis.set(keys.database("installation"), proposed, "NX", "GET"))) ?? proposed;
  }

  async #bind(id: string, url: string): Promise<void> {
    const { redis, keys, clock } = this.#parts;
    const place = { id, address: addressOf(url), file: url.startsWith("file:") ? url : undefined };
    if (!this.#binding) {
      // A worker that started at the same moment has bound Redis before it registered, so the binding is read second.
      const isInUse =
        (await reach(redis.exists(keys.registry("agents")))) && !(await reach(redis.exists(keys.database("binding"))));
      // Running processes find a file by themselves.
      if (isInUse && !place.file) await this.#postponement.begin(this.settleMs);
      const binding: Binding = { ...place, knownAt: isInUse ? clock.now() + this.settleMs : 0 };
      const earlier = await reach(redis.set(keys.database("binding"), JSON.stringify(binding), "NX", "GET"));
      await this.#postponement.refresh();
      this.#binding = earlier ? JSON.parse(earlier) : binding;
    }
    if (this.#binding?.id !== id) throw otherDatabase();
    if (this.#binding.address === place.address) return;
    this.#binding = { ...this.#binding, ...place };
    await reach(redis.set(keys.database("binding"), JSON.stringify(this.#binding)));
  }

  #lose(problem: unknown): void {
    const { log } = this.#parts;
    if (this.#isClosed) return;
    if (this.#problem === undefined) log.warn({ err: problem }, "The database cannot be used; trying until it can");
    this.#problem = problem;
    this.#probe ??= setTimeout(async () => {
      const failure = await this.#connect().catch((error: unknown) => error ?? problem);
      this.#probe = undefined;
      if (failure !== undefined) return this.#lose(failure);
      this.#problem = undefined;
      log.info("The database is back");
    }, PROBE_EVERY_MS).unref();
  }
}

const WHERE_IT_IS =
  "Set LONGHAUL_DATABASE_URL to where it is now. A SQLite file serves one machine; for several, use PostgreSQL.";

function otherDatabase(): Error {
  return new Error(`This Redis is used with another database, which has its older tasks. ${WHERE_IT_IS}`);
}

/** An outage's own message is for callers, and says nothing of the database. */
function causeOf(error: unknown): unknown {
  return isOutage(error) && error instanceof Error && error.cause !== undefined ? causeOf(error.cause) : error;
}

function pathOf(fileUrl: string): string {
  return fileUrl.slice("file:".length);
}

function addressOf(url: string): string {
  return digest(url.replace(/\/\/[^/]*@/, "//").replace(/\?.*/, ""));
}

import type { Logger } from "@longhaul/infra";
import { A2AError } from "@longhaul/protocol";
import { type AuditContext, type Store, withAuditContext } from "@longhaul/store";
import type { Actor } from "@longhaul/task";
import { ANONYMOUS } from "../auth/identity.ts";
import { Outbox } from "./outbox.ts";
import { type AuditAction, recordOf, recordOfApiKey, recordOfChange, type Who } from "./record.ts";
import { Refusals } from "./refusals.ts";

const REFUSAL_WINDOW_MS = 10_000;

/**
 * Whose operations are recorded. A worker authenticates nobody, so by default it records what tasks do for an owner who
 * was authenticated.
 */
export type Coverage = "everyone" | "authenticated" | "nobody";

/** Records operations: a change in its own commit, and all else in batches. */
export class Recorder {
  readonly #store: Store;
  readonly #log: Logger;
  readonly #coverage: Coverage;
  readonly #outbox: Outbox;
  // Counted apart, so that unauthenticated requests cannot crowd out the refusals of known callers.
  readonly #ofStrangers: Refusals = new Refusals(100);
  readonly #ofCallers: Refusals = new Refusals(1000);
  #window: NodeJS.Timeout | undefined;
  #isInUse: boolean;

  constructor(store: Store, log: Logger, coverage: Coverage) {
    this.#store = store;
    this.#log = log;
    this.#coverage = coverage;
    this.#outbox = new Outbox(store, log);
    this.#isInUse = coverage === "everyone";
  }

  get isInUse(): boolean {
    return this.#isInUse;
  }

  /** Runs an operation. Each commit that it makes holds a record. If it makes none, its outcome is recorded. */
  watch<Result>(action: AuditAction, run: () => Promise<Result>): Promise<Result> {
    return this.#covers(action.caller) ? this.#watch(action, run) : run();
  }

  /** Records a request that was turned away before it named an operation. */
  turnedAway(address: string | undefined, error: unknown): void {
    if (this.#covers({})) this.#refused({ operation: "authenticate", caller: { address } }, error);
  }

  /** Stores what is held back. Call it once no operation runs. False if some of it is lost. */
  async close(): Promise<boolean> {
    this.#endWindow();
    const lost = await this.#outbox.close();
    if (lost > 0) this.#log.error({ lost }, "Audit records of reads and refusals could not be stored, and are lost");
    return lost === 0;
  }

  #covers({ subject = ANONYMOUS.subject }: Who): boolean {
    return this.#coverage === "authenticated" ? subject !== ANONYMOUS.subject : this.#coverage === "everyone";
  }

  async #watch<Result>(action: AuditAction, run: () => Promise<Result>): Promise<Result> {
    const at = this.#store.clock.now();
    let { taskId } = action;
    let isRecorded = false;
    const auditContext: AuditContext = {
      describeChange: (change) =>
        isBy(action.caller, change.cause.actor) ? JSON.stringify(recordOfChange(action, change)) : undefined,
      describeWrite: (target) => JSON.stringify(recordOf({ ...action, ...target }, at, "changed")),
      describeApiKey: (key) => JSON.stringify(recordOfApiKey(action, at, key)),
      stored(): void {
        isRecorded = true;
      },
      repeats(earlier: string): void {
        taskId = earlier;
      },
    };
    this.#isInUse = true;
    try {
      const result = await withAuditContext(auditContext, run);
      if (!isRecorded) this.#outbox.add(recordOf({ ...action, taskId }, at, "ok"));
      return result;
    } catch (error) {
      this.#refused({ ...action, taskId, owner: undefined }, error);
      throw error;
    }
  }

  /** An error's message can quote the request, so only its reason is kept. */
  #refused(action: AuditAction, error: unknown): void {
    const reason = error instanceof A2AError ? error.reason : "INTERNAL";
    // After these two, a change may have been made all the same. Then it has its own record.
    const outcome = reason === "INTERNAL" || reason === "UNAVAILABLE" ? "failed" : "refused";
    const record = { ...recordOf(action, this.#store.clock.now(), outcome), reason };
    const refusals = action.caller.subject === undefined ? this.#ofStrangers : this.#ofCallers;
    if (!refusals.absorbs(record)) this.#outbox.add(record);
    this.#window ??= setTimeout(() => this.#endWindow(), REFUSAL_WINDOW_MS).unref();
  }

  #endWindow(): void {
    clearTimeout(this.#window);
    this.#window = undefined;
    for (const record of [...this.#ofCallers.endWindow(), ...this.#ofStrangers.endWindow()]) this.#outbox.add(record);
  }
}

/** A commit can wake a worker in the same process, whose own commits then run in the operation's async context. */
function isBy({ method, subject }: Who, actor: Actor): boolean {
  if (actor.type === "callback" || actor.type === "link") return method === actor.type;
  return actor.type !== "worker" && actor.id === subject;
}

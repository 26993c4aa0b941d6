import type { Deed } from "@longhaul/audit";
import { type Authenticator, hasRole, type Identity, type Perimeter, type Visit } from "@longhaul/auth";
import { A2AError, type SecuritySchemes } from "@longhaul/protocol";
import type { TaskRecord } from "@longhaul/store";
import { taskNotFound } from "./own-task.ts";
import { requireRole } from "./permissions.ts";
import { RULES, type RuleName } from "./rules.ts";
import type { Runtime } from "./runtime.ts";

/** Someone's try at an operation. */
export interface Attempt extends Deed {
  operation: RuleName;
  caller: Identity;
  /** The agent that an A2A call names. Undefined for the default agent, and for an operator's call. */
  agent?: string;
}

/** The way in, on every transport: a request is authenticated here, and then each operation passes under its rule. */
export class Gate {
  readonly perimeter: Perimeter;
  /** What cards declare. */
  readonly schemes: SecuritySchemes | undefined;
  readonly #runtime: Runtime;
  readonly #authenticator: Authenticator;

  constructor(runtime: Runtime, authenticator: Authenticator) {
    this.perimeter = authenticator.perimeter;
    this.schemes = authenticator.schemes;
    this.#runtime = runtime;
    this.#authenticator = authenticator;
  }

  /** For what is public: refuses only what may not reach this server at all. */
  admit(visit: Visit): void {
    try {
      this.perimeter.check(visit);
    } catch (error) {
      this.#turnAway(visit, error);
    }
  }

  /** Who a request is from. Call it before reading the body. */
  authenticate(visit: Visit): Promise<Identity> {
    return this.#authenticator
      .identify(visit, this.#runtime.store)
      .catch((error: unknown) => this.#turnAway(visit, error));
  }

  /** Runs an operation if its rule allows. Every refusal of someone known, from here or from `run`, comes through here. */
  pass<Result>(attempt: Attempt, run: () => Promise<Result>): Promise<Result> {
    return this.#recorded(attempt, () => this.#underRule(attempt, run));
  }

  /** For a callback or a link to a file, whose URL is all the permission that its holder needs. */
  passByUrl<Result>(
    deed: Deed & { caller: { method: "callback" | "link" } },
    run: () => Promise<Result>,
  ): Promise<Result> {
    return this.#recorded(deed, run);
  }

  #recorded<Result>(deed: Deed, run: () => Promise<Result>): Promise<Result> {
    return this.#runtime.audit?.watch(deed, run) ?? run();
  }

  async #underRule<Result>(attempt: Attempt, run: () => Promise<Result>): Promise<Result> {
    const { operation, caller } = attempt;
    try {
      requireRole(caller, RULES[operation].role, "This operation");
      return await run();
    } catch (error) {
      if (error instanceof A2AError) {
        const { tenant, subject, address } = caller;
        // The agent and the task that were asked for may be any text, so only the request's own line has them.
        this.#runtime.log.debug({ operation, tenant, subject, address, reason: error.reason }, "Refused");
      }
      throw error;
    }
  }

  /** For an operator's operation on a task. A task of a tenant that the operator cannot view does not exist. */
  passToTask<Result>(
    attempt: Attempt & { taskId: string },
    run: (record: TaskRecord) => Promise<Result>,
  ): Promise<Result> {
    const { operation, caller, taskId } = attempt;
    return this.pass(attempt, async () => {
      const record = await this.#runtime.store.tasks.read(taskId);
      if (!record || !hasRole(caller, "viewer", record.head.owner.tenant)) throw taskNotFound(taskId);
      if (record.head.deletedAt !== undefined && operation !== "operator.deleteTask") throw taskNotFound(taskId);
      requireRole(caller, RULES[operation].role, "This operation", record.head.owner.tenant);
      return run(record);
    });
  }

  /** Every refusal of someone unknown comes through here. */
  #turnAway({ address }: Visit, error: unknown): never {
    this.#runtime.audit?.turnedAway(address, error);
    if (error instanceof A2AError) this.#runtime.log.debug({ address, reason: error.reason }, error.message);
    throw error;
  }
}

import type { Gate } from "../gate.ts";
import type { OperatorCall } from "../operator.ts";
import type { Runtime } from "../runtime.ts";
import { findTasks, type TaskList, type TaskQuery } from "./find-tasks.ts";
import { type Fleet, readFleet } from "./fleet.ts";
import { type Inbox, type InboxQuery, readInbox } from "./inbox.ts";
import { type Overview, type OverviewQuery, readOverview } from "./overview.ts";
import { type Profile, viewProfile } from "./profile.ts";
import { Summaries } from "./summary.ts";
import { type TaskFrames, watchTask } from "./watch-task.ts";

/** What an operator can find out. Nothing here changes anything. */
export class Insight {
  readonly #runtime: Runtime;
  readonly #gate: Gate;
  readonly #summaries: Summaries;

  constructor(runtime: Runtime, gate: Gate) {
    this.#runtime = runtime;
    this.#gate = gate;
    this.#summaries = new Summaries(runtime.store);
  }

  listTasks({ caller }: OperatorCall, query: TaskQuery): Promise<TaskList> {
    return this.#gate.pass({ operation: "operator.listTasks", caller }, () =>
      findTasks(this.#runtime.store, this.#summaries, caller, query),
    );
  }

  inbox({ caller, rootUrl }: OperatorCall, query: InboxQuery): Promise<Inbox> {
    return this.#gate.pass({ operation: "operator.getInbox", caller }, () =>
      readInbox(this.#runtime.store, this.#summaries, caller, query, rootUrl),
    );
  }

  /** `signal` aborts when the operator is gone. */
  watchTask({ caller, rootUrl }: OperatorCall, taskId: string, signal: AbortSignal): Promise<TaskFrames> {
    return this.#gate.passToTask({ operation: "operator.watchTask", caller, taskId }, (record) =>
      this.#runtime.overload.stream({ caller, signal }, () =>
        watchTask(this.#runtime, { caller, signal, rootUrl }, record),
      ),
    );
  }

  overview({ caller }: OperatorCall, query: OverviewQuery): Promise<Overview> {
    return this.#gate.pass({ operation: "operator.getOverview", caller }, () =>
      readOverview(this.#runtime.store, caller, query),
    );
  }

  fleet({ caller }: OperatorCall): Promise<Fleet> {
    return this.#gate.pass({ operation: "operator.listWorkers", caller }, () => readFleet(this.#runtime.store, caller));
  }

  profile({ caller }: OperatorCall): Promise<Profile> {
    return this.#gate.pass({ operation: "operator.getProfile", caller }, async () => viewProfile(caller));
  }
}

import type { AgentManifest } from "@longhaul/agent";
import type { Recorder } from "@longhaul/audit";
import { Authenticator } from "@longhaul/auth";
import { Destinations } from "@longhaul/outbound";
import type { Logger } from "@longhaul/platform";
import type {
  CancelTaskRequest,
  CreateTaskPushNotificationConfigRequest,
  DeleteTaskPushNotificationConfigRequest,
  GetTaskPushNotificationConfigRequest,
  GetTaskRequest,
  Json,
  ListTaskPushNotificationConfigsRequest,
  ListTaskPushNotificationConfigsResponse,
  ListTasksRequest,
  ListTasksResponse,
  OperationName,
  SendMessageRequest,
  SendMessageResponse,
  SubscribeToTaskRequest,
  Task,
  TaskPushNotificationConfig,
} from "@longhaul/protocol";
import type { Store } from "@longhaul/store";
import { calledAgent, findAgent } from "./agents.ts";
import type { Call, EventStream } from "./call.ts";
import { cancelTask } from "./cancel-task.ts";
import { Deletions } from "./deletions.ts";
import { Deliveries } from "./deliveries.ts";
import { Drain } from "./drain.ts";
import { Files } from "./files.ts";
import { Gate } from "./gate.ts";
import { getTask } from "./get-task.ts";
import { Insight } from "./insight/insight.ts";
import { type AgentFilter, type ListedAgent, listAgents } from "./list-agents.ts";
import { listTasks } from "./list-tasks.ts";
import { Metrics } from "./metrics.ts";
import { Operator } from "./operator.ts";
import { type Caps, Overload } from "./overload.ts";
import { type CallbackAddress, postCallback } from "./post-callback.ts";
import { createPushConfig, deletePushConfig, getPushConfig, listPushConfigs } from "./push-configs.ts";
import { chargeRequest } from "./rate-limit.ts";
import { Registrations } from "./registrations.ts";
import type { Runtime } from "./runtime.ts";
import { sendMessage, sendStreamingMessage } from "./send-message.ts";
import { subscribeToTask } from "./subscribe-to-task.ts";

export interface OperationsOptions {
  store: Store;
  log: Logger;
  /** The agent at `/a2a`. Default: the first that ever registered. */
  defaultAgent?: string;
  /** Default: no authentication. */
  authenticator?: Authenticator;
  /** Default: nothing is recorded. */
  audit?: Recorder;
  /** Default: none. */
  caps?: Caps;
  /** The private destinations that a push config or an outside agent may name. Default: none. */
  pushAllow?: string[];
}

/** Every operation, written once. Each refuses with an `A2AError`, whose reason is UNAVAILABLE while Redis is away. */
export class Operations {
  readonly gate: Gate;
  readonly operator: Operator;
  readonly files: Files;
  readonly insight: Insight;
  readonly deliveries: Deliveries;
  readonly registrations: Registrations;
  readonly deletions: Deletions;
  readonly metrics: Metrics;
  readonly #runtime: Runtime;

  constructor({ authenticator, caps, pushAllow, ...options }: OperationsOptions) {
    this.#runtime = {
      ...options,
      drain: new Drain(),
      overload: new Overload(options.store, caps),
      destinations: new Destinations(pushAllow),
    };
    this.gate = new Gate(this.#runtime, authenticator ?? new Authenticator({}, options.log));
    this.deliveries = new Deliveries(options.store, this.gate);
    this.insight = new Insight(this.#runtime, this.gate);
    this.deletions = new Deletions(options.store, this.gate);
    this.files = new Files(this.#runtime, this.gate);
    this.metrics = new Metrics(options.store, this.gate);
    this.registrations = new Registrations(this.#runtime, this.gate);
    this.operator = new Operator(this.#runtime, this.gate);
  }

  /** The current version of an agent. With no name, of the default agent. */
  agent(name?: string): Promise<AgentManifest> {
    return findAgent(this.#runtime, name);
  }

  /** See {@link listAgents}. */
  agents(filter: AgentFilter): Promise<ListedAgent[]> {
    return listAgents(this.#runtime.store, filter);
  }

  sendMessage(call: Call, request: SendMessageRequest): Promise<SendMessageResponse> {
    return this.#pass("sendMessage", call, request.message.taskId, () => sendMessage(this.#runtime, call, request));
  }

  /** Undefined when the call resumes a stream that has nothing left. */
  sendStreamingMessage(call: Call, request: SendMessageRequest): Promise<EventStream | undefined> {
    return this.#pass("sendStreamingMessage", call, request.message.taskId, () =>
      this.#runtime.overload.stream(call, () => sendStreamingMessage(this.#runtime, call, request)),
    );
  }

  /** Undefined when the call resumes a finished task that has nothing left. */
  subscribeToTask(call: Call, request: SubscribeToTaskRequest): Promise<EventStream | undefined> {
    return this.#pass("subscribeToTask", call, request.id, () =>
      this.#runtime.overload.stream(call, () => subscribeToTask(this.#runtime, call, request)),
    );
  }

  getTask(call: Call, request: GetTaskRequest): Promise<Task> {
    return this.#pass("getTask", call, request.id, () => getTask(this.#runtime, call, request));
  }

  listTasks(call: Call, request: ListTasksRequest): Promise<ListTasksResponse> {
    return this.#pass("listTasks", call, undefined, () => listTasks(this.#runtime, call, request));
  }

  cancelTask(call: Call, request: CancelTaskRequest): Promise<Task> {
    return this.#pass("cancelTask", call, request.id, () => cancelTask(this.#runtime, call, request));
  }

  createTaskPushNotificationConfig(
    call: Call,
    config: CreateTaskPushNotificationConfigRequest,
  ): Promise<TaskPushNotificationConfig> {
    return this.#pass("createTaskPushNotificationConfig", call, config.taskId, () =>
      createPushConfig(this.#runtime, call, config),
    );
  }

  getTaskPushNotificationConfig(
    call: Call,
    request: GetTaskPushNotificationConfigRequest,
  ): Promise<TaskPushNotificationConfig> {
    return this.#pass("getTaskPushNotificationConfig", call, request.taskId, () =>
      getPushConfig(this.#runtime, call, request),
    );
  }

  listTaskPushNotificationConfigs(
    call: Call,
    request: ListTaskPushNotificationConfigsRequest,
  ): Promise<ListTaskPushNotificationConfigsResponse> {
    return this.#pass("listTaskPushNotificationConfigs", call, request.taskId, () =>
      listPushConfigs(this.#runtime, call, request),
    );
  }

  deleteTaskPushNotificationConfig(call: Call, request: DeleteTaskPushNotificationConfigRequest): Promise<void> {
    return this.#pass("deleteTaskPushNotificationConfig", call, request.taskId, () =>
      deletePushConfig(this.#runtime, call, request),
    );
  }

  /** `describe` makes the card, since only a binding knows the agent's address. */
  getExtendedAgentCard<Card>(call: Call, describe: (agent: AgentManifest) => Card): Promise<Card> {
    return this.#pass("getExtendedAgentCard", call, undefined, () => calledAgent(this.#runtime, call).then(describe));
  }

  /** See {@link postCallback}. `clientAddress` is for the audit trail. */
  postCallback(address: CallbackAddress, readBody: () => Promise<Json>, clientAddress?: string): Promise<void> {
    const caller = { method: "callback", address: clientAddress } as const;
    return this.gate.passByUrl({ operation: "postCallback", caller, taskId: address.taskId }, () =>
      postCallback(this.#runtime.store, address, readBody),
    );
  }

  /** Whether this process should get traffic: Redis answers, and it is not draining. */
  async ready(): Promise<boolean> {
    return !this.#runtime.drain.started && (await this.#runtime.store.ping());
  }

  /** Makes blocking sends return their task as it stands, and streams throw UNAVAILABLE. */
  drain(): void {
    this.#runtime.drain.start();
  }

  #pass<Result>(
    operation: OperationName,
    { caller, agent, fromTask }: Call,
    taskId: string | undefined,
    run: () => Promise<Result>,
  ): Promise<Result> {
    return this.gate.pass({ operation, caller, agent, taskId }, async () => {
      // A caller can always stop its work, and a task that calls another has been paid for.
      if (operation !== "cancelTask" && !fromTask) await chargeRequest(this.#runtime, caller, agent);
      return run();
    });
  }
}

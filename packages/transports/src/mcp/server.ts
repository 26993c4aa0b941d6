import { A2AError, isRecord } from "@longhaul/protocol";
import {
  type CallToolRequestParams,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  RELATED_TASK_META_KEY,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { declaresTasksExtension, TASKS_EXTENSION_ID } from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { errorDetails, quote } from "../http/errors.ts";
import { answerElicitation, cancel, type Exchange, follow, read, resume, start, type ToolTask } from "./calls.ts";
import { progressReporter } from "./progress.ts";
import { elicitationOf, hasForms, questionOf } from "./questions.ts";
import { resultOf } from "./results.ts";
import { elicitationSender, taskOf2025 } from "./revision-2025.ts";
import { taskOf } from "./task-view.ts";
import { TASK_TOOL, toolsOf } from "./tools.ts";

/** The official clients give up on a request after a minute. */
const DEFAULT_WAIT_SECONDS = 50;

const TASK_PARAMS = { params: z.looseObject({ taskId: z.string() }) };

interface ServerOptions {
  /** `legacy` is the SDK's word for the revisions of 2025. */
  era: "legacy" | "modern";
  /** Whether a client of 2025 has declared elicitation. A later one says so in each request. */
  sessionElicits: boolean;
  /** Gives what a client may be told of an error. */
  explain(thrown: unknown): Error;
}

/** An MCP server for one request to one agent. */
export function createServer(exchange: Exchange, { era, sessionElicits, explain }: ServerOptions): Server {
  const { operations, agent, context } = exchange;
  const isModern = era === "modern";
  const tasks = isModern
    ? { extensions: { [TASKS_EXTENSION_ID]: {} } }
    : { tasks: { cancel: {}, requests: { tools: { call: {} } } } };
  const server = new Server(
    { name: agent.name, title: agent.title, version: agent.version },
    { instructions: agent.description, capabilities: { tools: {}, ...tasks } },
  );

  function refuse(thrown: unknown): never {
    const error = explain(thrown);
    if (!(error instanceof A2AError)) throw error;
    const code = error.reason === "INTERNAL" ? ProtocolErrorCode.InternalError : ProtocolErrorCode.InvalidParams;
    throw new ProtocolError(code, error.message, errorDetails(error));
  }

  function elicits({ mcpReq }: ServerContext): boolean {
    const { [CLIENT_CAPABILITIES_META_KEY]: capabilities }: Record<string, unknown> = { ...mcpReq.envelope };
    return isModern ? isRecord(capabilities) && hasForms(capabilities) : sessionElicits;
  }

  /** A client refuses a success with no structured content from a tool that has an output schema. */
  function toolResult(call: ToolTask, toolName = call.skill): CallToolResult {
    const { outputSchema } = agent.skills.find(({ id }) => id === toolName) ?? {};
    const result = resultOf(call.task, outputSchema !== undefined);
    return server.projectCallToolResult(result, outputSchema);
  }

  async function callTool(
    params: CallToolRequestParams,
    ctx: ServerContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    const { name, arguments: input = {} } = params;
    const { inputResponses = {}, signal } = ctx.mcpReq;
    const skill = agent.skills.find(({ id }) => id === name);
    // It needs no signature: a caller reaches only its own tasks, whatever id it sends.
    const askingTaskId = ctx.mcpReq.requestState<string>();
    let call: ToolTask;
    if (askingTaskId !== undefined) call = await answerElicitation(exchange, askingTaskId, inputResponses);
    else if (name === TASK_TOOL) call = await resume(exchange, input);
    else if (!skill) {
      await operations.run.listSkills(context, undefined);
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `The agent ${agent.name} has no tool ${quote(name)}.`);
    } else {
      call = await start(exchange, skill, input);
      if (isModern && declaresTasksExtension(ctx)) return { content: [], resultType: "task", ...taskOf(call, false) };
      if (!isModern && params.task) return { content: [], task: taskOf2025(call, false) };
    }

    const mayElicit = elicits(ctx) && !call.isDismissed;
    call = await follow(exchange, call, {
      signal,
      waitSeconds: context.waitSeconds ?? DEFAULT_WAIT_SECONDS,
      onStatus: progressReporter(ctx, call.task.id),
      elicit: mayElicit && !isModern ? elicitationSender(server, ctx, call.task.id) : undefined,
    });
    const question = questionOf(call.task.status);
    if (!question || question.isForCredentials || !mayElicit || !isModern) return toolResult(call, name);
    const inputRequests = { [question.key]: elicitationOf(question) };
    return { resultType: "input_required", inputRequests, requestState: call.task.id };
  }

  server.setRequestHandler("tools/list", async () => ({
    tools: toolsOf(await operations.run.listSkills(context, undefined).catch(refuse)),
  }));

  server.setRequestHandler("tools/call", ({ params }, ctx) =>
    callTool(params, ctx).catch((thrown: unknown) => {
      // A model reads a tool's error, and can correct its input.
      const error = explain(thrown);
      if (!(error instanceof A2AError) || error.reason === "INTERNAL") refuse(error);
      return { content: [{ type: "text", text: error.message }], isError: true };
    }),
  );

  function onTask(method: string, handle: (id: string, ctx: ServerContext) => Promise<Record<string, unknown>>): void {
    server.setRequestHandler(method, TASK_PARAMS, ({ taskId }, ctx) => {
      if (!isModern || declaresTasksExtension(ctx)) return handle(taskId, ctx).catch(refuse);
      throw new MissingRequiredClientCapabilityError({ requiredCapabilities: tasks });
    });
  }

  if (isModern) {
    onTask("tasks/get", async (id, ctx) => {
      const call = await read(exchange, id);
      const task = taskOf(call, elicits(ctx));
      return task.status === "completed" ? { ...task, result: { resultType: "complete", ...toolResult(call) } } : task;
    });
    onTask("tasks/update", (id, ctx) =>
      answerElicitation(exchange, id, ctx.mcpReq.inputResponses ?? {}).then(() => ({})),
    );
    onTask("tasks/cancel", (id) => cancel(exchange, id).then(() => ({})));
  } else {
    onTask("tasks/get", async (id) => taskOf2025(await read(exchange, id), sessionElicits));
    onTask("tasks/cancel", async (id) => {
      await operations.run.cancelTask(context, { id });
      return taskOf2025(await read(exchange, id, { isCharged: true }), false);
    });
    onTask("tasks/result", async (taskId, ctx) => {
      const _meta = { [RELATED_TASK_META_KEY]: { taskId } };
      const elicit = sessionElicits ? elicitationSender(server, ctx, taskId, _meta) : undefined;
      const call = await follow(exchange, await read(exchange, taskId), { signal: ctx.mcpReq.signal, elicit });
      const result = toolResult(call);
      return { ...result, _meta: { ...result._meta, ..._meta } };
    });
  }
  return server;
}

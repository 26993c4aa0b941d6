import { createHash } from "node:crypto";
import { type StructuredToolInterface, tool } from "@langchain/core/tools";
import type { CallOptions, CallTarget } from "@longhaul/agent";
import type { Client } from "@longhaul/client";
import { type Json, toJsonValue } from "@longhaul/protocol";
import { z } from "zod";
import { textOfParts } from "./messages.ts";
import { findNodeContext } from "./node-context.ts";

export interface AgentToolOptions {
  /** What the model calls the tool. */
  name: string;
  description: string;
  /** What the model fills in, which is sent as a data part. Without it, the model writes a text message. */
  schema?: z.ZodObject;
}

/** No name of a call can hold a longer id. Tasks store the shorter ones in their names, so this must not be lowered. */
const MAX_ID_LENGTH = 1000;

const TEXT = { message: z.string().describe("What to say to the agent") };
const ANSWER = { replyToTask: z.string().nullish().describe("Only to answer a question: the task that asked it") };

function contentOf(schema: z.ZodObject | undefined, args: Record<string, unknown>): string | { data: Json } {
  return schema ? { data: toJsonValue(args) } : String(args.message);
}

/** Some providers put a signature of thousands of characters in a tool call's id. */
function shortId(id = ""): string {
  return id.length > MAX_ID_LENGTH ? createHash("sha256").update(id).digest("base64url") : id;
}

function isClient(agent: Client | CallTarget): agent is Client {
  return typeof agent === "object" && "send" in agent;
}

/** A question goes to the model, which can answer it with another call. */
function clientTool(
  client: Client,
  { schema, skill, ...about }: AgentToolOptions & { skill?: string },
): StructuredToolInterface {
  return tool(
    async ({ replyToTask, ...args }, { signal }) => {
      const taskId = replyToTask ? String(replyToTask) : undefined;
      const reply = await client.send(contentOf(schema, args), { skill, taskId, signal });
      if (reply.question) {
        return `The agent asks: ${reply.question.text}\nTo answer, call this tool with replyToTask "${reply.taskId}".`;
      }
      return (
        textOfParts(reply.artifacts.flatMap(({ parts }) => parts)) ||
        textOfParts(reply.message?.parts ?? []) ||
        reply.text
      );
    },
    { ...about, schema: (schema ?? z.object(TEXT)).safeExtend(ANSWER) },
  );
}

function callTool(
  target: CallTarget,
  { name, description, schema, ...options }: AgentToolOptions & CallOptions,
): StructuredToolInterface {
  return tool(
    async (args, config) => {
      const ctx = findNodeContext(config);
      if (!ctx) {
        throw new TypeError(
          `The tool ${name} makes a durable call, so it needs an agent or graph that fromRunnable or runGraph runs. Elsewhere, give agentTool a client.`,
        );
      }
      // The tool call's id is in the checkpoint, so it is the same after a crash.
      const callName = `${name} ${shortId(config.toolCall?.id)}`.trim();
      const { artifacts, text } = await ctx.call(callName, target, contentOf(schema, args), options);
      return textOfParts(artifacts.flatMap(({ parts }) => parts)) || text;
    },
    { name, description, schema: schema ?? z.object(TEXT) },
  );
}

/**
 * Offers an A2A agent to a model as a tool. Given whom to call, as for `ctx.call`, it makes a durable call from a graph
 * or agent that runs in a task. A question of that agent goes to the task's caller.
 *
 * Given a client, it works in any program and the model answers questions, but a crash can send the message again.
 *
 * @example
 * const translate = agentTool({ skill: "translate" }, { name: "translate", description: "Translates into French" });
 */
export function agentTool(target: CallTarget, options: AgentToolOptions & CallOptions): StructuredToolInterface;
export function agentTool(client: Client, options: AgentToolOptions & { skill?: string }): StructuredToolInterface;
export function agentTool(agent: Client | CallTarget, options: AgentToolOptions): StructuredToolInterface {
  return isClient(agent) ? clientTool(agent, options) : callTool(agent, options);
}

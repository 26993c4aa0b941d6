import { isJsonObject, type Json, LONGHAUL_EXTENSION_URI, type Part } from "@longhaul/protocol";
import type { Client } from "./client-types.ts";
import type { Content } from "./content.ts";
import { AgentError } from "./errors.ts";
import type { SendOptions } from "./options.ts";
import { chunkText, type Question, type Reply } from "./reply.ts";
import type { InputOf, ResultOf, SkillOf } from "./skill-types.ts";

export interface RunOptions extends Omit<SendOptions, "skill" | "replyTo" | "taskId" | "questionId"> {
  /** Answers the task's questions. If there is no answer, `run` throws INPUT_REQUIRED, and the task goes on waiting. */
  answer?: (question: Question) => Content | undefined | Promise<Content | undefined>;
}

/** The reply of a task that has completed. */
export interface RunResult<Data> extends Omit<Reply, "data" | "question"> {
  /** What the skill returned, as JSON carries it. */
  data: Data;
}

/** A client that knows its agent's skills, as in `createClient<typeof refunds>(url)`. */
export interface TypedClient<Agent = unknown> extends Client {
  /** Starts a skill with its input, and waits for its result. It throws as `send` does. */
  run<Skill extends SkillOf<Agent>>(
    skill: Skill,
    ...rest: undefined extends InputOf<Agent, Skill>
      ? [input?: InputOf<Agent, Skill>, options?: RunOptions]
      : [input: InputOf<Agent, Skill>, options?: RunOptions]
  ): Promise<RunResult<ResultOf<Agent, Skill>>>;
}

/** Adds `run`. Its types are not checked here: the agent checks the input and the result against its own schemas. */
export function withRun<Agent>(client: Client): TypedClient<Agent>;
export function withRun(client: Client): object {
  async function run(skill: string, input?: Json, { answer, ...send }: RunOptions = {}): Promise<RunResult<unknown>> {
    const call = { signal: send.signal, headers: send.headers };
    // A schema would read text as JSON, and trim it.
    const isText = (input === undefined || typeof input === "string") && !(await hasInputSchema(client, skill, call));
    // JSON has no undefined, so a skill with a schema gets an empty object in place of no input.
    let reply = await client.send(isText ? (input ?? "") : { data: input === undefined ? {} : input }, {
      ...send,
      skill,
    });
    while (reply.question) {
      const { taskId, question } = reply;
      const content = await answer?.(question);
      if (content === undefined) {
        const problem = `Task ${taskId} asks: ${question.text} Give run an answer function, or send the answer with this taskId.`;
        throw new AgentError("INPUT_REQUIRED", problem, { taskId });
      }
      reply = await client.send(content, { ...call, replyTo: reply });
    }
    const returned = reply.artifacts.find(({ artifactId }) => artifactId === "result");
    return { ...reply, data: returned && valueIn(returned.parts) };
  }
  return { ...client, run };
}

async function hasInputSchema(client: Client, skill: string, call: SendOptions): Promise<boolean> {
  const { extensions } = (await client.card(call)).capabilities;
  const skills = extensions?.find(({ uri }) => uri === LONGHAUL_EXTENSION_URI)?.params?.skills;
  const described = isJsonObject(skills) ? skills[skill] : undefined;
  return isJsonObject(described) && described.inputSchema !== undefined;
}

function valueIn(parts: Part[]): Json {
  const data = parts[0]?.data;
  return data === undefined ? chunkText(parts) : data;
}

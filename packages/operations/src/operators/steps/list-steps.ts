import type { TaskRecord, Tasks } from "@longhaul/store";
import { usageByModel } from "@longhaul/task";
import { z } from "zod";
import { hasRole } from "../../auth/roles.ts";
import { taskOperation } from "../../operation.ts";
import { pageFields, readPageToken, writePageToken } from "../../tasks/page-token.ts";
import { taskIdSchema } from "../operator-requests.ts";
import { amountsSchema } from "../queries/usage.ts";
import { Attempts, attemptSchema, type EndedStep, outcomeSchema, usageListSchema } from "./attempts.ts";
import { resultAsJson } from "./result-json.ts";

/** A page ends once it is this large, or once this much of results has been decoded for it. */
const PAGE_BYTES: number = 1024 * 1024;
const DECODED_BYTES: number = 16 * 1024 * 1024;
const ENTRIES_A_READ = 25;

const stepSchema = z.object({
  name: z.string(),
  outcome: outcomeSchema,
  call: z.string().optional().describe("The call to another agent that the step is part of."),
  attempts: z.array(attemptSchema).describe("The latest 100, oldest first."),
  usage: usageListSchema,
  result: z.unknown().optional().describe("As JSON. Absent if the step returned nothing, and for a viewer."),
  resultIsCut: z.literal(true).optional().describe("`…` stands where something is left out."),
  resultBytes: z.int().optional().describe("The size of the whole result, as it is stored."),
});
type Step = z.output<typeof stepSchema>;

const stepListSchema = z.object({
  steps: z.array(stepSchema),
  showsResults: z.boolean().describe("Only the role operator may read results."),
  usage: usageListSchema.describe("The task's own, including what it added outside steps."),
  childUsage: amountsSchema.optional().describe("That of the tasks that it called, and theirs."),
  nextPageToken: z.string().describe("Empty on the last page."),
});
export type StepList = z.output<typeof stepListSchema>;

/** An index in the journal and, past its end, one among the steps that the timeline names. */
const positionSchema = z.object({ entry: z.int().min(0), unfinished: z.int().min(0) });
type Position = z.output<typeof positionSchema>;

export const listStepsOperation = taskOperation({
  method: "GET",
  permission: { role: "viewer" },
  path: "/admin/tasks/:taskId/steps",
  summary: "List a task's steps, with their results, attempts and usage",
  description:
    "In the order in which they ended. Then come the unfinished ones that have an error or usage. In a result, a Date, URL, BigInt or NaN is shown as text, a Set or Map as a list, bytes as `[3 bytes]`, and an object inside itself as `[circular]`.",
  input: z.strictObject({
    ...taskIdSchema.shape,
    ...pageFields,
    name: z.string().optional().describe("Only the step of this name, if it has ended."),
    maxResultBytes: z.coerce
      .number()
      .int()
      .min(100)
      .max(PAGE_BYTES)
      .default(16_384)
      .describe("Larger results are cut."),
  }),
  output: stepListSchema,
  async handle({ store: { tasks } }, { caller }, query, task): Promise<StepList> {
    const { pageSize, pageToken, maxResultBytes } = query;
    const { head } = task;
    const from = pageToken ? readPageToken(pageToken, positionSchema) : { entry: 0, unfinished: 0 };
    // A result can hold what the agent never shows its caller, such as a credential.
    const showsResults = hasRole(caller, "operator", head.owner.tenant);
    const attempts = new Attempts(await tasks.timeline(head.id));
    const steps: Step[] = [];
    const page = { steps, showsResults, usage: usageByModel(head), childUsage: head.childUsage };

    let [bytes, decoded] = [0, 0];
    const found =
      query.name === undefined ? stepsFrom(tasks, task, attempts, from) : stepNamed(tasks, task, query.name);
    for await (const { position, name, end } of found) {
      if (steps.length >= pageSize || bytes >= PAGE_BYTES || decoded >= DECODED_BYTES)
        return { ...page, nextPageToken: writePageToken(position) };
      if (end) attempts.addEnd(end);
      const step: Step = { name, outcome: end ? "failed" : "unfinished", call: end?.call, ...attempts.of(name) };
      if (end?.type === "step") {
        const result = showsResults && resultAsJson(end.value, maxResultBytes);
        Object.assign(step, { outcome: "succeeded", resultBytes: Buffer.byteLength(end.value) }, result);
        decoded += end.value.length;
      }
      bytes += Buffer.byteLength(JSON.stringify(step));
      steps.push(step);
    }
    return { ...page, nextPageToken: "" };
  },
});

type Found = AsyncGenerator<{ position: Position; name: string; end?: EndedStep }>;

/** From the end, since people ask about recent steps. */
async function* stepNamed(tasks: Tasks, task: TaskRecord, name: string): Found {
  for (let before = task.journalLength; before > 0; before -= ENTRIES_A_READ) {
    for await (const { entry, end } of endedSteps(tasks, task, Math.max(0, before - ENTRIES_A_READ), before)) {
      if (end.name !== name) continue;
      yield { position: { entry, unfinished: 0 }, name, end };
      return;
    }
  }
}

async function* stepsFrom(tasks: Tasks, task: TaskRecord, attempts: Attempts, from: Position): Found {
  const named = attempts.steps;
  const unfinished = new Set(named);
  for await (const { entry, end } of endedSteps(tasks, task, from.entry, task.journalLength)) {
    unfinished.delete(end.name);
    yield { position: { ...from, entry }, name: end.name, end };
  }
  // The others may have ended on earlier pages.
  for await (const { end } of endedSteps(tasks, task, 0, unfinished.size > 0 ? from.entry : 0)) {
    unfinished.delete(end.name);
    if (unfinished.size === 0) break;
  }
  for (const [index, name] of named.entries()) {
    if (index >= from.unfinished && unfinished.has(name))
      yield { position: { entry: task.journalLength, unfinished: index }, name };
  }
}

async function* endedSteps(
  tasks: Tasks,
  { head, journalLength }: TaskRecord,
  from: number,
  before: number,
): AsyncGenerator<{ entry: number; end: EndedStep }> {
  const stop = Math.min(before, journalLength);
  for (let first = from; first < stop; first += ENTRIES_A_READ) {
    const entries = await tasks.journal(head.id, first, Math.min(first + ENTRIES_A_READ, stop));
    for (const [offset, end] of entries.entries()) {
      if (end.type === "step" || end.type === "step-failed") yield { entry: first + offset, end };
    }
  }
}

export * from "./adapter-hooks.ts";
export * from "./call.ts";
export { checkerFor } from "./checker.ts";
export type * from "./content.ts";
export type * from "./context.ts";
export { type Agent, defineAgent, isAgent } from "./define-agent.ts";
export type * from "./definition.ts";
export { agentNameSchema, weightSchema, zodSchema } from "./definition-schema.ts";
export { type Duration, durationSchema, timeLeftSchema } from "./duration.ts";
export { type ErrorKind, FatalError, type RecordedError, StepError, WaitTimeoutError } from "./errors.ts";
export type { FileContent, FileOptions, FilePart, Files, OpenFile } from "./files.ts";
export { parsingOf } from "./first-problem.ts";
export { candidatesOf, chooseReading, dataOf, type Reading, readInput, readValue, textOf, toReading } from "./input.ts";
export { withJsonForms } from "./json-forms.ts";
export { toJsonSchema } from "./json-schema.ts";
export type { TaskLog } from "./log.ts";
export type { ItemResult, MapOptions } from "./map.ts";
export { type NotifyOptions, notifyFields, type WaitNotification } from "./notify.ts";
export type { EventTriggerOptions, EventWaitOptions, ReceivedEvent } from "./outside-events.ts";
export { type RetryOptions, retrySchema } from "./retry.ts";
export {
  MAX_WAITING_TICKS,
  partOfInput,
  type ScheduleOptions,
  scheduleFieldsSchema,
  toSchedule,
} from "./schedules/options.ts";
export { latestTicks, ticksOf } from "./schedules/ticks.ts";
export type * from "./step.ts";

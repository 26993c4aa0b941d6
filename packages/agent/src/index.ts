export type * from "./context.ts";
export { type Agent, defineAgent, isAgent } from "./define-agent.ts";
export type * from "./definition.ts";
export { type Duration, durationSchema } from "./duration.ts";
export { type ErrorKind, FatalError, type RecordedError, StepError, WaitTimeoutError } from "./errors.ts";
export { dataOf, type Reading, readInput, readValue, textOf } from "./input.ts";
export { toJsonSchema } from "./json-schema.ts";
export type * from "./manifest.ts";
export { type RetryOptions, retrySchema } from "./retry.ts";

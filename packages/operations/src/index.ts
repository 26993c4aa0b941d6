export { ANONYMOUS, type Call, type EventStream, type NumberedEvent } from "./call.ts";
export { Operations, type OperationsOptions } from "./operations.ts";
export type { OperatorCall } from "./operator.ts";
export { type NoteRequest, noteRequestSchema, type ResumeRequest, resumeRequestSchema } from "./operator-requests.ts";
export { type TaskDetails, taskDetailsSchema } from "./task-details.ts";
